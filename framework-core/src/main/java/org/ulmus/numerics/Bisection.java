package org.ulmus.numerics;

import java.util.function.DoubleUnaryOperator;

/** Finds a sign change of a function that need not be continuous. */
public final class Bisection {
  private static final int ITERATION_COUNT = 60;

  private Bisection() {}

  /**
   * Returns the point just past a sign change, going from {@code from} to {@code to}. {@code
   * function} must be negative at exactly one of the two.
   */
  public static double findSignChange(DoubleUnaryOperator function, double from, double to) {
    boolean startsNegative = function.applyAsDouble(from) < 0;
    for (int i = 0; i < ITERATION_COUNT; i++) {
      double midpoint = (from + to) / 2;
      if (function.applyAsDouble(midpoint) < 0 == startsNegative) {
        from = midpoint;
      } else {
        to = midpoint;
      }
    }
    return to;
  }
}
