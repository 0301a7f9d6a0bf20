package org.ulmus.solvers;

import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.solvers.dense.StreamingQr;
import org.ulmus.spi.Rows;

/**
 * The R factor of a QR factorization of all the rows [A | Y] added so far. It is all that least
 * squares needs, and its size does not depend on the row count. Factors of disjoint rows {@link
 * #merge} into the factor of their union. Not thread-safe.
 */
public final class Triangle implements AutoCloseable {
  private final StreamingQr qr;

  /**
   * Creates an empty factor, for A with {@code featureCount} columns and Y with {@code targetCount}
   * columns.
   */
  public Triangle(Device device, int featureCount, int targetCount) {
    this(new StreamingQr(device, featureCount, targetCount));
  }

  private Triangle(StreamingQr qr) {
    this.qr = qr;
  }

  /** Factors the rows, with the minimum regularization that makes {@link #solve} stable. */
  public static Triangle stabilized(Device device, Rows rows) {
    return new Triangle(StreamingQr.factorStabilized(device, rows));
  }

  /** Updates the factor with rows [A | Y], which are overwritten. */
  public void fold(Matrix rows) {
    qr.addRows(rows);
  }

  /** Updates the factor with the rows [εI | 0], which adds ε²|β|² to the objective. */
  public void damp(double epsilon) {
    qr.addDamping(epsilon);
  }

  /** Updates the factor with another of the same size, given by its {@link #toRows}. */
  public void merge(double[][] otherRows) {
    qr.merge(otherRows);
  }

  /**
   * Returns the factor as rows [A | Y] that have the same least-squares solution as those added.
   */
  public double[][] toRows() {
    return qr.toRows();
  }

  /** Returns the least-squares weights, with a row for each feature. A must have full rank. */
  public double[][] solve() {
    return qr.solve();
  }

  /** Returns a view of the factor of A alone, for which RᵀR = AᵀA. */
  public Matrix r() {
    return qr.getR();
  }

  /** Returns the column count of Y. */
  public int targets() {
    return qr.getTargetCount();
  }

  @Override
  public void close() {
    qr.close();
  }
}
