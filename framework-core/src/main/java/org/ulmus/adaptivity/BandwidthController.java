package org.ulmus.adaptivity;

import java.util.Arrays;
import org.ulmus.mesh.BasisOrder;

/**
 * Chooses the feature bandwidths: the largest at which a basis still approximates sinusoids to the
 * required accuracy.
 */
final class BandwidthController {
  /** The initial accuracy relative to the tolerance: a margin for derivatives and conditioning. */
  private static final double INITIAL_ACCURACY_RATIO = 1e-3;

  /** The error floor of a bandwidth can be this multiple of its nominal accuracy. */
  private static final double ERROR_FLOOR_RATIO = 1e5;

  private static final double MIN_ACCURACY = 1e-16;

  private final double targetError;

  /** The accuracy to which a basis must approximate every sinusoid within its bandwidth. */
  private double accuracy;

  /** A correction factor on the bandwidths, for features that are not sinusoids. */
  private double factor = 1;

  BandwidthController(double tolerance) {
    targetError = MarkingStrategy.TARGET_FRACTION * tolerance / IterationResult.SAFETY_FACTOR;
    accuracy = Math.max(MIN_ACCURACY, Math.min(1e-7, INITIAL_ACCURACY_RATIO * tolerance));
  }

  /** Returns the highest frequency along each axis. */
  double[] computeBandwidths(BasisOrder basisOrder) {
    return Arrays.stream(basisOrder.computeBandwidths(accuracy))
        .map(bandwidth -> factor * bandwidth)
        .toArray();
  }

  void scaleBandwidths(double step) {
    factor *= step;
  }

  /**
   * Reduces the bandwidths if they limit the accuracy: on an ill-conditioned problem, or once the
   * error approaches their error floor.
   */
  void tightenAccuracy(IterationResult latest) {
    accuracy = Math.min(accuracy, targetError / latest.conditionEstimate.factor());
    if (latest.residualErrorEstimate < ERROR_FLOOR_RATIO * accuracy) {
      accuracy *= Math.max(1e-3, Math.min(1, targetError / latest.residualErrorEstimate));
    }
    accuracy = Math.max(accuracy, MIN_ACCURACY);
  }

  double getAccuracy() {
    return accuracy;
  }
}
