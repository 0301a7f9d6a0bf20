package org.ulmus.solvers.dense;

import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Reflectors;
import org.ulmus.compute.Transpose;
import org.ulmus.numerics.MatrixScaling;
import org.ulmus.numerics.Vectors;
import org.ulmus.spi.LeastSquares;
import org.ulmus.spi.Rows;

/**
 * Least squares with fewer rows than features, by QR of Aᵀ. The order of its R factor is the row
 * count instead of the feature count.
 */
final class UnderdeterminedSolver {
  private UnderdeterminedSolver() {}

  /** Returns whether QR of Aᵀ is faster than QR of A. */
  static boolean isApplicable(Rows rows) {
    return rows.count() > 0 && 2 * rows.count() <= rows.features();
  }

  /**
   * Minimizes |Aβ - Y|² + ε²|β|², where ε is {@code epsilon} or the rounding level of A, whichever
   * is larger.
   */
  static LeastSquares solve(Device device, Rows rows, double epsilon) {
    int featureCount = rows.features();
    try (Matrix augmented = device.allocate((int) rows.count(), featureCount + rows.targets())) {
      int[] copiedRowCount = {0};
      rows.forEachTile(
          device,
          tile -> {
            device.copy(tile, augmented.rowRange(copiedRowCount[0], tile.rows()));
            copiedRowCount[0] += tile.rows();
          });
      double maxColumnNorm =
          Math.sqrt(
              Vectors.computeMaxNorm(
                  MatrixScaling.computeSquaredColumnNorms(
                      device, augmented.columnRange(0, featureCount))));
      return solveMinimumNorm(
          device,
          augmented,
          featureCount,
          Math.max(epsilon, maxColumnNorm > 0 ? StreamingQr.ROUNDING_DAMPING * maxColumnNorm : 1));
    }
  }

  /**
   * Solves {@code rows} = [A | Y], which is overwritten. With [εI; Aᵀ] = QR, the weights are the
   * lower block of Q R⁻ᵀ Y. If {@code epsilon} is 0, the rows must be linearly independent.
   */
  static LeastSquares solveMinimumNorm(
      Device device, Matrix rows, int featureCount, double epsilon) {
    Matrix y = rows.columnRange(featureCount, rows.columns() - featureCount);
    try (Matrix transposed = device.allocate(featureCount, rows.rows());
        Matrix r = device.allocate(rows.rows(), rows.rows());
        Matrix weights = device.allocate(featureCount, y.columns())) {
      device.copy(rows.columnRange(0, featureCount), Transpose.YES, transposed);
      MatrixScaling.addToDiagonal(r, epsilon);
      try (Reflectors q = device.qr(r, transposed)) {
        device.trsm(r, Transpose.YES, y);
        q.apply(Transpose.NO, y, weights);
      }
      return new LeastSquares(weights.downloadRows());
    }
  }
}
