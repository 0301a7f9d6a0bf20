package org.ulmus.numerics;

import java.util.Arrays;
import org.ulmus.input.InputException;

/** Operations on two-dimensional arrays, stored as one array per row. */
public final class Arrays2D {
  private Arrays2D() {}

  /** Returns the values as a table of one column. */
  public static double[][] toColumn(double[] values) {
    return Arrays.stream(values).mapToObj(value -> new double[] {value}).toArray(double[][]::new);
  }

  /** Returns the transpose of {@code table}, which must have at least one row. */
  public static double[][] transpose(double[][] table) {
    double[][] transposed = new double[table[0].length][];
    for (int j = 0; j < transposed.length; j++) {
      transposed[j] = new double[table.length];
      for (int i = 0; i < table.length; i++) {
        transposed[j][i] = table[i][j];
      }
    }
    return transposed;
  }

  /** Throws unless every row has {@code columnCount} entries. The message uses {@code name}. */
  public static void requireColumnCount(double[][] table, int columnCount, String name) {
    for (int i = 0; i < table.length; i++) {
      if (table[i].length != columnCount) {
        throw new InputException(
            name
                + "["
                + i
                + "] has "
                + table[i].length
                + " entries, but must have "
                + columnCount
                + ".");
      }
    }
  }

  /** Returns a copy of a table that must be rectangular, finite and not empty. */
  public static double[][] copyFinite(double[][] table, String name) {
    if (table.length == 0 || table[0].length == 0) {
      throw new InputException("The " + name + " are empty. Give at least one row and one column.");
    }
    requireColumnCount(table, table[0].length, name);
    double[][] copy = new double[table.length][];
    for (int i = 0; i < table.length; i++) {
      copy[i] = table[i].clone();
      for (int j = 0; j < copy[i].length; j++) {
        if (!Double.isFinite(copy[i][j])) {
          throw new InputException(
              name
                  + "["
                  + i
                  + "]["
                  + j
                  + "] is "
                  + copy[i][j]
                  + ". Correct it, or remove the row.");
        }
      }
    }
    return copy;
  }

  /** Returns whether no entry is infinite or NaN. */
  public static boolean isFinite(double[][] table) {
    for (double[] row : table) {
      if (!Double.isFinite(Vectors.computeMaxNorm(row))) {
        return false;
      }
    }
    return true;
  }

  /** Returns {@code first + factor * second}, elementwise. */
  public static double[][][] addScaled(double[][][] first, double[][][] second, double factor) {
    double[][][] sum = new double[first.length][][];
    for (int s = 0; s < sum.length; s++) {
      sum[s] = new double[first[s].length][];
      for (int j = 0; j < sum[s].length; j++) {
        sum[s][j] = first[s][j].clone();
        Vectors.subtractScaled(sum[s][j], -factor, second[s][j]);
      }
    }
    return sum;
  }
}
