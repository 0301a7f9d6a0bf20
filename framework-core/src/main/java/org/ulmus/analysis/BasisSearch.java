package org.ulmus.analysis;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ulmus.context.ResolvedSettings;
import org.ulmus.context.SolveContext;
import org.ulmus.fit.FitSettings;
import org.ulmus.geometry.Box;
import org.ulmus.mesh.BasisOrder;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.Vectors;
import org.ulmus.spi.Basis;

/**
 * Selects the basis of a regression: first its scale, and then its size. While the residuals show a
 * lack of fit, the basis is doubled by a block of features with a scale of its own, so that it
 * represents a trend and a fast oscillation together.
 */
final class BasisSearch {
  /** A residual below this fraction of its output's standard deviation is not refined. */
  private static final double MIN_RELATIVE_RESIDUAL = 1e-3;

  /** A larger basis is selected only if it reduces the error by this factor. */
  private static final double MAX_ERROR_RATIO = 0.98;

  /**
   * A basis has at most this many features per distinct sample; the subsample has at least as many
   * samples per feature.
   */
  private static final int MAX_SIZE_RATIO = 3;

  /**
   * With several inputs, neighbors may be too distant to be correlated, so from this many samples
   * per feature the basis grows while that halves the error.
   */
  private static final int AMPLE_SAMPLES_PER_FEATURE = 8;

  private final SolveContext context;
  private final ResolvedSettings settings;
  private final ValidationSplit split;
  private final long featureSeed;
  private final BiFunction<Basis, SampleStream, RegressionFit> fitter;
  private final int dimensions;

  /** The scale of the initial basis; empty if the options determine it. */
  private OptionalDouble scale = OptionalDouble.empty();

  private @Nullable Candidate best;

  private record Candidate(RegressionFit fit, double error) {
    int getFeatureCount() {
      return fit.basis().width();
    }

    Candidate selectBetter(Candidate other) {
      return other.error < error ? other : this;
    }
  }

  BasisSearch(
      SolveContext context,
      ValidationSplit split,
      long featureSeed,
      BiFunction<Basis, SampleStream, RegressionFit> fitter) {
    this.context = context;
    this.split = split;
    this.featureSeed = featureSeed;
    this.fitter = fitter;
    settings = context.settings;
    dimensions = context.system.domain.dimensions();
  }

  /** Returns the size of the subsample that the search needs. */
  static int computeSampleCount(ResolvedSettings settings) {
    return settings.selectsHiddenDim()
        ? MAX_SIZE_RATIO * settings.getMaxHiddenDim()
        : ScaleSearch.SAMPLES_PER_FEATURE * settings.getHiddenDim();
  }

  /** Returns the best candidate so far. */
  Optional<RegressionFit> findBestFit() {
    return Optional.ofNullable(best).map(Candidate::fit);
  }

  Basis selectBasis() {
    int featureCount =
        settings.selectsHiddenDim()
            ? Math.min(FitSettings.DEFAULT_HIDDEN_DIM, settings.getMaxHiddenDim())
            : settings.getHiddenDim();
    // The training error would select the roughest interpolant, so without validation the scale is
    // 1.
    boolean canCompare = split.hasIndependentValidation() || usesEvidence();
    if (settings.requiresScaleSearch()) {
      scale =
          OptionalDouble.of(
              canCompare
                  ? ScaleSearch.findBestScale(
                      BasisOrder.createIsotropic(featureCount, dimensions),
                      computeMaxScale(featureCount),
                      value ->
                          evaluateBasis(generateBasis(featureCount, OptionalDouble.of(value)))
                              .error())
                  : 1);
      settings.tunedValues.put("scale", scale.getAsDouble());
    }
    Basis basis = generateBasis(featureCount, scale);
    return settings.selectsHiddenDim() && canCompare
        ? growBasis(best == null ? evaluateBasis(basis) : best)
        : basis;
  }

  /**
   * The transitions of adjacent features must overlap for a posterior, which would otherwise have
   * no variance between them.
   */
  private double computeMaxScale(int featureCount) {
    return settings.tunesPrior() && settings.usesRidgeFunctions()
        ? Math.max(1, featureCount / 4.0)
        : Double.POSITIVE_INFINITY;
  }

  private Basis generateBasis(int featureCount, OptionalDouble basisScale) {
    return settings.generateBasis(
        dimensions, featureCount, basisScale, new SplittableRandom(featureSeed));
  }

  /**
   * A validation error scores only the mean. The marginal likelihood also scores the variance, and
   * so calibrates a posterior.
   */
  private boolean usesEvidence() {
    return settings.tunesPrior() && !split.hasGivenValidation();
  }

  private Candidate evaluateBasis(Basis basis) {
    RegressionFit fit = fitter.apply(basis, usesEvidence() ? split.subsample() : split.training());
    Candidate candidate =
        new Candidate(
            fit,
            usesEvidence()
                ? fit.computeEvidenceError(split.independentCount())
                : split.computeError(context.getSelectedDevice().device(), fit.solution()));
    if (best == null
        || candidate.error()
            < best.error() * (basis.width() > best.getFeatureCount() ? MAX_ERROR_RATIO : 1)) {
      best = candidate;
    }
    return candidate;
  }

