package org.ulmus.numerics;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A polynomial on [-1, 1] that interpolates a function at the Chebyshev nodes. Immutable. */
public final class ChebyshevSeries {
  /** The number of nodes. */
  public static final int NODE_COUNT = 32;

  private static final int TAIL_LENGTH = 4;
  private static final double[][] POLYNOMIALS = Chebyshev.evaluateAtNodes(NODE_COUNT);

  private final double[] coefficients;

  private ChebyshevSeries(double[] coefficients) {
    this.coefficients = coefficients;
  }

  /** Returns the node at {@code index}. */
  public static double getNode(int index) {
    return POLYNOMIALS[1][index];
  }

  /** Interpolates {@code values}, one for each node. */
  public static ChebyshevSeries interpolate(double[] values) {
    double[] coefficients = new double[NODE_COUNT];
    Arrays.setAll(
        coefficients, n -> (n == 0 ? 1.0 : 2.0) * Vectors.dot(POLYNOMIALS[n], values) / NODE_COUNT);
    return new ChebyshevSeries(coefficients);
  }

  /** Returns the size of the last coefficients, which estimates the interpolation error. */
  public double computeTail() {
    return Vectors.computeMaxNorm(
        Arrays.copyOfRange(coefficients, NODE_COUNT - TAIL_LENGTH, NODE_COUNT));
  }

  /**
   * Returns every point at which the polynomial changes sign, except for pairs between which its
   * magnitude is at rounding level.
   */
  public List<Double> findRoots() {
    // For x = cos θ the series is Σ aₙ cos nθ, whose second derivative is at most Σ n² |aₙ|.
    double curvature = 0;
    for (int n = 1; n < NODE_COUNT; n++) {
      curvature += n * n * Math.abs(coefficients[n]);
    }
    List<Double> roots = new ArrayList<>();
    if (Double.isFinite(curvature) && curvature > 0) {
      collectRoots(0, Math.PI, evaluateAtAngle(0), evaluateAtAngle(Math.PI), curvature, roots);
    }
    return roots;
  }

  /**
   * A function is within curvature · h²/8 of its chord, and monotone if the chord rises by more
   * than curvature · h².
   */
  private void collectRoots(
      double from,
      double to,
      double fromValue,
      double toValue,
      double curvature,
      List<Double> roots) {
    double deviation = curvature * (to - from) * (to - from);
    boolean changesSign = (fromValue < 0) != (toValue < 0);
    if (!changesSign && Math.min(Math.abs(fromValue), Math.abs(toValue)) > deviation / 8) {
      return;
    }
    if (Math.abs(toValue - fromValue) > deviation
        || deviation < Math.ulp(curvature + Math.abs(coefficients[0]))) {
      if (changesSign) {
        roots.add(Math.cos(Bisection.findSignChange(this::evaluateAtAngle, from, to)));
      }
      return;
    }
    double middle = (from + to) / 2;
    double middleValue = evaluateAtAngle(middle);
    collectRoots(from, middle, fromValue, middleValue, curvature, roots);
    collectRoots(middle, to, middleValue, toValue, curvature, roots);
  }

  /** Clenshaw's recurrence. */
  private double evaluateAtAngle(double angle) {
    double x = Math.cos(angle);
    double current = 0;
    double previous = 0;
    for (int n = NODE_COUNT - 1; n > 0; n--) {
      double next = coefficients[n] + 2 * x * current - previous;
      previous = current;
      current = next;
    }
    return coefficients[0] + x * current - previous;
  }
}
