package org.ulmus.adaptivity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.compute.Device;
import org.ulmus.forms.ComputationalDomain;
import org.ulmus.input.Options;
import org.ulmus.mesh.BasisOrder;
import org.ulmus.mesh.Mesh;
import org.ulmus.problem.Problem;
import org.ulmus.reference.ReferenceBackend;
import org.ulmus.space.Expansion;
import org.ulmus.space.FeatureSpace;
import org.ulmus.space.KernelCache;
import org.ulmus.spi.Basis;

class SmoothnessEstimatorTest {
  /** Analyzes 1/(pole - x) on one patch of degree 12 on [-1, 1]². */
  private static SmoothnessEstimator analyzePole(double pole) {
    Problem problem =
        Problem.builder()
            .domain("x", -1, 1)
            .domain("y", -1, 1)
            .unknowns("u")
            .equation("u = 0")
            .build();
    ComputationalDomain domain = ComputationalDomain.of(problem, true);
    Mesh mesh = Mesh.createCoarsest(domain, BasisOrder.of(new double[] {12, 12}));
    Basis basis = new Basis(Basis.affine(2).pow(-1), 2, new double[][] {{-1, 0, pole}});
    Expansion function =
        new Expansion(FeatureSpace.of(problem.domain(), basis, _ -> 1), List.of(new double[] {1}));
    try (Device device = new ReferenceBackend().open(Options.NONE)) {
      return SmoothnessEstimator.of(
              new KernelCache(device), domain, mesh.patches.getFirst(), function, new double[] {1})
          .orElseThrow();
    }
  }

  /** The Chebyshev coefficients of 1/(pole - x) decay as exp(-n arcosh(pole)). */
  @ParameterizedTest
  @ValueSource(doubles = {1.2, 2, 4})
  void decayRateMatchesBernsteinEllipse(double pole) {
    assertThat(analyzePole(pole).decayRate)
        .isCloseTo(Math.log(pole + Math.sqrt(pole * pole - 1)), withinPercentage(0.1));
  }

  @Test
  void attributesTailToAxisOfVariation() {
    SmoothnessEstimator estimator = analyzePole(1.2);

    assertThat(estimator.isAxisAligned()).isTrue();
    assertThat(estimator.axisTails[0]).isGreaterThan(1e-3);
    assertThat(estimator.axisTails[1]).isLessThan(1e-13);
  }
}
