package org.ulmus.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.compute.Device;
import org.ulmus.forms.Derivative;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.Region;
import org.ulmus.input.Options;
import org.ulmus.reference.ReferenceBackend;
import org.ulmus.spi.Basis;

/** Uses u(x, t) = t² sin(x) for t in [0, 1], and u(x, t) = (2t² - 1) sin(x) for t in [1, 4]. */
class DenseOutputTest {
  private static final Box SPACE = Box.EMPTY.with("x", -1, 1);
  private static final Box DOMAIN = SPACE.with(Box.TIME, 0, 5);
  private static final Basis SINE = new Basis(Basis.affine(1).sin(), 1, new double[][] {{1, 0}});

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void derivativesMatchTheClosedFormInBothTimeDirections(boolean backward) {
    List<Derivative> derivatives =
        List.of(
            new Derivative(0, List.of()),
            new Derivative(0, List.of("t", "x")),
            new Derivative(0, List.of("t", "t")));
    double[][] points = {{0.3, 2}, {-0.7, 0.25}};
    try (Device device = new ReferenceBackend().open(Options.NONE)) {
      double[][] values =
          createOutput(backward).evaluate(new KernelCache(device), derivatives, points);

      assertThat(values[0])
          .containsExactly(
              new double[] {7 * Math.sin(0.3), 0.0625 * Math.sin(-0.7)}, within(1e-13));
      assertThat(values[1])
          .containsExactly(new double[] {8 * Math.cos(0.3), 0.5 * Math.cos(-0.7)}, within(1e-13));
      assertThat(values[2])
          .containsExactly(new double[] {4 * Math.sin(0.3), 2 * Math.sin(-0.7)}, within(1e-13));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void containsOnlyPointsInTheRegionAndTheSlabs(boolean backward) {
    DenseOutput output = createOutput(backward);

    assertThat(output.contains(new double[] {0, 0})).isTrue();
    assertThat(output.contains(new double[] {0, 4})).isTrue();
    assertThat(output.contains(new double[] {0, 4.5})).isFalse();
    assertThat(output.contains(new double[] {1.5, 2})).isFalse();
  }

  private static DenseOutput createOutput(boolean backward) {
    return new DenseOutput(
        DOMAIN,
        1,
        backward
            ? List.of(createSlab(4, 1, 2, -1), createSlab(1, 0, 1, 0))
            : List.of(createSlab(0, 1, 1, 0), createSlab(1, 4, 2, -1)));
  }

  /** Returns the slab of (scale · t² + offset) sin(x). */
  private static DenseOutput.Slab createSlab(double from, double to, double scale, double offset) {
    // With t = m + hτ, t² = (m² + h²/2) T₀ + 2mh T₁ + (h²/2) T₂.
    double m = (from + to) / 2;
    double h = (to - from) / 2;
    List<double[]> coefficients =
        List.of(
            new double[] {scale * (m * m + h * h / 2) + offset},
            new double[] {scale * 2 * m * h},
            new double[] {scale * h * h / 2});
    Expansion expansion = new Expansion(FeatureSpace.of(SPACE, SINE, _ -> 1), coefficients);
    return new DenseOutput.Slab(from, to, PiecewiseExpansion.of(Region.of(SPACE), expansion));
  }
}
