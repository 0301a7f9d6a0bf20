package org.ulmus.tableaux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.complex.ComplexField;
import org.apache.commons.math3.linear.Array2DRowFieldMatrix;
import org.apache.commons.math3.linear.ArrayFieldVector;
import org.apache.commons.math3.linear.FieldLUDecomposition;
import org.apache.commons.math3.linear.FieldMatrix;
import org.apache.commons.math3.linear.FieldVector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.input.Options;
import org.ulmus.spi.ButcherTableau;
import org.ulmus.spi.Coefficients;

class TableauxTest {
  private static Coefficients getCoefficients(ButcherTableau family, int stageCount) {
    return family.coefficients(stageCount, Options.NONE);
  }

  private static void assertStageMatrix(Coefficients method, double[][] expected) {
    for (int i = 0; i < expected.length; i++) {
      for (int j = 0; j < expected.length; j++) {
        assertThat(method.a(i, j)).isCloseTo(expected[i][j], within(2e-15));
      }
    }
  }

  @Test
  void matchesPublishedCoefficients() {
    double offset = Math.sqrt(3) / 6;
    assertStageMatrix(
        getCoefficients(new Gauss(), 2),
        new double[][] {{0.25, 0.25 - offset}, {0.25 + offset, 0.25}});
    assertStageMatrix(
        getCoefficients(new RadauIIA(), 2), new double[][] {{5. / 12, -1. / 12}, {0.75, 0.25}});
    double r = Math.sqrt(6);
    assertStageMatrix(
        getCoefficients(new RadauIIA(), 3),
        new double[][] {
          {(88 - 7 * r) / 360, (296 - 169 * r) / 1800, (-2 + 3 * r) / 225},
          {(296 + 169 * r) / 1800, (88 + 7 * r) / 360, (-2 - 3 * r) / 225},
          {(16 - r) / 36, (16 + r) / 36, 1. / 9}
        });
    assertStageMatrix(
        getCoefficients(new LobattoIIIA(), 3),
        new double[][] {{0, 0, 0}, {5. / 24, 1. / 3, -1. / 24}, {1. / 6, 2. / 3, 1. / 6}});
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5, 7, 10, 14, 20})
  void hasExpectedOrderAndStability(int stageCount) {
    List<ButcherTableau> families = List.of(new Gauss(), new RadauIIA(), new LobattoIIIA());
    for (int orderDeficit = 0; orderDeficit < 3; orderDeficit++) {
      Coefficients method = getCoefficients(families.get(orderDeficit), stageCount);
      assertThat(method.order()).isEqualTo(2 * stageCount - orderDeficit);
      for (Complex z :
          List.of(
              new Complex(0, 0.5),
              new Complex(0, 9),
              new Complex(0, 300),
              new Complex(-1, 4),
              new Complex(-50, 1))) {
        assertThat(computeAmplificationFactor(method, z))
            .as("A-stable at %s", z)
            .isLessThan(1 + 1e-10);
      }
      // Only Radau IIA damps the stiffest modes.
      assertThat(computeAmplificationFactor(method, new Complex(-1e7, 0)))
          .isCloseTo(orderDeficit == 1 ? 0 : 1, within(1e-3));
    }
  }

  /** Returns |1 + z bᵀ(I - zA)⁻¹1|. */
  private static double computeAmplificationFactor(Coefficients method, Complex z) {
    int stageCount = method.stages();
    FieldMatrix<Complex> matrix =
        new Array2DRowFieldMatrix<>(ComplexField.getInstance(), stageCount, stageCount);
    for (int i = 0; i < stageCount; i++) {
      for (int j = 0; j < stageCount; j++) {
        matrix.setEntry(i, j, z.multiply(-method.a(i, j)).add(i == j ? 1 : 0));
      }
    }
    FieldVector<Complex> stageValues =
        new FieldLUDecomposition<>(matrix)
            .getSolver()
            .solve(new ArrayFieldVector<>(stageCount, Complex.ONE));
    return IntStream.range(0, stageCount)
        .mapToObj(i -> stageValues.getEntry(i).multiply(method.b(i)).multiply(z))
        .reduce(Complex.ONE, Complex::add)
        .abs();
  }

  @Test
  void buildsCollocationMethodFromGivenNodes() {
    assertStageMatrix(
        new Collocation().coefficients(0, Options.of("nodes", List.of(0, 1))),
        new double[][] {{0, 0}, {0.5, 0.5}});
    assertThat(Collocation.fromNodes(0.1, 0.4, 0.8).order()).isEqualTo(3);
    assertThatThrownBy(() -> Collocation.fromNodes(0.5, 0.5)).hasMessageContaining("increasing");
    assertThatThrownBy(() -> getCoefficients(new LobattoIIIA(), 1))
        .hasMessageContaining("from 2 to 20");
  }
}
