package org.ulmus.analysis;

import java.util.function.DoubleUnaryOperator;
import org.ulmus.mesh.BasisOrder;

/** Searches for the feature scale that minimizes an error. */
final class ScaleSearch {
  /** The size of the subsample for a search, per feature. */
  static final int SAMPLES_PER_FEATURE = 5;

  private static final int MAX_SCALE_COUNT = 16;
  private static final double SCALE_RATIO = 1.5;
  private static final double MIN_SCALE = 0.2;

  private ScaleSearch() {}

  /**
   * Decreases the scale from {@code maxScale} or the largest that {@code basisOrder} resolves,
   * until the objective exceeds 10 times its minimum.
   */
  static double findBestScale(
      BasisOrder basisOrder, double maxScale, DoubleUnaryOperator objective) {
    double scale = Math.min(maxScale, SCALE_RATIO * basisOrder.getTotalDegree());
    double bestScale = scale;
    double minError = Double.POSITIVE_INFINITY;
    for (int step = 0; step < MAX_SCALE_COUNT && scale > MIN_SCALE; step++, scale /= SCALE_RATIO) {
      double error = objective.applyAsDouble(scale);
      if (error > 10 * minError) {
        break;
      }
      bestScale = error < minError ? scale : bestScale;
      minError = Math.min(minError, error);
    }
    return bestScale;
  }
}
