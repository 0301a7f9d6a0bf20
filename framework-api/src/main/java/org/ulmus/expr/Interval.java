package org.ulmus.expr;

/**
 * A closed interval of real numbers, whose ends may be infinite. It is empty if they are NaN.
 *
 * @param low the lower bound
 * @param high the upper bound
 */
public record Interval(double low, double high) {
  /** The range of an expression that is defined nowhere. */
  public static final Interval EMPTY = new Interval(Double.NaN, Double.NaN);

  /** All real numbers. */
  public static final Interval ENTIRE =
      new Interval(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

  /** Returns the interval that contains only {@code value}. */
  public static Interval of(double value) {
    return new Interval(value, value);
  }

  /** Returns whether this contains no number. */
  public boolean isEmpty() {
    return !(low <= high);
  }

  /** Returns whether {@code value} is in this interval, its ends included. */
  public boolean contains(double value) {
    return low <= value && value <= high;
  }

  /** Returns the distance between the ends; 0 if this is empty. */
  public double getWidth() {
    return low < high ? high - low : 0;
  }

  /** Returns the largest absolute value in this interval. */
  public double getMaxMagnitude() {
    return Math.max(Math.abs(low), Math.abs(high));
  }

  /** Returns the smallest absolute value in this interval. */
  public double getMinMagnitude() {
    return contains(0) ? 0 : Math.min(Math.abs(low), Math.abs(high));
  }

  boolean isZero() {
    return low == 0 && high == 0;
  }

  Interval intersect(Interval other) {
    Interval common = new Interval(Math.max(low, other.low), Math.min(high, other.high));
    return common.isEmpty() ? EMPTY : common;
  }

  /** Returns the smallest interval that contains both. */
  Interval union(Interval other) {
    return isEmpty()
        ? other
        : other.isEmpty()
            ? this
            : new Interval(Math.min(low, other.low), Math.max(high, other.high));
  }
}
