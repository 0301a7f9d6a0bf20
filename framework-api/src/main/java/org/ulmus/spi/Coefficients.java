package org.ulmus.spi;

import java.util.Arrays;
import org.ulmus.input.InputException;

/**
 * The matrix A, weights b and nodes c of one Runge-Kutta method. Immutable, and validated on
 * construction.
 */
public final class Coefficients {
  private static final double SUM_TOLERANCE = 1e-10;

  private final double[][] a;
  private final double[] b;
  private final double[] c;

  /**
   * Creates a method from a full square A, and b and c of the same size.
   *
   * @throws InputException unless the weights sum to 1 and each row of A sums to its node
   */
  public Coefficients(double[][] a, double[] b, double[] c) {
    int stageCount = b.length;
    if (a.length != stageCount
        || c.length != stageCount
        || Arrays.stream(a).anyMatch(row -> row.length != stageCount)) {
      throw new InputException(
          "A tableau with "
              + stageCount
              + " weights needs as many nodes, and a square A of that size.");
    }
    this.a = Arrays.stream(a).map(double[]::clone).toArray(double[][]::new);
    this.b = b.clone();
    this.c = c.clone();
    requireSum(this.b, 1, "The weights b");
    for (int i = 0; i < stageCount; i++) {
      requireSum(this.a[i], this.c[i], "The entries in row " + (i + 1) + " of A");
    }
  }

  private static void requireSum(double[] values, double expected, String description) {
    double sum = Arrays.stream(values).sum();
    if (!(Math.abs(sum - expected) <= SUM_TOLERANCE)) {
      throw new InputException(
          description + " sum to " + sum + ", but must sum to " + expected + ".");
    }
  }

  /** Returns the number of stages. */
  public int stages() {
    return b.length;
  }

  /** Returns the weight of stage derivative j in stage i. */
  public double a(int i, int j) {
    return a[i][j];
  }

  /** Returns the weight of stage derivative i in the step. */
  public double b(int i) {
    return b[i];
  }

  /** Returns the time of stage i, as a fraction of the step. */
  public double c(int i) {
    return c[i];
  }

  /**
   * Returns the classical order, computed from the coefficients. Above 10 it is the order that
   * Butcher's simplifying assumptions prove, which is exact for collocation methods.
   */
  public int order() {
    return new OrderConditions(this).computeOrder();
  }
}
