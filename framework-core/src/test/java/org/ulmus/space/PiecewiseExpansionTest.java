package org.ulmus.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.ulmus.compute.Device;
import org.ulmus.forms.Derivative;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.Region;
import org.ulmus.input.Options;
import org.ulmus.reference.ReferenceBackend;
import org.ulmus.spi.Basis;

class PiecewiseExpansionTest {
  private static final Box DOMAIN = Box.EMPTY.with("x", 0, 3);
  private static final Basis SINE = new Basis(Basis.affine(1).sin(), 1, new double[][] {{1, 0}});

  /** 2 sin(2x - 1) on [0, 1], and 5 sin(x - 2) on [1, 3]. */
  private final PiecewiseExpansion function =
      new PiecewiseExpansion(
          List.of(Region.of(DOMAIN)), List.of(createPatch(0, 1, 2), createPatch(1, 3, 5)));

  @Test
  void evaluatesEachPointOnItsPatchAndPreservesTheOrder() {
    List<Derivative> derivatives =
        List.of(new Derivative(0, List.of()), new Derivative(0, List.of("x")));
    try (Device device = new ReferenceBackend().open(Options.NONE)) {
      double[][] values =
          function.evaluate(
              new KernelCache(device), derivatives, new double[][] {{2.5}, {0.25}, {1.25}});

      assertThat(values[0])
          .containsExactly(
              new double[] {5 * Math.sin(0.5), 2 * Math.sin(-0.5), 5 * Math.sin(-0.75)},
              within(1e-14));
      assertThat(values[1])
          .containsExactly(
              new double[] {5 * Math.cos(0.5), 4 * Math.cos(-0.5), 5 * Math.cos(-0.75)},
              within(1e-14));
    }
  }

  @Test
  void subdomainIncludesItsBoundaryAndExcludesExteriorPoints() {
    assertThat(function.findSubdomainIndex(new double[] {3})).isZero();
    assertThat(function.findSubdomainIndex(new double[] {3.1})).isEqualTo(-1);
  }

  private static PiecewiseExpansion.Patch createPatch(double low, double high, double weight) {
    FeatureSpace space = FeatureSpace.of(DOMAIN.withRange(0, low, high), SINE, _ -> 1);
    return new PiecewiseExpansion.Patch(0, new Expansion(space, List.of(new double[] {weight})));
  }
}
