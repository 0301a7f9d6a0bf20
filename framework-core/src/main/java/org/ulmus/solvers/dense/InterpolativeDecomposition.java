package org.ulmus.solvers.dense;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.ObjDoubleConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import org.ulmus.compute.Device;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Kernel;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.compute.Transpose;
import org.ulmus.expr.Expr;
import org.ulmus.numerics.MatrixScaling;
import org.ulmus.numerics.Vectors;
import org.ulmus.spi.Rows;

/**
 * Compresses a tall matrix of low numerical rank to a few rows with the same least-squares
 * solutions. Smooth features in few dimensions are nearly linearly dependent, so a full QR would
 * spend most of its time on rounding errors.
 *
 * <p>A random sketch of the rows selects columns J such that A = A[J] Z, and only those are
 * factored. The identity is verified on all rows; if it fails, the rows are delivered uncompressed.
 */
final class InterpolativeDecomposition implements AutoCloseable {
  /** With fewer columns, or fewer rows per column, the second pass costs more than it saves. */
  private static final int MIN_COLUMNS = 1400;

  /**
   * The minimum column count if the accuracy is at least {@link #COARSE_ACCURACY}, where the rank
   * is lower.
   */
  private static final int MIN_COARSE_COLUMNS = 800;

  private static final double COARSE_ACCURACY = 1e-13;
  private static final int MIN_ROWS_PER_COLUMN = 6;

  /**
   * Compression is attempted if up to two fifths of the first tile's columns are already linearly
   * dependent to within the accuracy raised to this power.
   */
  private static final double RANK_TEST_EXPONENT = 0.7;

  /** The pivot threshold and the maximum compression error, both as multiples of the accuracy. */
  private static final double MIN_PIVOT = 0.2;

  private static final double MAX_ERROR = 2;
  private static final int PROBE_COUNT = 4;

  private static final Expr TOTAL = Expr.variable("total");
  private static final Expr ENTRY = Expr.variable("entry");
  private static final Expr SIGN = Expr.variable("sign");
  private static final Program ADD_SIGNED =
      Program.builder()
          .input(TOTAL, Extent.ELEMENT)
          .input(ENTRY, Extent.ELEMENT)
          .input(SIGN, Extent.PER_ROW)
          .output(TOTAL.plus(SIGN.times(ENTRY)), Extent.ELEMENT)
          .build();

  private final Device device;
  private final Rows rows;
  private final int featureCount;
  private final double accuracy;
  private final RandomGenerator random = new SplittableRandom(0);
  private @Nullable Matrix sketch;
  private long processedRowCount;

  private InterpolativeDecomposition(Device device, Rows rows, double accuracy) {
    this.accuracy = Math.max(accuracy, StreamingQr.ROUNDING_DAMPING);
    this.device = device;
    this.rows = rows;
    featureCount = rows.features();
  }

  /**
   * Gives {@code consumer} tiles that are equivalent to {@code rows}, each with the fraction of the
   * rows that it represents.
   *
   * @param accuracy the maximum perturbation of a column, relative to the largest column norm
   */
  static void forEachTile(
      Device device, Rows rows, double accuracy, ObjDoubleConsumer<Matrix> consumer) {
    Consumer<Matrix> uncompressedConsumer =
        tile -> consumer.accept(tile, tile.rows() / (double) rows.count());
    try (InterpolativeDecomposition decomposition =
        new InterpolativeDecomposition(device, rows, accuracy)) {
      rows.forEachTile(
          device,
          tile -> {
            if (!decomposition.addToSketch(tile)) {
              uncompressedConsumer.accept(tile);
            }
          });
      if (decomposition.sketch != null
          && !decomposition.compressRows(decomposition.sketch, consumer)) {
        rows.forEachTile(device, uncompressedConsumer);
      }
    }
  }

  /**
   * Adds {@code tile} to the sketch, with a random sign for each row. Returns false if there is no
   * sketch, which is decided at the first tile.
   */
  private boolean addToSketch(Matrix tile) {
    if (processedRowCount == 0
        && featureCount >= (accuracy < COARSE_ACCURACY ? MIN_COLUMNS : MIN_COARSE_COLUMNS)
        && rows.count() >= (long) MIN_ROWS_PER_COLUMN * featureCount
        && tile.rows() >= MIN_COLUMNS / 4
        && isLowRank(tile)) {
      sketch = device.allocate(featureCount, featureCount);
    }
    Matrix sketchMatrix = sketch;
    if (sketchMatrix == null) {
      processedRowCount += tile.rows();
      return false;
    }
    Kernel add = device.compile(ADD_SIGNED);
    try (Matrix signs = device.allocate(tile.rows(), 1)) {
      signs.upload(
          DoubleStream.generate(() -> random.nextBoolean() ? 1 : -1).limit(tile.rows()).toArray());
      for (int firstRow = 0; firstRow < tile.rows(); ) {
        int rowCount =
            Math.min(
                tile.rows() - firstRow, featureCount - (int) (processedRowCount % featureCount));
        Matrix target = sketchMatrix.rowRange((int) (processedRowCount % featureCount), rowCount);
        add.run(
            List.of(
                target,
                tile.view(firstRow, 0, rowCount, featureCount),
                signs.rowRange(firstRow, rowCount)),
            List.of(target));
        firstRow += rowCount;
        processedRowCount += rowCount;
      }
    }
    return true;
  }

