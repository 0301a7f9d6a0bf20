package org.ulmus.solvers.dense;

import java.util.Set;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.input.Options;
import org.ulmus.spi.LeastSquares;
import org.ulmus.spi.Rows;
import org.ulmus.spi.Solver;

/**
 * The minimum-norm least-squares solution, by pivoted QR of the streamed R factor and a complete
 * orthogonal decomposition. Pivots below {@code rank_tolerance} times the largest are truncated;
 * the default is the machine epsilon times the larger dimension of A.
 */
public final class RankRevealingSolver implements Solver {
  /**
   * The compression accuracy relative to the rank tolerance, so that truncation dominates the
   * error.
   */
  private static final double COMPRESSION_TOLERANCE_RATIO = 0.25;

  @Override
  public String name() {
    return "rrqr";
  }

  @Override
  public Set<String> optionKeys() {
    return Set.of("rank_tolerance");
  }

  @Override
  public LeastSquares solve(Device device, Rows rows, Options options) {
    int featureCount = rows.features();
    double tolerance =
        options.nonNegative(
            "rank_tolerance", Math.ulp(1.0) * (double) Math.max(rows.count(), featureCount));
    try (Matrix dense = device.allocate(featureCount, featureCount + rows.targets())) {
      Matrix condensed = dense.rowRange(0, condenseRows(device, rows, tolerance, dense));
      try (Matrix reduced = device.allocate(condensed.rows(), condensed.columns())) {
        int rank = PivotedQr.reduceRows(device, condensed, featureCount, tolerance, reduced).size();
        return UnderdeterminedSolver.solveMinimumNorm(
                device, reduced.rowRange(0, rank), featureCount, 0)
            .withRank(rank);
      }
    }
  }

  /**
   * Writes at most one row per feature, equivalent to {@code rows}, to the zero matrix {@code
   * destination}, and returns the row count.
   */
  private static int condenseRows(Device device, Rows rows, double tolerance, Matrix destination) {
    int[] rowCount = {rows.features()};
    try (StreamingQr qr = new StreamingQr(device, rows.features(), rows.targets())) {
      InterpolativeDecomposition.forEachTile(
          device,
          rows,
          COMPRESSION_TOLERANCE_RATIO * tolerance,
          (tile, rowFraction) -> {
            if (rowFraction == 1 && tile.rows() < rows.features()) {
              rowCount[0] = tile.rows();
              device.copy(tile, destination.rowRange(0, tile.rows()));
            } else {
              qr.addRows(tile);
            }
          });
      if (rowCount[0] == rows.features()) {
        qr.copyLeadingRows(destination);
      }
    }
    return rowCount[0];
  }
}
