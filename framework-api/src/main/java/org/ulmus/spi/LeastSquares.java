package org.ulmus.spi;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.ulmus.compute.DimensionChecks;
import org.ulmus.compute.Matrix;
import org.ulmus.input.InputException;

/** The result of a {@link Solver}. It is immutable, and stored in host memory. */
public final class LeastSquares {
  private final double[][] weights;
  private final OptionalInt rank;
  private final double @Nullable [] precisionFactor;
  private final Optional<Tuning> tuning;

  /**
   * Hyperparameters that a solver estimated from the data.
   *
   * @param lambdas the regularization parameter for each target
   * @param noises the noise standard deviation of each target's weighted rows; a posterior
   *     covariance is then relative to its square
   */
  public record Tuning(List<Double> lambdas, List<Double> noises) {
    /** Copies the lists. */
    public Tuning {
      lambdas = List.copyOf(lambdas);
      noises = List.copyOf(noises);
    }
  }

  /**
   * Creates a result from {@code weights}: a row for each feature, with a column for each target.
   */
  public LeastSquares(double[][] weights) {
    this(
        Arrays.stream(weights).map(double[]::clone).toArray(double[][]::new),
        OptionalInt.empty(),
        null,
        Optional.empty());
  }

  private LeastSquares(
      double[][] weights,
      OptionalInt rank,
      double @Nullable [] precisionFactor,
      Optional<Tuning> tuning) {
    this.tuning = tuning;
    this.weights = weights;
    this.rank = rank;
    this.precisionFactor = precisionFactor;
  }

  /** Returns this with the numerical rank that the solver computed. */
  public LeastSquares withRank(int rank) {
    return new LeastSquares(weights, OptionalInt.of(rank), precisionFactor, tuning);
  }

  /** Returns this with the estimated hyperparameters. */
  public LeastSquares withTuning(Tuning hyperparameters) {
    return new LeastSquares(weights, rank, precisionFactor, Optional.of(hyperparameters));
  }

  /** Returns the estimated hyperparameters, if any. */
  public Optional<Tuning> tuning() {
    return tuning;
  }

  /**
   * Returns this as the mean of a Gaussian posterior with precision RᵀR, where R is the upper
   * triangle of {@code rFactor}.
   */
  public LeastSquares withPosterior(Matrix rFactor) {
    int order = weights.length;
    DimensionChecks.requireSquare(rFactor, order);
    double[] factor = rFactor.download();
    for (int j = 0; j < order; j++) {
      Arrays.fill(factor, j * order + j + 1, (j + 1) * order, 0);
    }
    return new LeastSquares(weights, rank, factor, tuning);
  }

  /** Returns the weights: a row for each feature, with a column for each target. */
  public double[][] weights() {
    return Arrays.stream(weights).map(double[]::clone).toArray(double[][]::new);
  }

  /** Returns the numerical rank, if the solver computed it. */
  public OptionalInt rank() {
    return rank;
  }

  /** Returns whether the weights are the mean of a posterior whose precision is known. */
  public boolean hasPosterior() {
    return precisionFactor != null;
  }

  /** Returns, in column-major order, the upper triangular R for which RᵀR is the precision. */
  public double[] precisionFactor() {
    if (precisionFactor == null) {
      throw new InputException("This fit has no posterior. Fit it with the solver 'bayesian'.");
    }
    return precisionFactor.clone();
  }

  /** Returns the posterior precision of the weights: the inverse of their covariance. */
  public double[][] precision() {
    double[] factor = precisionFactor();
    int order = weights.length;
    double[][] precision = new double[order][order];
    for (int j = 0; j < order; j++) {
      for (int i = 0; i <= j; i++) {
        double sum = 0;
        for (int k = 0; k <= i; k++) {
          sum += factor[k + i * order] * factor[k + j * order];
        }
        precision[i][j] = sum;
        precision[j][i] = sum;
      }
    }
    return precision;
  }
}
