package org.ulmus.timestepping;

/**
 * The time between two breakpoints, measured from the first so that very small initial steps are
 * representable.
 */
final class TimeSegment {
  /** A remaining time below this fraction of the segment is rounding error. */
  private static final double END_TOLERANCE = 1e-12;

  private final double startTime;
  private final double endTime;

  /**
   * The distance from an endpoint within which rounding errors may select the wrong branch of a
   * switch.
   */
  private final double switchUncertainty;

  double elapsed;

  TimeSegment(double startTime, double endTime) {
    this(startTime, endTime, 0);
  }

  TimeSegment(double startTime, double endTime, double switchUncertainty) {
    this.switchUncertainty = Math.min(switchUncertainty, Math.abs(endTime - startTime) / 4);
    this.startTime = startTime;
    this.endTime = endTime;
  }

  double getCurrentTime() {
    return isComplete() ? endTime : startTime + elapsed;
  }

  /** Returns the remaining time, which is negative for backward integration. */
  double getRemainingTime() {
    return endTime - startTime - elapsed;
  }

  boolean isComplete() {
    return Math.abs(getRemainingTime()) <= END_TOLERANCE * Math.abs(endTime - startTime);
  }

  /**
   * Returns the largest step size, up to {@code stepSize}, that divides the remaining time into
   * equal steps.
   */
  double adjustStepToBreakpoint(double stepSize) {
    double stepCount = Math.abs(getRemainingTime() / stepSize);
    boolean dividesEvenly =
        Math.abs(stepCount - Math.rint(stepCount)) * Math.abs(stepSize)
                < END_TOLERANCE / 2 * Math.abs(endTime - startTime)
            && stepCount > 0.5;
    return dividesEvenly
        ? Math.copySign(stepSize, getRemainingTime())
        : getRemainingTime() / Math.ceil(stepCount);
  }

  /**
   * Returns the absolute times of {@code matrices}, offset from the segment's endpoints, where the
   * equations may be discontinuous.
   */
  double[] computeTimes(RungeKuttaScheme.IntegrationMatrices matrices, double stepSize) {
    double margin =
        switchUncertainty + 4 * Math.ulp(Math.max(Math.abs(startTime), Math.abs(endTime)));
    double minTime =
        Math.min(startTime, endTime)
            + (Math.min(startTime, endTime) == 0 ? switchUncertainty + Double.MIN_NORMAL : margin);
    double[] times = new double[matrices.times.length];
    for (int i = 0; i < times.length; i++) {
      double time = startTime + (elapsed + matrices.times[i] * stepSize);
      // A tableau's last node may exceed 1 by rounding error, and must not cross the breakpoint.
      times[i] =
          matrices.times[i] < -END_TOLERANCE || matrices.times[i] > 1 + END_TOLERANCE
              ? time
              : Math.max(minTime, Math.min(Math.max(startTime, endTime) - margin, time));
    }
    return times;
  }
}
