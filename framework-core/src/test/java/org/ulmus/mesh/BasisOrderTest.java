package org.ulmus.mesh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.Face;
import org.ulmus.geometry.regions.TrimmedSurface;

class BasisOrderTest {
  @ParameterizedTest
  @CsvSource({"1, 17, 18", "2, 10, 66", "3, 6, 84"})
  void featureCountIsTheBinomialCoefficientOfTheDegree(
      int dimensions, int degree, int featureCount) {
    assertThat(BasisOrder.countPolynomials(degree, dimensions))
        .isCloseTo(featureCount, within(1e-12));
    assertThat(BasisOrder.createIsotropic(featureCount, dimensions).getTotalDegree())
        .isCloseTo(degree, within(1e-3));
  }

  @Test
  void anisotropicOrderUsesTheGeometricMeanOfTheDegrees() {
    // The mean is 7.5, and (7.5 + 1)(7.5 + 2)/2 = 40.375 is rounded up.
    BasisOrder order = BasisOrder.of(new double[] {15, 3.75});

    assertThat(order.getFeatureCount()).isEqualTo(41);
    assertThat(order.getAnisotropy()).containsExactly(new double[] {2, 0.5}, within(1e-14));
    assertThat(order.getDegree(0)).isCloseTo(2 * order.getTotalDegree(), within(1e-12));
    assertThat(order.getDegree(1)).isCloseTo(order.getTotalDegree() / 2, within(1e-12));
  }

  @Test
  void bandwidthInvertsTheInterpolationErrorBound() {
    // (R/4)¹⁰/10! = 1e-8, with the safety factor 0.72. The code uses Stirling's approximation.
    double expected = 0.72 * 4 * Math.pow(1e-8 * 3_628_800, 0.1);

    assertThat(BasisOrder.createIsotropic(11, 1).computeBandwidths(1e-8)[0])
        .isCloseTo(expected, withinPercentage(0.2));
  }

  @Test
  void restrictionToAnEdgeHasTheDimensionOfUnivariatePolynomials() {
    Box box = Box.EMPTY.with("x", 0, 2).with("y", 0, 1);
    TrimmedSurface edge = TrimmedSurface.of(Face.ofInterior(box).withFixedCoordinate(1, 0));

    assertThat(BasisOrder.createIsotropic(66, 2).estimateTraceDimension(edge, box))
        .isCloseTo(11, within(1e-3));
  }
}
