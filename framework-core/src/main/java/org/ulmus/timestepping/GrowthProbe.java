package org.ulmus.timestepping;

import java.util.Arrays;
import org.ulmus.numerics.Vectors;

/**
 * Measures growth rates by power iteration: one linearized step is applied repeatedly to a random
 * perturbation.
 */
final class GrowthProbe {
  static final int OSCILLATION_STEPS = 96;
  private static final int MONOTONIC_STEPS = 6;

  /** The norm of a steady oscillation varies by less than this between two thirds of a probe. */
  private static final double OSCILLATION_NOISE = 0.1;

  private final IntegrationContext context;
  private final ErrorWeights errorWeights;

  GrowthProbe(IntegrationContext context, ErrorWeights errorWeights) {
    this.context = context;
    this.errorWeights = errorWeights;
  }

  /** Returns the rate in the last of a few steps of {@code stepSize} from the start of a step. */
  double measureMonotonicRate(
      SpatialDiscretization discretization, Step step, double stepSize, TimeSegment segment) {
    double[] norms = computeNorms(discretization, step, stepSize, segment, MONOTONIC_STEPS);
    double amplification = norms[MONOTONIC_STEPS - 1] / norms[MONOTONIC_STEPS - 2];
    return amplification > 0 ? Math.log(amplification) / stepSize : 0;
  }

  /**
   * Returns the growth rate of the envelope of the oscillations that {@code stepSize} resolves, or
   * 0 if they do not grow.
   */
  double measureOscillationRate(
      SpatialDiscretization discretization, Step step, double stepSize, TimeSegment segment) {
    double[] norms = computeNorms(discretization, step, stepSize, segment, OSCILLATION_STEPS);
    int third = OSCILLATION_STEPS / 3;
    double logAmplification =
        Math.log(
            Vectors.computeRms(Arrays.copyOfRange(norms, 2 * third, 3 * third))
                / Vectors.computeRms(Arrays.copyOfRange(norms, third, 2 * third)));
    // A drift, as of an unsupported body, at most doubles between the two thirds; it is not a wave.
    boolean oscillates = false;
    for (int i = 2 * third; i < norms.length; i++) {
      oscillates |= norms[i] < norms[i - 1];
    }
    return logAmplification > (oscillates ? OSCILLATION_NOISE : Math.log(2))
        ? logAmplification / (third * stepSize)
        : 0;
  }

  private double[] computeNorms(
      SpatialDiscretization discretization,
      Step original,
      double stepSize,
      TimeSegment segment,
      int stepCount) {
    Step step = original.createNext(false, Math.copySign(stepSize, original.size), 1);
    StageSystem stageSystem =
        new StageSystem(
            discretization,
            discretization.fittingTabulation.collocation.extendInTime(
                segment.computeTimes(context.scheme.atStages, step.size)),
            step,
            errorWeights.getScales());
    try (StageFactorization factorization = new StageFactorization(stageSystem)) {
      Step perturbation = factorization.computeRandomResponse(0);
      double[] norms = new double[stepCount];
      for (int i = 0; i < stepCount; i++) {
        Step guess = perturbation.createNext(true, step.size, -1);
        perturbation =
            guess.minus(
                factorization.computeCorrection(guess, stageSystem.computeResidualChanges(guess)));
        norms[i] = computeNorm(factorization, perturbation);
      }
      return norms;
    }
  }

  private static double computeNorm(StageFactorization factorization, Step perturbation) {
    double sum = 0;
    double[][] rmsValues =
        factorization.discretization.fittingTabulation.computeRmsValues(perturbation);
    for (int p = 0; p < rmsValues.length; p++) {
      for (int k = 0; k < rmsValues[p].length; k++) {
        sum +=
            factorization.discretization.mesh.getCell(p).getRelativeVolume()
                * Math.pow(rmsValues[p][k] / factorization.scales[k], 2);
      }
    }
    return Math.sqrt(sum);
  }
}
