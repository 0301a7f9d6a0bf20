package org.ulmus.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.math3.analysis.integration.gauss.GaussIntegrator;
import org.apache.commons.math3.analysis.integration.gauss.GaussIntegratorFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CoefficientsTest {
  @Test
  void computesOrderOfPublishedMethods() {
    assertThat(new Coefficients(new double[][] {{1}}, new double[] {1}, new double[] {1}).order())
        .isEqualTo(1);
    double[][] radau = {{5. / 12, -1. / 12}, {3. / 4, 1. / 4}};
    assertThat(new Coefficients(radau, radau[1], new double[] {1. / 3, 1}).order()).isEqualTo(3);
    double[][] classical = {{0, 0, 0, 0}, {0.5, 0, 0, 0}, {0, 0.5, 0, 0}, {0, 0, 1, 0}};
    double[] weights = {1. / 6, 1. / 3, 1. / 3, 1. / 6};
    double[] nodes = {0, 0.5, 0.5, 1};
    assertThat(new Coefficients(classical, weights, nodes).order()).isEqualTo(4);
    // The same quadrature rule, with an A that violates the third-order conditions.
    classical[2] = new double[] {0.5, 0, 0, 0};
    assertThat(new Coefficients(classical, weights, nodes).order()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 5, 6, 10})
  void gaussCollocationOrderIsTwiceStageCount(int stageCount) {
    GaussIntegratorFactory rules = new GaussIntegratorFactory();
    GaussIntegrator rule = rules.legendre(stageCount, 0, 1);
    double[] c = IntStream.range(0, stageCount).mapToDouble(rule::getPoint).toArray();
    double[][] a = new double[stageCount][stageCount];
    for (int i = 0; i < stageCount; i++) {
      GaussIntegrator subintervalRule = rules.legendre(stageCount, 0, c[i]);
      Arrays.setAll(
          a[i],
          j ->
              subintervalRule.integrate(t ->
                  IntStream.range(0, stageCount)
                      .filter(k -> k != j)
                      .mapToDouble(k -> (t - c[k]) / (c[j] - c[k]))
                      .reduce(1, (p, q) -> p * q)));
    }
    assertThat(
            new Coefficients(
                    a, IntStream.range(0, stageCount).mapToDouble(rule::getWeight).toArray(), c)
                .order())
        .isEqualTo(2 * stageCount);
  }

  @Test
  void rejectsInconsistentTableau() {
    assertThatThrownBy(
            () -> new Coefficients(new double[][] {{1}}, new double[] {0.9}, new double[] {1}))
        .hasMessageContaining("weights");
    assertThatThrownBy(
            () -> new Coefficients(new double[][] {{1}}, new double[] {1}, new double[] {0.5}))
        .hasMessageContaining("row 1");
    assertThatThrownBy(
            () -> new Coefficients(new double[][] {{1, 0}}, new double[] {1}, new double[] {1}))
        .hasMessageContaining("square");
  }
}
