package org.ulmus.solvers.dense;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.ulmus.compute.Cancellation;
import org.ulmus.compute.Device;
import org.ulmus.input.Options;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.Vectors;
import org.ulmus.spi.LeastSquares;
import org.ulmus.spi.Rows;

/**
 * Ridge regression with the λ that minimizes the generalized cross-validation (GCV) score or, for a
 * posterior, maximizes the marginal likelihood (MacKay, 1992). GCV scores only the mean at the
 * samples, and leaves the variance between them arbitrary. The search needs only the R factor, so
 * it does not read the rows again.
 */
public final class CrossValidation {
  /** The option value that requests selection by cross-validation. */
  public static final String AUTO = "auto";

  /**
   * Multiplier of the effective degrees of freedom, other than the intercept's, in the GCV score.
   * Unmodified GCV occasionally overfits (Kim and Gu, 2004).
   */
  private static final double DEGREES_OF_FREEDOM_FACTOR = 1.4;

  /** The largest λ, relative to the median squared column norm. Candidates are a decade apart. */
  private static final double MAX_RELATIVE_LAMBDA = 1e3;

  private static final int DECADE_COUNT = 23;

  /** Step of the coarse search, in decades. A local search around each target's minimum follows. */
  private static final int COARSE_STRIDE = 3;

  /**
   * The coarse search stops when every target's predicted squared error exceeds its minimum so far
   * by this factor.
   */
  private static final double EARLY_STOP_RATIO = 4;

  private final StreamingQr qr;
  private final double rowCount;
  private final double maxLambda;
  private final boolean withPosterior;
  private final List<Candidate> bestCandidates;
  private final Set<Double> evaluatedDecades = new HashSet<>();

  private CrossValidation(StreamingQr qr, long rowCount, boolean withPosterior) {
    this.qr = qr;
    this.rowCount = (double) rowCount;
    this.withPosterior = withPosterior;
    maxLambda =
        Math.max(
            Double.MIN_NORMAL * Math.pow(10, DECADE_COUNT),
            MAX_RELATIVE_LAMBDA * computeMedianSquaredColumnNorm(qr));
    if (Double.isNaN(maxLambda)) {
      throw new ArithmeticException(
          "Cross-validation failed: a squared column norm is not finite.");
    }
    bestCandidates =
        new ArrayList<>(
            Collections.nCopies(
                qr.getTargetCount(),
                new Candidate(Double.POSITIVE_INFINITY, -1, new double[] {Double.NaN}, 0, 0)));
  }

  /** Returns whether the option {@code key} is {@link #AUTO}. */
  public static boolean isAuto(Options options, String key) {
    return options.text(key, "").equalsIgnoreCase(AUTO);
  }

  /** One λ for one target, with its score, weights and estimated noise level. */
  private static final class Candidate {
    final double score;
    final double decade;
    final double[] weights;
    final double noiseLevel;

    /** The λ at which the marginal likelihood would be stationary, given these weights. */
    final double stationaryLambda;

    Candidate(
        double score, double decade, double[] weights, double noiseLevel, double stationaryLambda) {
      this.stationaryLambda = stationaryLambda;
      this.score = score;
      this.decade = decade;
      this.weights = weights;
      this.noiseLevel = noiseLevel;
    }

    /** Compares scores; a tie goes to the larger λ, which is more stable. */
    boolean isBetterThan(Candidate other) {
      return score < other.score || (!(score > other.score) && decade > other.decade);
    }
  }

  /**
   * Solves with a separate λ for each target or, if {@code withPosterior}, with one λ for all
   * targets, which then share the posterior precision.
   */
  static LeastSquares solve(Device device, Rows rows, boolean withPosterior) {
    try (StreamingQr qr = StreamingQr.factorStabilized(device, rows)) {
      CrossValidation search = new CrossValidation(qr, rows.count(), withPosterior);
      List<Candidate> bestCandidates = search.findBestCandidates();
      List<Double> lambdas =
          bestCandidates.stream()
              .map(candidate -> search.computeLambda(candidate.decade) + qr.getSquaredDamping())
              .toList();
      LeastSquares result =
          new LeastSquares(
                  Arrays2D.transpose(
                      bestCandidates.stream()
                          .map(candidate -> candidate.weights)
                          .toArray(double[][]::new)))
              .withTuning(
                  new LeastSquares.Tuning(
                      lambdas,
                      bestCandidates.stream().map(candidate -> candidate.noiseLevel).toList()));
      if (!withPosterior) {
        return result;
      }
      qr.addDamping(Math.sqrt(search.computeLambda(bestCandidates.getFirst().decade)));
      return result.withPosterior(qr.getR());
    }
  }

  private List<Candidate> findBestCandidates() {
    if (rowCount <= 2) {
      // Besides the intercept there is one degree of freedom, which cannot separate noise from
      // signal.
      evaluateDecade(0);
      return bestCandidates;
    }
    boolean mayImprove = true;
    for (int decade = DECADE_COUNT % COARSE_STRIDE;
        mayImprove && decade <= DECADE_COUNT;
        decade += COARSE_STRIDE) {
      mayImprove = evaluateDecade(decade);
    }
    for (OptionalInt next = findUnevaluatedNeighbor();
        next.isPresent();
        next = findUnevaluatedNeighbor()) {
      evaluateDecade(next.getAsInt());
    }
    if (withPosterior) {
      // The variance between the samples is proportional to 1/λ, so a decade is too coarse.
      double lambda =
          Vectors.computeGeometricMean(
              bestCandidates.stream()
                  .mapToDouble(candidate -> candidate.stationaryLambda)
                  .toArray());
      double decade = DECADE_COUNT + Math.log10(lambda / maxLambda);
      if (decade > 0 && decade < DECADE_COUNT) {
        evaluateDecade(decade);
      }
    }
    return bestCandidates;
  }