  private boolean isLowRank(Matrix tile) {
    int columnCount = Math.min(2 * featureCount / 5, tile.rows() / 2);
    try (Matrix submatrix =
            device.allocate(Math.min(tile.rows(), 3 * columnCount / 2), columnCount);
        StreamingQr qr = new StreamingQr(device, columnCount, 0)) {
      device.copy(tile.view(0, 0, submatrix.rows(), columnCount), submatrix);
      qr.addRows(submatrix);
      double[] diagonal = qr.getR().diagonal().download();
      return Vectors.computeMaxNorm(Arrays.copyOfRange(diagonal, columnCount * 9 / 10, columnCount))
          < Math.pow(accuracy, RANK_TEST_EXPONENT) * Vectors.computeMaxNorm(diagonal);
    }
  }

  /**
   * Gives the compressed rows to {@code consumer}. Returns false, without calling it, if the rank
   * or the compression error is too large.
   */
  private boolean compressRows(Matrix sketchMatrix, ObjDoubleConsumer<Matrix> consumer) {
    double maxColumnNorm =
        Math.sqrt(
            Vectors.computeMaxNorm(MatrixScaling.computeSquaredColumnNorms(device, sketchMatrix)));
    try (Matrix reduced = device.allocate(featureCount, featureCount)) {
      List<Integer> selectedColumns =
          PivotedQr.reduceRows(device, sketchMatrix, featureCount, MIN_PIVOT * accuracy, reduced);
      int rank = selectedColumns.size();
      if (rank == 0 || 3 * rank > 2 * featureCount) {
        return false;
      }
      Matrix interpolationMatrix = reduced.rowRange(0, rank);
      try (Matrix pivots = device.allocate(rank, rank)) {
        gatherColumns(interpolationMatrix, selectedColumns, pivots);
        device.trsm(pivots, Transpose.NO, interpolationMatrix);
      }
      try (StreamingQr qr = new StreamingQr(device, rank, rows.targets())) {
        if (!(factorSelectedColumns(selectedColumns, interpolationMatrix, qr)
            <= MAX_ERROR * accuracy * maxColumnNorm)) {
          return false;
        }
        try (Matrix skeleton = device.upload(qr.toRows());
            Matrix expanded = device.allocate(skeleton.rows(), featureCount + rows.targets())) {
          device.gemm(
              1,
              skeleton.columnRange(0, rank),
              Transpose.NO,
              interpolationMatrix,
              Transpose.NO,
              0,
              expanded.columnRange(0, featureCount));
          device.copy(
              skeleton.columnRange(rank, rows.targets()),
              expanded.columnRange(featureCount, rows.targets()));
          consumer.accept(expanded, 1);
        }
      }
      return true;
    }
  }

  /**
   * Adds the selected columns of all rows to {@code qr}, and returns an estimate of the
   * root-mean-square column norm of A - A[J] Z.
   */
  private double factorSelectedColumns(
      List<Integer> selectedColumns, Matrix interpolationMatrix, StreamingQr qr) {
    int rank = selectedColumns.size();
    double[] squaredError = {0};
    try (Matrix probes = device.allocate(featureCount, PROBE_COUNT);
        Matrix interpolatedProbes = device.allocate(rank, PROBE_COUNT)) {
      probes.upload(
          DoubleStream.generate(() -> random.nextBoolean() ? 1 : -1)
              .limit((long) featureCount * PROBE_COUNT)
              .toArray());
      device.gemm(
          1, interpolationMatrix, Transpose.NO, probes, Transpose.NO, 0, interpolatedProbes);
      rows.forEachTile(
          device,
          tile -> {
            try (Matrix skeleton = device.allocate(tile.rows(), rank + rows.targets());
                Matrix errors = device.allocate(tile.rows(), PROBE_COUNT)) {
              gatherColumns(tile, selectedColumns, skeleton);
              device.copy(
                  tile.columnRange(featureCount, rows.targets()),
                  skeleton.columnRange(rank, rows.targets()));
              device.gemm(
                  1,
                  tile.columnRange(0, featureCount),
                  Transpose.NO,
                  probes,
                  Transpose.NO,
                  0,
                  errors);
              device.gemm(
                  -1,
                  skeleton.columnRange(0, rank),
                  Transpose.NO,
                  interpolatedProbes,
                  Transpose.NO,
                  1,
                  errors);
              squaredError[0] +=
                  Arrays.stream(MatrixScaling.computeSquaredColumnNorms(device, errors)).sum();
              qr.addRows(skeleton);
            }
          });
    }
    return Math.sqrt(squaredError[0] / PROBE_COUNT / featureCount);
  }

  private void gatherColumns(Matrix source, List<Integer> columns, Matrix destination) {
    for (int k = 0; k < columns.size(); k++) {
      device.copy(source.column(columns.get(k)), destination.column(k));
    }
  }

  @Override
  public void close() {
    if (sketch != null) {
      sketch.close();
    }
  }
}
