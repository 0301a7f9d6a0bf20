package org.ulmus.solvers.dense;

import java.util.Arrays;
import java.util.function.BiFunction;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Transpose;
import org.ulmus.numerics.MatrixScaling;
import org.ulmus.numerics.Vectors;
import org.ulmus.spi.LeastSquares;
import org.ulmus.spi.Rows;

/** Damped least squares through the Gram matrix [A | Y]ᵀ[A | Y]. */
final class NormalEquations {
  /**
   * A pivot below this fraction of the largest is dominated by rounding errors of the Gram matrix.
   */
  private static final double RELATIVE_PIVOT_THRESHOLD = 8 * Math.ulp(1.0);

  private NormalEquations() {}

  /**
   * Solves, and calls {@code postprocessor} with the factor R, where RᵀR = AᵀA + λI, before R is
   * freed.
   */
  static LeastSquares solve(
      Device device,
      Rows rows,
      double lambda,
      BiFunction<LeastSquares, Matrix, LeastSquares> postprocessor) {
    int featureCount = rows.features();
    int order = featureCount + rows.targets();
    try (Matrix gram = device.allocate(order, order)) {
      rows.forEachTile(device, tile -> device.syrk(1, tile, gram));
      try (Matrix work = device.allocate(featureCount, order)) {
        device.copy(gram.rowRange(0, featureCount), work);
        Matrix factor = work.columnRange(0, featureCount);
        Matrix weights = work.columnRange(featureCount, rows.targets());
        MatrixScaling.addToDiagonal(factor, lambda);
        if (device.cholesky(factor) == featureCount) {
          device.trsm(factor, Transpose.YES, weights);
          device.trsm(factor, Transpose.NO, weights);
          return postprocessor.apply(new LeastSquares(weights.downloadRows()), factor);
        }
      }
      // Cholesky broke down: the rounding error of AᵀA exceeds λ. Truncated pivoted Cholesky
      // gives rows that are equivalent to [A | Y] up to that error.
      double[][] truncatedRows =
          new PivotedCholesky(
                  device, gram, featureCount, maxEntry -> RELATIVE_PIVOT_THRESHOLD * maxEntry)
              .rows.toArray(double[][]::new);
      try (StreamingQr qr = new StreamingQr(device, featureCount, rows.targets())) {
        double maxEntry =
            truncatedRows.length == 0
                ? 1
                : Vectors.computeMaxNorm(Arrays.copyOf(truncatedRows[0], featureCount));
        qr.addDamping(Math.max(Math.sqrt(lambda), 1e-12 * maxEntry));
        if (truncatedRows.length > 0) {
          qr.merge(truncatedRows);
        }
        return postprocessor.apply(
            new LeastSquares(qr.solve()).withRank(truncatedRows.length), qr.getR());
      }
    }
  }
}
