package org.ulmus.activations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.apache.commons.math3.special.Erf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.ulmus.expr.Expr;
import org.ulmus.spi.Activation;
import org.ulmus.testkit.ActivationContract;

@ParameterizedClass
@MethodSource("createTestCases")
class ActivationsTest extends ActivationContract {
  @Parameter(0)
  Activation activation;

  @Parameter(1)
  DoubleUnaryOperator closedForm;

  static List<Arguments> createTestCases() {
    return List.of(
        createArguments(new Relu(), z -> z > 0 ? z : 0),
        createArguments(new Sigmoid(), z -> (1 + Math.tanh(z / 2)) / 2),
        createArguments(new Softplus(), z -> Math.log(1 + Math.exp(z))),
        createArguments(new Silu(), z -> z / (1 + Math.exp(-z))),
        createArguments(new Gelu(), z -> z * Erf.erfc(-z / Math.sqrt(2)) / 2),
        createArguments(new Gaussian(), z -> Math.exp(-z * z)),
        createArguments(new Mish(), z -> z * Math.tanh(Math.log(1 + Math.exp(z)))));
  }

  private static Arguments createArguments(Activation activation, DoubleUnaryOperator closedForm) {
    return Arguments.of(activation, closedForm);
  }

  @Override
  protected Activation activation() {
    return activation;
  }

  @Test
  void matchesClosedForm() {
    for (double z : new double[] {-9, -1.3, 0, 0.4, 7}) {
      assertThat(activation.apply(Expr.constant(z)).value())
          .isCloseTo(closedForm.applyAsDouble(z), within(1e-14));
    }
  }

  @Test
  void isSmoothExceptForRelu() {
    assertThat(activation.smoothness())
        .isEqualTo(activation instanceof Relu ? 0 : Activation.SMOOTH);
  }
}
