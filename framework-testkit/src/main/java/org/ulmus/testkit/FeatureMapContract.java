package org.ulmus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.ulmus.compute.Device;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.features.builtin.Sine;
import org.ulmus.features.builtin.Tanh;
import org.ulmus.input.Options;
import org.ulmus.numerics.Vectors;
import org.ulmus.reference.ReferenceBackend;
import org.ulmus.solvers.WeightedBlock;
import org.ulmus.solvers.dense.QrSolver;
import org.ulmus.spi.Activation;
import org.ulmus.spi.Basis;
import org.ulmus.spi.FeatureMap;

/** Contract tests for a {@link FeatureMap}. */
public abstract class FeatureMapContract extends ComponentContract<FeatureMap> {
  private static final int FEATURE_COUNT = 40;

  /** Creates the tests. */
  protected FeatureMapContract() {
    super(FeatureMap.class);
  }

  /** Returns the feature map under test. */
  protected abstract FeatureMap featureMap();

  /** Returns the options passed to {@link FeatureMap#draw}. */
  protected Options options() {
    return Options.NONE;
  }

  @Override
  final FeatureMap getComponent() {
    return featureMap();
  }

  @Test
  void returnsRequestedWidthAndDimensions() {
    for (int dimensionCount : new int[] {1, 2, 3, 6}) {
      for (int featureCount : new int[] {1, 2, 7, 64}) {
        for (boolean binding : new boolean[] {false, true}) {
          Basis basis =
              featureMap()
                  .draw(
                      new FeatureMap.Request(
                          dimensionCount,
                          featureCount,
                          1,
                          binding,
                          new Tanh(),
                          new SplittableRandom(1),
                          options()));
          assertThat(basis.width()).as("basis.width()").isEqualTo(featureCount);
          assertThat(basis.dimensions()).as("basis.dimensions()").isEqualTo(dimensionCount);
        }
      }
    }
  }

  @Test
  void isDeterministicPerSeedAndThreadSafe() {
    FeatureMap shared = featureMap();
    ConcurrencyAssertions.assertConcurrentMatchesSequential(
        seed -> shared.draw(createRequest(2, 500, 3, new Tanh(), seed)).parameters());
  }

  @Test
  void hasFiniteValuesAndDerivativesOnReferenceBox() {
    double[][] points = {{-1, -1}, {-1, 1}, {0, 0}, {0.3, -0.6}, {1, -1}, {1, 1}};
    for (double scale : new double[] {0.1, 3, 300}) {
      Basis basis = generateBasis(2, FEATURE_COUNT, scale, new Tanh());
      for (Expr axis : basis.coordinates()) {
        for (int order = 0; order <= 2; order++) {
          assertThat(flatten(evaluateFeatures(basis, basis.formula().diff(axis, order), points)))
              .as("derivative %d at scale %s", order, scale)
              .matches(values -> Arrays.stream(values).allMatch(Double::isFinite), "all finite");
        }
      }
    }
  }

  @Test
  void frequencyIncreasesWithBindingScale() {
    assertThat(estimateFrequency(32) / estimateFrequency(4))
        .as("ratio of the feature frequencies at scale 32 and scale 4")
        .isBetween(2.0, 32.0);
  }

  @Test
  void reportsWhetherFormulaDependsOnActivation() {
    Basis tanhBasis = generateBasis(2, FEATURE_COUNT, 1, new Tanh());
    Basis sineBasis = generateBasis(2, FEATURE_COUNT, 1, new Sine());
    assertThat(featureMap().usesActivation())
        .as("usesActivation(), compared with whether the formula depends on the activation")
        .isEqualTo(!tanhBasis.formula().equals(sineBasis.formula()));
  }

  @Test
  void approximatesSmoothFunctionAtSomeScale() {
    assertThat(
            DoubleStream.of(1, 3, 9)
                .map(this::computeFitError)
                .filter(Double::isFinite)
                .min()
                .orElse(1))
        .as("relative error of 80 features on exp(x)cos(y + 1/2), at validation points")
        .isLessThan(1e-2);
  }

  /** Returns the RMS of the features' derivatives divided by the RMS of their values. */
  private double estimateFrequency(double scale) {
    Basis basis = generateBasis(1, FEATURE_COUNT, scale, new Sine());
    double[][] points = samplePoints(1, 200, 2);
    return Vectors.computeRms(
            flatten(evaluateFeatures(basis, basis.formula().diff(Basis.coordinate(0)), points)))
        / Vectors.computeRms(flatten(evaluateFeatures(basis, basis.formula(), points)));
  }

  private double computeFitError(double scale) {
    Basis basis = generateBasis(2, 80, scale, new Tanh());
    double[][] points = samplePoints(2, 400, 3);
    WeightedBlock block =
        new WeightedBlock(
            evaluateFeatures(basis, basis.formula(), points), evaluateTarget(points), 1);
    double[] weights;
    try (Device device = new ReferenceBackend().open(Options.NONE)) {
      weights =
          flatten(
              new QrSolver()
                  .solve(device, WeightedBlock.stack(List.of(block)), Options.NONE)
                  .weights());
    }
    double[][] validationPoints = samplePoints(2, 100, 4);
    double[][] features = evaluateFeatures(basis, basis.formula(), validationPoints);
    double[] errors = evaluateTarget(validationPoints);
    for (int i = 0; i < errors.length; i++) {
      for (int j = 0; j < weights.length; j++) {
        errors[i] -= features[i][j] * weights[j];
      }
    }
    return Vectors.computeRms(errors) / Vectors.computeRms(evaluateTarget(validationPoints));
  }

  /**
   * Neither even nor odd in either coordinate, so features without a bias cannot approximate it.
   */
  private static double[] evaluateTarget(double[][] points) {
    return Arrays.stream(points).mapToDouble(p -> Math.exp(p[0]) * Math.cos(p[1] + 0.5)).toArray();
  }

  private Basis generateBasis(
      int dimensionCount, int featureCount, double scale, Activation activation) {
    return featureMap().draw(createRequest(dimensionCount, featureCount, scale, activation, 1));
  }

  private FeatureMap.Request createRequest(
      int dimensionCount, int featureCount, double scale, Activation activation, long seed) {
    return new FeatureMap.Request(
        dimensionCount,
        featureCount,
        scale,
        true,
        activation,
        new SplittableRandom(seed),
        options());
  }

  private static double[][] samplePoints(int dimensionCount, int pointCount, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[][] points = new double[pointCount][];
    Arrays.setAll(points, _ -> random.doubles(dimensionCount, -1, 1).toArray());
    return points;
  }

  /** Returns the values of {@code formula}, indexed by point and feature. */
  private static double[][] evaluateFeatures(Basis basis, Expr formula, double[][] points) {
    Evaluator evaluator =
        new Evaluator(
            formula,
            Stream.concat(basis.coordinates().stream(), basis.parameterSymbols().stream())
                .toList());
    double[][] parameters = basis.parameters();
    double[][] values = new double[points.length][parameters.length];
    for (int i = 0; i < points.length; i++) {
      for (int j = 0; j < parameters.length; j++) {
        values[i][j] = evaluator.evaluate(flatten(points[i], parameters[j]));
      }
    }
    return values;
  }

  private static double[] flatten(double[]... rows) {
    return Arrays.stream(rows).flatMapToDouble(Arrays::stream).toArray();
  }
}
