package org.ulmus.solvers.dense;

import java.util.ArrayList;
import java.util.List;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Reflectors;
import org.ulmus.compute.Transpose;
import org.ulmus.numerics.MatrixScaling;
import org.ulmus.numerics.Vectors;

/**
 * QR with column pivoting, in a few iterations of matrix products.
 *
 * <p>Pivoted Cholesky of the Gram matrix selects the same columns as pivoted QR while their norms
 * are within the precision of the Gram matrix. Each iteration therefore selects about six decades
 * of pivots by Cholesky, and eliminates them by Householder reflections at full precision.
 */
final class PivotedQr {
  /** The range of squared norms that one Gram matrix ranks reliably. */
  private static final double RELIABLE_RANGE = 1e-13;

  private PivotedQr() {}

  /**
   * Reduces {@code rows} = [A | Y], which is overwritten, to rank(A) rows with the same
   * least-squares solutions. The rank is the number of pivots above {@code tolerance} times the
   * first.
   *
   * @param reduced receives the result in its leading rows; it must be zero and as large as {@code
   *     rows}
   * @return the pivot column indices, in order of selection
   */
  static List<Integer> reduceRows(
      Device device, Matrix rows, int featureCount, double tolerance, Matrix reduced) {
    Matrix a = rows.columnRange(0, featureCount);
    double minSquaredNorm =
        tolerance
            * tolerance
            * Vectors.computeMaxNorm(MatrixScaling.computeSquaredColumnNorms(device, a));
    List<Integer> allPivots = new ArrayList<>();
    while (!(Vectors.computeMaxNorm(MatrixScaling.computeSquaredColumnNorms(device, a))
        <= Math.max(minSquaredNorm, Double.MIN_NORMAL * 1e30))) {
      List<Integer> pivots;
      try (Matrix gram = device.allocate(featureCount, featureCount)) {
        device.syrk(1, a, gram);
        pivots =
            new PivotedCholesky(
                    device,
                    gram,
                    featureCount,
                    maxDiagonal -> Math.max(minSquaredNorm, RELIABLE_RANGE * maxDiagonal))
                .pivots;
      }
      if (pivots.isEmpty()) {
        break;
      }
      eliminateColumns(device, rows, pivots, reduced.rowRange(allPivots.size(), pivots.size()));
      allPivots.addAll(pivots);
    }
    return allPivots;
  }

  private static void eliminateColumns(
      Device device, Matrix rows, List<Integer> pivots, Matrix top) {
    try (Matrix panel = device.allocate(rows.rows(), pivots.size());
        Matrix r = device.allocate(pivots.size(), pivots.size());
        Matrix zeros = device.allocate(rows.rows(), 1)) {
      for (int k = 0; k < pivots.size(); k++) {
        device.copy(rows.column(pivots.get(k)), panel.column(k));
      }
      try (Reflectors q = device.qr(r, panel)) {
        q.apply(Transpose.YES, top, rows);
      }
      // Zero the rounding errors in the pivot columns, so that they are not selected again.
      pivots.forEach(pivot -> device.copy(zeros, rows.column(pivot)));
    }
  }
}
