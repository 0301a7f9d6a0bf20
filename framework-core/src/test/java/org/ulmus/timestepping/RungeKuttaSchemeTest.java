package org.ulmus.timestepping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.numerics.Vectors;
import org.ulmus.spi.Coefficients;

class RungeKuttaSchemeTest {
  /** Three-stage Lobatto IIIA, whose stage order is 3 and classical order is 4. */
  private static final Coefficients LOBATTO =
      new Coefficients(
          new double[][] {{0, 0, 0}, {5.0 / 24, 1.0 / 3, -1.0 / 24}, {1.0 / 6, 2.0 / 3, 1.0 / 6}},
          new double[] {1.0 / 6, 2.0 / 3, 1.0 / 6},
          new double[] {0, 0.5, 1});

  private final RungeKuttaScheme scheme = new RungeKuttaScheme(LOBATTO, 2);

  private static double[] evaluateMonomialAtStages(int degree) {
    return IntStream.range(0, LOBATTO.stages())
        .mapToDouble(stage -> Math.pow(LOBATTO.c(stage), degree))
        .toArray();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void denseOutputIntegratesPolynomialsExactly(int degree) {
    double[] stageDerivatives = evaluateMonomialAtStages(degree);
    for (double time : new double[] {0, 0.3, 1}) {
      double expected = Math.pow(time, degree);
      for (int integrationCount = 0; integrationCount <= 2; integrationCount++) {
        assertThat(
                Vectors.dot(
                    scheme.computeDenseOutputWeights(integrationCount, time), stageDerivatives))
            .isCloseTo(expected, within(1e-14));
        expected *= time / (degree + integrationCount + 1);
      }
    }
  }

  /** With s = 2t - 1, the integral of t is t²/2 = (3 T₀ + 4 T₁ + T₂)(s) / 16. */
  @Test
  void chebyshevSeriesMatchesClosedForm() {
    double[] coefficients =
        Arrays.stream(scheme.chebyshevSeries.stageWeights[1])
            .mapToDouble(weights -> Vectors.dot(weights, evaluateMonomialAtStages(1)))
            .toArray();

    assertThat(coefficients)
        .containsExactly(new double[] {3.0 / 16, 4.0 / 16, 1.0 / 16, 0, 0}, within(1e-14));
  }

  @Test
  void errorOrderIsStageOrderPlusOne() {
    assertThat(scheme.errorOrder).isEqualTo(4);
  }
}
