package org.ulmus.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.ulmus.Ulmus;
import org.ulmus.expr.Expr;
import org.ulmus.fit.FitSettings;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.Vectors;
import org.ulmus.spi.Basis;
import org.ulmus.spi.FeatureMap;

class FeaturesTest {
  private static final double[][] POINT = {{0.3, -1.7, 2.1}};
  private static final FitSettings SMALL_BASIS = FitSettings.defaults().hiddenDim(12);

  /** A feature that, unlike the built-in ones, is not a function of a single affine argument. */
  private static final class Bumps implements FeatureMap {
    @Override
    public String name() {
      return "bumps";
    }

    @Override
    public Basis draw(Request request) {
      Expr exponent = Basis.coordinate(0).times(Basis.coordinate(1)).times(0.1);
      for (int axis = 0; axis < 3; axis++) {
        exponent =
            exponent.minus(Basis.coordinate(axis).minus(Basis.parameter(axis)).dividedBy(3).pow(2));
      }
      return new Basis(
          exponent.exp(),
          3,
          Stream.generate(() -> request.random().doubles(3).toArray())
              .limit(request.width())
              .toArray(double[][]::new));
    }
  }

  private static Features createFeatures(FitSettings settings) {
    try (Ulmus ulmus = Ulmus.builder().register(new Bumps()).open()) {
      return ulmus.features(3, settings);
    }
  }

  @Test
  void randomFeaturesAreTanhOfWeightsWithinTheScale() {
    Features features = createFeatures(FitSettings.defaults().weightScale(3));
    double[][] parameters = features.basis().parameters();
    assertThat(parameters.length).isEqualTo(200);
    assertThat(Arrays.stream(parameters).mapToDouble(Vectors::computeMaxNorm).max().orElseThrow())
        .isBetween(2.9, 3.0);
    double[] values = features.values(POINT)[0];
    double[] secondDerivatives = features.derivative(POINT, 1, 1)[0];
    for (int j = 0; j < 200; j++) {
      double t = Math.tanh(dot(parameters[j]) + parameters[j][3]);
      assertThat(values[j]).isCloseTo(t, within(1e-14));
      assertThat(secondDerivatives[j])
          .isCloseTo(-2 * t * (1 - t * t) * parameters[j][1] * parameters[j][1], within(1e-13));
    }
  }

  @ParameterizedTest
  @CsvSource({"log_uniform, 10", "uniform, 26"})
  void fourierFeaturesAreCosinesOfUnitDirections(String distribution, double median) {
    Features features =
        createFeatures(
            SMALL_BASIS
                .hiddenDim(1001)
                .features("fourier")
                .with("freq_init", distribution)
                .with("freq_min", 2)
                .with("freq_max", 50));
    double[][] parameters = features.basis().parameters();
    double[] values = features.values(POINT)[0];
    for (int j = 0; j < parameters.length; j++) {
      double[] p = parameters[j];
      assertThat(p[0] * p[0] + p[1] * p[1] + p[2] * p[2]).isCloseTo(1, within(1e-14));
      assertThat(p[4]).isBetween(2.0, 50.0);
      assertThat(values[j]).isCloseTo(Math.sqrt(2) * Math.cos(p[4] * dot(p) + p[3]), within(1e-12));
    }
    assertThat(Arrays.stream(parameters).mapToDouble(p -> p[4]).sorted().toArray()[500])
        .isCloseTo(median, withinPercentage(15));
  }

  @Test
  void fourierDirectionsKeepTheirScaleIfNotNormalized() {
    double[][] parameters =
        createFeatures(
                SMALL_BASIS
                    .hiddenDim(2000)
                    .features("fourier")
                    .with("normalize_w", false)
                    .weightScale(5))
            .basis()
            .parameters();
    assertThat(Vectors.computeRms(Arrays2D.transpose(parameters)[0]))
        .isCloseTo(5, withinPercentage(5));
  }

  static List<FitSettings> createFeatureSettings() {
    return List.of(
        SMALL_BASIS,
        SMALL_BASIS.features("sobol").activation("sin"),
        SMALL_BASIS.features("fourier").with("freq_max", 2),
        SMALL_BASIS.activation("z*erf(z)"),
        SMALL_BASIS.activation(z -> z.sigmoid().pow(2)),
        SMALL_BASIS.features("bumps"));
  }

  @ParameterizedTest
  @MethodSource("createFeatureSettings")
  void derivativesMatchCentralDifferences(FitSettings settings) {
    Features features = createFeatures(settings);
    int[] axes = {0, 2, 2, 1, 0};
    for (int order = 1; order <= axes.length; order++) {
      double[][] pair = {POINT[0].clone(), POINT[0].clone()};
      pair[0][axes[order - 1]] += 1e-5;
      pair[1][axes[order - 1]] -= 1e-5;
      double[][] lower = features.derivative(pair, Arrays.copyOf(axes, order - 1));
      double[] centralDifferences =
          Arrays.stream(Vectors.subtract(lower[0], lower[1]))
              .map(difference -> difference / 2e-5)
              .toArray();
      assertThat(features.derivative(POINT, Arrays.copyOf(axes, order))[0])
          .containsExactly(centralDifferences, within(1e-7));
    }
    double[] secondAxisTerm =
        Vectors.subtract(features.laplacian(POINT)[0], features.laplacian(POINT, 0, 2)[0]);
    assertThat(secondAxisTerm).containsExactly(features.derivative(POINT, 1, 1)[0], within(1e-13));
  }

  @Test
  void seedDeterminesTheFeatures() {
    assertThat(createFeatures(SMALL_BASIS).values(POINT))
        .isDeepEqualTo(createFeatures(SMALL_BASIS.seed(42)).values(POINT))
        .isNotEqualTo(createFeatures(SMALL_BASIS.seed(1)).values(POINT));
  }

  private static double dot(double[] weights) {
    return weights[0] * POINT[0][0] + weights[1] * POINT[0][1] + weights[2] * POINT[0][2];
  }
}
