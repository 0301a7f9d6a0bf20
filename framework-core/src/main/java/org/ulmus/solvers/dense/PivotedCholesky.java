package org.ulmus.solvers.dense;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.ulmus.compute.Cancellation;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.numerics.Vectors;

/**
 * Cholesky factorization with diagonal pivoting, truncated at a threshold. Pivots are selected on
 * the host, and eliminated from the Gram matrix on the device in batches.
 */
final class PivotedCholesky {
  private static final int BATCH_SIZE = 48;

  /** The pivot column indices, in order of selection. */
  final List<Integer> pivots = new ArrayList<>();

  /** The factor, one row per pivot. Its Gram matrix equals the input up to the threshold. */
  final List<double[]> rows = new ArrayList<>();

  /**
   * Factors {@code gram}, given by its upper triangle, and overwrites it.
   *
   * @param candidateCount the number of leading columns that may be pivots
   * @param threshold maps the largest diagonal entry to the value that a pivot must exceed
   */
  PivotedCholesky(Device device, Matrix gram, int candidateCount, DoubleUnaryOperator threshold) {
    double[] schurDiagonal = new double[candidateCount];
    Arrays.setAll(schurDiagonal, j -> gram.view(j, j, 1, 1).download()[0]);
    double maxDiagonal = Vectors.computeMaxNorm(schurDiagonal);
    if (!Double.isFinite(maxDiagonal)) {
      throw new ArithmeticException(
          "The Gram matrix is not finite: its largest diagonal entry is " + maxDiagonal + ".");
    }
    double minPivot = threshold.applyAsDouble(maxDiagonal);
    List<double[]> pending = new ArrayList<>();
    for (int pivot = Vectors.findMaxIndex(schurDiagonal);
        schurDiagonal[pivot] > minPivot;
        pivot = Vectors.findMaxIndex(schurDiagonal)) {
      if (pending.size() == BATCH_SIZE) {
        Cancellation.check();
        try (Matrix eliminated = device.upload(pending.toArray(double[][]::new))) {
          device.syrk(-1, eliminated, gram);
        }
        pending.clear();
      }
      double[] row = downloadSymmetricRow(gram, pivot);
      for (double[] pendingRow : pending) {
        Vectors.subtractScaled(row, pendingRow[pivot], pendingRow);
      }
      divideAndDowndate(row, Math.sqrt(schurDiagonal[pivot]), schurDiagonal);
      schurDiagonal[pivot] = 0;
      pivots.add(pivot);
      rows.add(row);
      pending.add(row);
    }
  }

  private static void divideAndDowndate(double[] row, double root, double[] schurDiagonal) {
    for (int j = 0; j < row.length; j++) {
      row[j] /= root;
    }
    for (int j = 0; j < schurDiagonal.length; j++) {
      schurDiagonal[j] -= row[j] * row[j];
    }
  }

  private static double[] downloadSymmetricRow(Matrix upperTriangle, int index) {
    int order = upperTriangle.rows();
    double[] row = Arrays.copyOf(upperTriangle.view(0, index, index, 1).download(), order);
    System.arraycopy(
        upperTriangle.view(index, index, 1, order - index).download(),
        0,
        row,
        index,
        order - index);
    return row;
  }
}
