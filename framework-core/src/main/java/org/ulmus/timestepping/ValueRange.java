package org.ulmus.timestepping;

/** The minimum and maximum of a set of values. Immutable. */
record ValueRange(double min, double max) {
  static final ValueRange EMPTY =
      new ValueRange(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);

  /** Returns the smallest range that contains this one and {@code values}. */
  ValueRange include(double... values) {
    double newMin = min;
    double newMax = max;
    for (double value : values) {
      newMin = Math.min(newMin, value);
      newMax = Math.max(newMax, value);
    }
    return new ValueRange(newMin, newMax);
  }

  /** Returns max - min, or 0 for an empty range. */
  double getWidth() {
    return Math.max(0, max - min);
  }
}