  private Basis growBasis(Candidate initial) {
    double[][] rows = split.meanRows().toArray(double[][]::new);
    double[][] points = Arrays.stream(rows).map(this::normalizeInputs).toArray(double[][]::new);
    int maxFeatureCount = Math.min(settings.getMaxHiddenDim(), MAX_SIZE_RATIO * rows.length);
    boolean isPromising = rows.length >= AMPLE_SAMPLES_PER_FEATURE * initial.getFeatureCount();
    for (Candidate current = initial; ; ) {
      List<double[]> residuals = computeUnresolvedResiduals(current.fit(), rows);
      int correlatedAxis = findCorrelatedAxis(points, residuals);
      boolean underfits =
          correlatedAxis >= 0
              || (dimensions > 1
                  && ResidualAutocorrelation.computeZScore(points, residuals)
                      > ResidualAutocorrelation.CRITICAL_Z_SCORE);
      boolean mayImprove = dimensions > 1 && !residuals.isEmpty() && isPromising;
      int addedCount =
          Math.min(current.getFeatureCount(), maxFeatureCount - current.getFeatureCount());
      if (addedCount <= 0 || !(underfits || mayImprove)) {
        if (underfits) {
          settings.notes.add(
              "The fit underfits: with "
                  + current.getFeatureCount()
                  + " features, its residuals are still correlated between neighboring rows. "
                  + (maxFeatureCount == settings.getMaxHiddenDim()
                      ? "Raise fit.max_hidden_dim, or fit a smaller range of the inputs."
                      : "Add rows, or check that no input is missing."));
        }
        return findBestFit().orElseThrow().basis();
      }
      Candidate next = extendBasis(current.fit().basis(), addedCount, correlatedAxis);
      isPromising = next.error() < current.error() / 2;
      current = next;
    }
  }

  private double[] normalizeInputs(double[] row) {
    Box domain = context.system.domain;
    return IntStream.range(0, dimensions)
        .mapToDouble(axis -> (row[axis] - domain.axis(axis).low()) / domain.axis(axis).width())
        .toArray();
  }

  /**
   * Returns the relative residuals of the outputs for which they exceed {@link
   * #MIN_RELATIVE_RESIDUAL}.
   */
  private List<double[]> computeUnresolvedResiduals(RegressionFit fit, double[][] rows) {
    double[][] predicted =
        fit.solution().evaluateValues(context.getSelectedDevice().device(), rows);
    double[][] columns = Arrays2D.transpose(rows);
    return IntStream.range(0, predicted.length)
        .mapToObj(k ->
            Vectors.scale(
                Vectors.subtract(columns[dimensions + k], predicted[k]),
                1 / split.deviations().get(k)))
        .filter(residual -> Vectors.computeRms(residual) > MIN_RELATIVE_RESIDUAL)
        .toList();
  }

  /**
   * Returns the axis along which the residuals are most correlated, or -1 if none is significant.
   */
  private int findCorrelatedAxis(double[][] points, List<double[]> residuals) {
    double[] zScores =
        Arrays.stream(Arrays2D.transpose(points))
            .mapToDouble(column ->
                ResidualAutocorrelation.computeZScore(Arrays2D.toColumn(column), residuals))
            .toArray();
    int axis = Vectors.findMaxIndex(zScores);
    return zScores[axis] > ResidualAutocorrelation.CRITICAL_Z_SCORE ? axis : -1;
  }

  /** Returns the best candidate with {@code addedCount} more features than {@code basis}. */
  private Candidate extendBasis(Basis basis, int addedCount, int correlatedAxis) {
    if (scale.isEmpty() || !settings.usesRidgeFunctions()) {
      // Other features need not be concatenable, so the whole basis is replaced.
      int featureCount = basis.width() + addedCount;
      return scale.isEmpty()
          ? evaluateBasis(generateBasis(featureCount, scale))
          : searchScale(
              featureCount,
              dimensions,
              value -> generateBasis(featureCount, OptionalDouble.of(value)));
    }
    FeatureBlock block =
        new FeatureBlock(basis, addedCount, settings.activation, context.random.nextLong());
    Candidate candidate = searchScale(addedCount, dimensions, block::appendIsotropic);
    if (dimensions == 1 || correlatedAxis < 0) {
      return candidate;
    }
    return candidate
        .selectBetter(
            searchScale(addedCount, 1, value -> block.appendAlongAxis(correlatedAxis, value, 0)))
        .selectBetter(
            searchScale(addedCount, 1, value -> block.appendAlongAxis(correlatedAxis, value, 1)));
  }

  /**
   * Halves the scale, from half the degree of {@code featureCount} features, while the error
   * decreases.
   */
  private Candidate searchScale(
      int featureCount, int blockDimensions, DoubleFunction<Basis> generator) {
    double blockScale =
        BasisOrder.createIsotropic(featureCount, blockDimensions).getTotalDegree() / 2;
    Candidate candidate = evaluateBasis(generator.apply(blockScale));
    while (true) {
      blockScale /= 2;
      Candidate next = evaluateBasis(generator.apply(blockScale));
      if (!(next.error() < MAX_ERROR_RATIO * candidate.error())) {
        return candidate.selectBetter(next);
      }
      candidate = next;
    }
  }
}
