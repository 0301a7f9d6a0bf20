package org.ulmus.numerics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChebyshevTest {
  private static final int COUNT = 12;

  @ParameterizedTest
  @ValueSource(doubles = {0.3, 1.1, 2.9})
  void valuesAndFirstDerivativesMatchTrigonometricForm(double angle) {
    double[] values = Chebyshev.evaluateDerivatives(Math.cos(angle), COUNT, 0);
    double[] derivatives = Chebyshev.evaluateDerivatives(Math.cos(angle), COUNT, 1);
    for (int n = 0; n < COUNT; n++) {
      assertThat(values[n]).isCloseTo(Math.cos(n * angle), within(1e-13));
      assertThat(derivatives[n])
          .isCloseTo(n * Math.sin(n * angle) / Math.sin(angle), within(1e-11));
    }
  }

  /** The derivative of order p of Tₙ at 1 is the product of (n² - k²) / (2k + 1) over k &lt; p. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4})
  void derivativesAtOneMatchProductFormula(int order) {
    double[] derivatives = Chebyshev.evaluateDerivatives(1, COUNT, order);
    for (int n = 0; n < COUNT; n++) {
      double expected = 1;
      for (int k = 0; k < order; k++) {
        expected = expected * (n * n - k * k) / (2 * k + 1);
      }
      assertThat(derivatives[n]).isCloseTo(expected, within(1e-8));
    }
  }

  @Test
  void nodalValuesFormTheDiscreteCosineMatrix() {
    double[][] values = Chebyshev.evaluateAtNodes(COUNT);
    for (int n = 0; n < COUNT; n++) {
      for (int i = 0; i < COUNT; i++) {
        assertThat(values[n][i])
            .isCloseTo(Math.cos(n * Math.PI * (i + 0.5) / COUNT), within(1e-13));
      }
    }
  }
}
