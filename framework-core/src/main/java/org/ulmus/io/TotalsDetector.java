package org.ulmus.io;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Detects a last row that contains the column sums, whatever its label. */
final class TotalsDetector {
  /** Shorter sequences, such as 0, 1, 2, 3, end with their sum by coincidence. */
  private static final int MIN_SUMMAND_COUNT = 4;

  /** Allows for totals that are rounded to three significant digits. */
  private static final double RELATIVE_TOLERANCE = 5e-3;

  private double[] sums = new double[0];
  private double[] lastRow = new double[0];
  private long rowCount;

  void addRow(double[] row) {
    if (rowCount++ == 0) {
      sums = new double[row.length];
      lastRow = new double[row.length];
    }
    for (int j = 0; j < row.length; j++) {
      sums[j] += lastRow[j];
      lastRow[j] = Double.isNaN(row[j]) ? 0 : row[j];
    }
  }

  /** Returns whether each non-zero value of the last row is the sum of the values above it. */
  boolean endsWithTotals() {
    int[] indices = IntStream.range(0, lastRow.length).filter(j -> lastRow[j] != 0).toArray();
    return rowCount > MIN_SUMMAND_COUNT
        && indices.length > 0
        && Arrays.stream(indices)
            .allMatch(
                j -> Math.abs(lastRow[j] - sums[j]) <= RELATIVE_TOLERANCE * Math.abs(sums[j]));
  }
}
