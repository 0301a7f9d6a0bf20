package org.ulmus.numerics;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;

/** The denominator of a relative error. A constant offset, such as 293 K, does not enlarge it. */
public final class ErrorScale {
  /** The range never demands an absolute error below this fraction of the RMS value. */
  private static final double ROUNDING_LEVEL = 1e-11;

  private ErrorScale() {}

  /** Returns the smaller of the RMS value and the range, as limited by {@link #limitRange}. */
  public static double compute(double rms, double range, double tolerance) {
    return Math.min(rms, limitRange(rms, range, tolerance));
  }

  /** Returns the scale of a field from uniform samples of it. */
  public static double compute(double[] values, double tolerance) {
    DoubleSummaryStatistics statistics = Arrays.stream(values).summaryStatistics();
    return compute(
        Vectors.computeRms(values), statistics.getMax() - statistics.getMin(), tolerance);
  }

  /**
   * Returns {@code range} (max - min), raised to where {@code tolerance} times it is attainable in
   * float64.
   */
  public static double limitRange(double rms, double range, double tolerance) {
    return Math.max(range, rms * ROUNDING_LEVEL / tolerance);
  }
}
