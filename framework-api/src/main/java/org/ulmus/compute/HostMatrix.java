package org.ulmus.compute;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A column-major matrix in a Java array, for backends that compute on the CPU. */
public final class HostMatrix implements Matrix {
  private static final int MAX_ENTRIES = Integer.MAX_VALUE - 64;

  private final double[] data;
  private final int offset;
  private final int stride;
  private final int rows;
  private final int columns;
  private @Nullable Consumer<double[]> releaseAction;

  /** Wraps an array in which entry (i, j) is at index {@code offset + i + j*stride}. */
  public HostMatrix(double[] data, int offset, int stride, int rows, int columns) {
    this.data = data;
    this.offset = offset;
    this.stride = stride;
    this.rows = rows;
    this.columns = columns;
  }

  /** Returns a matrix of zeros. */
  public static HostMatrix zeros(int rows, int columns) {
    return new HostMatrix(new double[entries(rows, columns)], 0, rows, rows, columns);
  }

  /**
   * Returns {@code rows * columns}, and throws if either is negative or the product exceeds the
   * maximum array length.
   */
  public static int entries(int rows, int columns) {
    if (rows < 0 || columns < 0 || (long) rows * columns > MAX_ENTRIES) {
      throw new IllegalArgumentException(
          "Invalid matrix size "
              + rows
              + " by "
              + columns
              + ": expected non-negative dimensions and at most "
              + MAX_ENTRIES
              + " entries");
    }
    return rows * columns;
  }

  /**
   * Returns a matrix that owns this storage, and passes it to {@code releaseAction} when first
   * closed.
   */
  public HostMatrix releasingTo(Consumer<double[]> releaseAction) {
    HostMatrix owning = new HostMatrix(data, offset, stride, rows, columns);
    owning.releaseAction = releaseAction;
    return owning;
  }

  /** Casts {@code matrix} to a host matrix, and throws if it belongs to another device type. */
  public static HostMatrix of(Matrix matrix) {
    if (matrix instanceof HostMatrix host) {
      return host;
    }
    throw new IllegalArgumentException("The matrix belongs to another device");
  }

  /** Returns the backing array, without copying. */
  public double[] data() {
    return data;
  }

  /** Returns the leading dimension: the index distance between consecutive columns. */
  public int stride() {
    return stride;
  }

  /** Returns the index of an entry in the backing array. */
  public int index(int row, int column) {
    return offset + row + column * stride;
  }

  /** Returns one entry. */
  public double get(int row, int column) {
    return data[index(row, column)];
  }

  /** Sets one entry. */
  public void set(int row, int column, double value) {
    data[index(row, column)] = value;
  }

  /** Sets every entry. */
  public void fill(double value) {
    if (isGapless()) {
      Arrays.fill(data, offset, offset + rows * columns, value);
      return;
    }
    for (int j = 0; j < columns; j++) {
      Arrays.fill(data, index(0, j), index(rows, j), value);
    }
  }

  /** Returns whether the entries are contiguous in the backing array. */
  public boolean isGapless() {
    return stride == rows || columns <= 1;
  }

  /** Copies every entry to a matrix of the same size. */
  public void copyTo(HostMatrix target) {
    DimensionChecks.require(target, rows, columns);
    if (isGapless() && target.isGapless()) {
      System.arraycopy(data, offset, target.data, target.offset, rows * columns);
      return;
    }
    for (int j = 0; j < columns && rows > 0; j++) {
      if (rows == 1) {
        target.set(0, j, get(0, j));
      } else {
        System.arraycopy(data, index(0, j), target.data, target.index(0, j), rows);
      }
    }
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public int columns() {
    return columns;
  }

  @Override
  public HostMatrix view(int row, int column, int rows, int columns) {
    Objects.checkFromIndexSize(row, rows, this.rows);
    Objects.checkFromIndexSize(column, columns, this.columns);
    return new HostMatrix(
        data, rows == 0 || columns == 0 ? 0 : index(row, column), stride, rows, columns);
  }

  @Override
  public HostMatrix diagonal() {
    DimensionChecks.requireSquare(this, rows);
    return new HostMatrix(data, offset, stride + 1, 1, columns);
  }

  @Override
  public void upload(double[] values) {
    if (values.length != rows * columns) {
      throw new IllegalArgumentException(
          values.length + " values for a " + rows + " by " + columns + " matrix");
    }
    new HostMatrix(values, 0, rows, rows, columns).copyTo(this);
  }

  @Override
  public double[] download() {
    HostMatrix dense = zeros(rows, columns);
    copyTo(dense);
    return dense.data;
  }

  @Override
  public void close() {
    if (releaseAction != null) {
      releaseAction.accept(data);
      releaseAction = null;
    }
  }
}
