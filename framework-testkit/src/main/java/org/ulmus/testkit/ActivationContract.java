package org.ulmus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.spi.Activation;

/** Contract tests for an {@link Activation}. */
public abstract class ActivationContract extends ComponentContract<Activation> {
  private static final Expr Z = Expr.variable("z");
  private static final int MAX_DERIVATIVE_ORDER = 4;

  /** Creates the tests. */
  protected ActivationContract() {
    super(Activation.class);
  }

  /** Returns the activation under test. */
  protected abstract Activation activation();

  @Override
  final Activation getComponent() {
    return activation();
  }

  @Test
  void hasFiniteDerivativesForLargeArguments() {
    for (int order = 0; order <= MAX_DERIVATIVE_ORDER; order++) {
      for (double z : new double[] {-1e4, -750, -40, 0, 40, 750, 1e4}) {
        assertThat(compileDerivative(order).evaluate(z))
            .as("derivative %d at %s", order, z)
            .isFinite();
      }
    }
  }

  @Test
  void derivativesMatchFiniteDifferences() {
    double step = 1e-5;
    for (int order = 1; order <= MAX_DERIVATIVE_ORDER; order++) {
      Evaluator lower = compileDerivative(order - 1);
      for (double z : new double[] {-3.1, -0.7, 0.3, 1.9}) {
        double difference = (lower.evaluate(z + step) - lower.evaluate(z - step)) / (2 * step);
        assertThat(compileDerivative(order).evaluate(z))
            .isCloseTo(difference, within(1e-7 * (1 + Math.abs(difference))));
      }
    }
  }

  @Test
  void declaredSmoothnessDoesNotExceedFormulaSmoothness() {
    assertThat(activation().smoothness())
        .isLessThanOrEqualTo(Activation.of("measured", activation()::apply).smoothness());
  }

  private Evaluator compileDerivative(int order) {
    return new Evaluator(activation().apply(Z).diff(Z, order), List.of(Z));
  }
}