  private OptionalInt findUnevaluatedNeighbor() {
    return bestCandidates.stream()
        .flatMapToInt(
            candidate -> IntStream.of((int) candidate.decade - 1, (int) candidate.decade + 1))
        .filter(decade ->
            decade >= 0 && decade <= DECADE_COUNT && !evaluatedDecades.contains((double) decade))
        .findFirst();
  }

  private double computeLambda(double decade) {
    return maxLambda * Math.pow(10, decade - DECADE_COUNT);
  }

  /**
   * Evaluates the λ of {@code decade} and updates each target's best candidate. Returns whether a
   * larger λ may still improve any target.
   */
  private boolean evaluateDecade(double decade) {
    Cancellation.check();
    evaluatedDecades.add(decade);
    try (StreamingQr damped = qr.copy()) {
      damped.addDamping(Math.sqrt(computeLambda(decade)));
      // The stabilizing damping of the factor is comparable to the smallest λ.
      double lambda = damped.getSquaredDamping();
      double degreesOfFreedom = damped.getR().rows() - lambda * damped.computeSquaredInverseNorm();
      double[][] weights = Arrays2D.transpose(damped.solve());
      double[] squaredResidualNorms = computeSquaredResidualNorms(damped, weights, lambda);
      double[] penalties =
          Arrays.stream(weights)
              .mapToDouble(column -> lambda * Vectors.dot(column, column))
              .toArray();
      // Logarithmic scores make the average independent of the targets' units.
      double sharedScore =
          withPosterior
              ? Math.log(
                      Vectors.computeGeometricMean(
                          IntStream.range(0, weights.length)
                              .mapToDouble(k -> squaredResidualNorms[k] + penalties[k])
                              .toArray()))
                  + computeLogOccamFactor(damped) / (rowCount - 1)
              : 0;
      boolean mayImprove = false;
      for (int k = 0; k < weights.length; k++) {
        // The marginal likelihood is stationary where both estimates of the noise variance agree.
        double residualVariance =
            squaredResidualNorms[k] / Math.max(1, rowCount - degreesOfFreedom);
        double penaltyVariance =
            Math.max(Double.MIN_NORMAL, penalties[k] / Math.max(1, degreesOfFreedom - 1));
        // For exact data, λ is at its lower bound, and only the second keeps the prior variance
        // σ²/λ right.
        double variance =
            withPosterior
                ? Math.max(
                    (squaredResidualNorms[k] + penalties[k]) / Math.max(1, rowCount - 1),
                    decade <= 1 ? penaltyVariance : 0)
                : residualVariance;
        double score =
            withPosterior
                ? sharedScore
                : Math.log(squaredResidualNorms[k])
                    - 2
                        * Math.log(
                            Math.max(
                                0,
                                rowCount - 1 - DEGREES_OF_FREEDOM_FACTOR * (degreesOfFreedom - 1)));
        Candidate candidate =
            new Candidate(
                score,
                decade,
                weights[k],
                Math.sqrt(variance),
                lambda * residualVariance / penaltyVariance);
        if (candidate.isBetterThan(bestCandidates.get(k))) {
          bestCandidates.set(k, candidate);
        }
        mayImprove |= !(candidate.score > bestCandidates.get(k).score + Math.log(EARLY_STOP_RATIO));
      }
      return mayImprove;
    }
  }

  /**
   * Returns log(λ det(I + AᵀA/λ)). The factor λ makes the prior of the intercept flat, as in
   * restricted maximum likelihood.
   */
  private static double computeLogOccamFactor(StreamingQr damped) {
    int order = damped.getR().rows();
    double[] factor = damped.getR().download();
    return Math.log(damped.getSquaredDamping())
        + IntStream.range(0, order)
            .mapToDouble(
                j -> Math.log(Math.pow(factor[j * order + j], 2) / damped.getSquaredDamping()))
            .sum();
  }

  private static double computeMedianSquaredColumnNorm(StreamingQr qr) {
    double[] squaredNorms = new double[qr.getR().columns()];
    Arrays.stream(qr.toRows())
        .forEach(row -> Arrays.setAll(squaredNorms, j -> squaredNorms[j] + row[j] * row[j]));
    return Double.isFinite(Vectors.computeMaxNorm(squaredNorms))
        ? Arrays.stream(squaredNorms).sorted().toArray()[(squaredNorms.length - 1) / 2]
        : Double.NaN;
  }

  /**
   * Returns each target's residual sum of squares. The trailing block of R gives that sum plus the
   * penalty λ|β|².
   */
  private static double[] computeSquaredResidualNorms(
      StreamingQr qr, double[][] weights, double lambda) {
    int featureCount = qr.getR().rows();
    double[] squaredResidualNorms = new double[weights.length];
    for (int k = 0; k < squaredResidualNorms.length; k++) {
      double[] trailingColumn =
          qr.getAugmentedFactor().view(featureCount, featureCount + k, k + 1, 1).download();
      double objective = Vectors.dot(trailingColumn, trailingColumn);
      squaredResidualNorms[k] =
          Math.max(
              objective - lambda * Vectors.dot(weights[k], weights[k]),
              Math.max(Double.MIN_NORMAL, 1e-12 * objective));
    }
    return squaredResidualNorms;
  }
}
