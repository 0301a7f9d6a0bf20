package org.ulmus.solvers.dense;

import java.util.Arrays;
import java.util.function.BiConsumer;
import org.ulmus.compute.Cancellation;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Transpose;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.MatrixScaling;
import org.ulmus.numerics.Vectors;
import org.ulmus.spi.Rows;

/**
 * The R factor of a QR factorization of all the rows [A | Y] added so far. It determines the
 * least-squares solution, and its size does not depend on the row count. Factors of disjoint rows
 * {@link #merge} into the factor of their union. Not thread-safe.
 */
public final class StreamingQr implements AutoCloseable {
  /**
   * Damping relative to the largest column norm. It makes unpivoted QR as accurate as a singular
   * value decomposition on the rank-deficient systems of random features.
   */
  public static final double ROUNDING_DAMPING = 1e-14;

  /** Diagonal matrices are processed in strips of this many rows or columns, to skip most zeros. */
  private static final int STRIP_SIZE = 192;

  private final Device device;
  private final int featureCount;
  private final Matrix factor;
  private final BiConsumer<Matrix, Matrix> qrUpdate;
  private boolean empty = true;
  private double squaredDamping;

  /** Creates an empty factor. */
  public StreamingQr(Device device, int featureCount, int targetCount) {
    this(device, featureCount, targetCount, device::qrUpdate);
  }

  /** Creates an empty factor that calls {@code qrUpdate} with a block of R and the rows to add. */
  public StreamingQr(
      Device device, int featureCount, int targetCount, BiConsumer<Matrix, Matrix> qrUpdate) {
    this.qrUpdate = qrUpdate;
    this.device = device;
    this.featureCount = featureCount;
    factor = device.allocate(featureCount + targetCount, featureCount + targetCount);
  }

  /** Factors {@code rows}, with the minimum damping that makes {@link #solve} stable. */
  public static StreamingQr factorStabilized(Device device, Rows rows) {
    StreamingQr qr = new StreamingQr(device, rows.features(), rows.targets());
    try {
      double[] squaredNorms = new double[rows.features()];
      double[] damping = {0};
      InterpolativeDecomposition.forEachTile(
          device,
          rows,
          ROUNDING_DAMPING,
          (tile, rowFraction) -> {
            double[] tileSquaredNorms =
                MatrixScaling.computeSquaredColumnNorms(
                    device, tile.columnRange(0, squaredNorms.length));
            Arrays.setAll(squaredNorms, j -> squaredNorms[j] + tileSquaredNorms[j]);
            // Damping an empty factor needs no QR update, so extrapolate the final column norms
            // from the first tile.
            if (qr.empty) {
              damping[0] =
                  ROUNDING_DAMPING * Math.sqrt(Vectors.computeMaxNorm(squaredNorms) / rowFraction);
              qr.addDamping(damping[0]);
            }
            qr.addRows(tile);
          });
      double requiredDamping = ROUNDING_DAMPING * Math.sqrt(Vectors.computeMaxNorm(squaredNorms));
      if (damping[0] <= requiredDamping / 30) {
        qr.addDamping(requiredDamping > 0 ? requiredDamping : 1);
      }
      return qr;
    } catch (RuntimeException e) {
      qr.close();
      throw e;
    }
  }

  /** Updates the factor with {@code rows} = [A | Y], which is overwritten. */
  public void addRows(Matrix rows) {
    qrUpdate.accept(factor, rows);
    empty = false;
  }

  /** Updates the factor with the rows [εI | 0], which adds ε²|β|² to the objective. */
  public void addDamping(double epsilon) {
    squaredDamping += epsilon * epsilon;
    if (empty) {
      MatrixScaling.addToDiagonal(getR(), epsilon);
      empty = false;
      return;
    }
    // The leading columns of each strip are zero, so it updates only a trailing block of R.
    for (int first = 0; first < featureCount; first += STRIP_SIZE) {
      Cancellation.check();
      int trailingOrder = factor.columns() - first;
      int rowCount = Math.min(STRIP_SIZE, featureCount - first);
      try (Matrix strip = device.allocate(rowCount, trailingOrder)) {
        MatrixScaling.addToDiagonal(strip.columnRange(0, rowCount), epsilon);
        qrUpdate.accept(factor.view(first, first, trailingOrder, trailingOrder), strip);
      }
    }
  }

  /** Returns the sum of ε² over all calls of {@link #addDamping}. */
  double getSquaredDamping() {
    return squaredDamping;
  }

  /** Returns a copy, which the caller closes. */
  StreamingQr copy() {
    StreamingQr copy = new StreamingQr(device, featureCount, getTargetCount(), qrUpdate);
    device.copy(factor, copy.factor);
    copy.empty = empty;
    copy.squaredDamping = squaredDamping;
    return copy;
  }

  /** Returns the squared Frobenius norm of R⁻¹, using that R⁻¹ is upper triangular. */
  double computeSquaredInverseNorm() {
    double sum = 0;
    for (int first = 0; first < featureCount; first += STRIP_SIZE) {
      Cancellation.check();
      int end = Math.min(featureCount, first + STRIP_SIZE);
      try (Matrix strip = device.allocate(end, end - first)) {
        MatrixScaling.addToDiagonal(strip.rowRange(first, end - first), 1);
        device.trsm(factor.view(0, 0, end, end), Transpose.NO, strip);
        sum += Arrays.stream(MatrixScaling.computeSquaredColumnNorms(device, strip)).sum();
      }
    }
    return sum;
  }

  /** Updates the factor with another of the same size, given by its {@link #toRows}. */
  public void merge(double[][] otherRows) {
    Arrays2D.requireColumnCount(otherRows, factor.columns(), "otherRows");
    try (Matrix rows = device.upload(otherRows)) {
      addRows(rows);
    }
  }

  /** Downloads the factor, as rows [A | Y] with the same least-squares solution as those added. */
  public double[][] toRows() {
    double[][] rows = factor.downloadRows();
    for (int i = 0; i < rows.length; i++) {
      Arrays.fill(rows[i], 0, i, 0);
    }
    return rows;
  }

  /** Returns the least-squares weights, one row per feature. A must have full rank. */
  public double[][] solve() {
    try (Matrix weights = device.allocate(featureCount, getTargetCount())) {
      device.copy(getRightHandSides(), weights);
      device.trsm(getR(), Transpose.NO, weights);
      return weights.downloadRows();
    }
  }

  /** Copies the upper trapezoid [R | QᵀY] to the zero matrix {@code destination}. */
  void copyLeadingRows(Matrix destination) {
    for (int j = 0; j < factor.columns(); j++) {
      int height = Math.min(j + 1, featureCount);
      device.copy(factor.view(0, j, height, 1), destination.view(0, j, height, 1));
    }
  }

  /** Returns a view of the factor R of A alone, for which RᵀR = AᵀA. */
  public Matrix getR() {
    return factor.view(0, 0, featureCount, featureCount);
  }

  /** Returns the factor of [A | Y]. Its trailing block is the R factor of the residuals Y - Aβ. */
  public Matrix getAugmentedFactor() {
    return factor;
  }

  /** Returns a view of QᵀY, so that the weights solve Rβ = QᵀY. */
  public Matrix getRightHandSides() {
    return factor.view(0, featureCount, featureCount, getTargetCount());
  }

  /** Returns the number of columns of Y. */
  public int getTargetCount() {
    return factor.columns() - featureCount;
  }

  @Override
  public void close() {
    factor.close();
  }
}
