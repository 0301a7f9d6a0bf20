package org.ulmus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.ulmus.expr.Expr;
import org.ulmus.spi.Activation;

class BrokenActivationsTest {
  private static ActivationContract createContract(Activation activation) {
    return new ActivationContract() {
      @Override
      protected Activation activation() {
        return activation;
      }
    };
  }

  @Test
  void detectsUnregisteredOrDuplicateName() {
    assertThatThrownBy(createContract(Activation.of("cosine", Expr::cos))::isRegisteredUnderItsName)
        .hasMessageContaining("META-INF/services/org.ulmus.spi.Activation");
    assertThatThrownBy(createContract(Activation.of("tanh", Expr::cos))::isRegisteredUnderItsName)
        .isInstanceOf(AssertionError.class);
  }

  @Test
  void detectsOverflow() {
    assertThat(
            ContractRunner.findFailedTests(
                createContract(Activation.of("naive", z -> z.exp().plus(1).log()))))
        .containsExactly("hasFiniteDerivativesForLargeArguments");
  }

  @Test
  void detectsPrecisionLoss() {
    Activation illConditioned = Activation.of("cancelling", z -> z.plus(1e9).sin());
    assertThat(ContractRunner.findFailedTests(createContract(illConditioned)))
        .containsExactly("derivativesMatchFiniteDifferences");
  }

  @Test
  void detectsOverstatedSmoothness() {
    Activation nonsmooth =
        new Activation() {
          @Override
          public String name() {
            return "nonsmooth";
          }

          @Override
          public Expr apply(Expr z) {
            return z.max(Expr.ZERO);
          }

          @Override
          public int smoothness() {
            return SMOOTH;
          }
        };
    assertThat(ContractRunner.findFailedTests(createContract(nonsmooth)))
        .containsExactly("declaredSmoothnessDoesNotExceedFormulaSmoothness");
  }
}
