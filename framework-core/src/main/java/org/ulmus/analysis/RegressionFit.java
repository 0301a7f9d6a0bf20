package org.ulmus.analysis;

import java.util.stream.IntStream;
import org.ulmus.model.solution.Solution;
import org.ulmus.numerics.Vectors;
import org.ulmus.spi.Basis;
import org.ulmus.spi.LeastSquares;

/**
 * The least-squares fit of one basis to samples.
 *
 * @param sampleCount the number of samples that it was fitted to
 */
record RegressionFit(LeastSquares result, Solution solution, Basis basis, int sampleCount) {
  /**
   * Returns the geometric mean over the outputs of p(y)^(-1/m), up to a constant factor, where p(y)
   * is the marginal likelihood of m + 1 = {@code independentCount} samples. That is σ (det R /
   * λ^(n/2))^(1/m), for the posterior precision RᵀR of n weights and an intercept (MacKay, 1992).
   */
  double computeEvidenceError(int independentCount) {
    LeastSquares.Tuning tuning = result.tuning().orElseThrow();
    double[] factor = result.precisionFactor();
    double sqrtLambda = Math.sqrt(tuning.lambdas().getFirst());
    double logOccamFactor =
        Math.log(sqrtLambda)
            + IntStream.range(0, basis.width())
                .mapToDouble(j -> Math.log(Math.abs(factor[j * basis.width() + j]) / sqrtLambda))
                .sum();
    return Vectors.computeGeometricMean(
            tuning.noises().stream().mapToDouble(noise -> noise).toArray())
        * Math.exp(logOccamFactor / Math.max(1, independentCount - 1));
  }
}
