package org.ulmus.compute;

/** The matrix dimension checks shared by all {@link Device} implementations. */
public final class DimensionChecks {
  private DimensionChecks() {}

  /** Throws unless the matrix has this size. */
  public static void require(Matrix matrix, int rows, int columns) {
    if (matrix.rows() != rows || matrix.columns() != columns) {
      throw new IllegalArgumentException(
          "Expected a "
              + rows
              + " by "
              + columns
              + " matrix, not "
              + matrix.rows()
              + " by "
              + matrix.columns());
    }
  }

  /** Throws unless the matrix is square, of this order. */
  public static void requireSquare(Matrix matrix, int order) {
    require(matrix, order, order);
  }

  /** Throws unless op(A) op(B) exists and has the size of C. */
  public static void requireProduct(Matrix a, Transpose opA, Matrix b, Transpose opB, Matrix c) {
    if (opA.columns(a) != opB.rows(b)) {
      throw new IllegalArgumentException(
          "Cannot multiply " + opA.columns(a) + " columns by " + opB.rows(b) + " rows");
    }
    require(c, opA.rows(a), opB.columns(b));
  }
}
