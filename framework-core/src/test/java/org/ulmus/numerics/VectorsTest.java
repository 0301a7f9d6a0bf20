package org.ulmus.numerics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VectorsTest {
  @Test
  void maxNormUsesAbsoluteValues() {
    assertThat(Vectors.computeMaxNorm(new double[] {3, -4, 1})).isEqualTo(4);
    assertThat(Vectors.computeMaxNorm(new double[0])).isZero();
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-300, 1, 1e300})
  void rmsAndGeometricMeanAvoidOverflowAndUnderflow(double scale) {
    assertThat(Vectors.computeRms(new double[] {scale, -7 * scale}) / scale)
        .isCloseTo(5, within(1e-14));
    assertThat(Vectors.computeGeometricMean(new double[] {2 * scale, 8 * scale}) / scale)
        .isCloseTo(4, within(1e-11));
  }

  @Test
  void normsPropagateNan() {
    double[] values = {1, Double.NaN, 2};
    assertThat(Vectors.computeMaxNorm(values)).isNaN();
    assertThat(Vectors.computeRms(values)).isNaN();
  }

  @Test
  void arithmeticIsElementwise() {
    double[] first = {1, 2, 3};
    double[] second = {4, -5, 6};
    assertThat(Vectors.subtract(first, second)).containsExactly(-3, 7, -3);
    assertThat(Vectors.multiplyElementwise(first, second)).containsExactly(4, -10, 18);
    assertThat(Vectors.scale(first, -2)).containsExactly(-2, -4, -6);
    assertThat(Vectors.dot(first, second)).isEqualTo(12);
    Vectors.subtractScaled(first, 2, second);
    assertThat(first).containsExactly(-7, 12, -9);
  }

  @Test
  void findsIndexOfFirstSignedMaximum() {
    assertThat(Vectors.findMaxIndex(new double[] {-9, 5, 2, 5})).isEqualTo(1);
  }

  @Test
  void relativeErrorIsZeroIfErrorAndScaleAreZero() {
    assertThat(Vectors.computeRelativeError(0, 0)).isZero();
    assertThat(Vectors.computeRelativeError(1, 4)).isEqualTo(0.25);
    assertThat(Vectors.computeRelativeError(1, 0)).isInfinite();
  }
}
