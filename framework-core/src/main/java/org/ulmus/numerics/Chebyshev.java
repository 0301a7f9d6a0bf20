package org.ulmus.numerics;

import java.util.Arrays;

/** Chebyshev polynomials of the first kind on [-1, 1]. */
public final class Chebyshev {
  private Chebyshev() {}

  /** Returns Tₙ(xᵢ) at [n][i] for n, i &lt; {@code count}, where xᵢ = cos(π (i + ½) / count). */
  public static double[][] evaluateAtNodes(int count) {
    double[][] byNode = new double[count][];
    Arrays.setAll(
        byNode, i -> evaluateDerivatives(Math.cos(Math.PI * (i + 0.5) / count), count, 0));
    return Arrays2D.transpose(byNode);
  }

  /**
   * Returns the derivative of this {@code order} of Tₙ at {@code x}, for each n &lt; {@code count}.
   */
  public static double[] evaluateDerivatives(double x, int count, int order) {
    double[] previousOrder = new double[count];
    for (int d = 0; d <= order; d++) {
      double[] values = new double[count];
      values[0] = d == 0 ? 1 : 0;
      for (int n = 1; n < count; n++) {
        double product = x * values[n - 1] + d * previousOrder[n - 1];
        values[n] = n == 1 ? product : 2 * product - values[n - 2];
      }
      previousOrder = values;
    }
    return previousOrder;
  }
}
