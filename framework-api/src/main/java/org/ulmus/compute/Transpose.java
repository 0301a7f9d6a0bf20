package org.ulmus.compute;

/** Whether a matrix operand is transposed: the op in op(A). */
public enum Transpose {
  NO,
  YES;

  /** Returns the row count of op({@code matrix}). */
  public int rows(Matrix matrix) {
    return this == NO ? matrix.rows() : matrix.columns();
  }

  /** Returns the column count of op({@code matrix}). */
  public int columns(Matrix matrix) {
    return this == NO ? matrix.columns() : matrix.rows();
  }
}
