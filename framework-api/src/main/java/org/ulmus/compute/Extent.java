package org.ulmus.compute;

/** The axes of a program's grid along which a value varies. */
public enum Extent {
  /** One value: a 1 by 1 matrix. */
  SCALAR,
  /** A value for each row: a matrix of one column. */
  PER_ROW,
  /** A value for each column: a matrix of one row. */
  PER_COLUMN,
  /** A value for each row and column. */
  ELEMENT;

  /** Returns whether the value differs from row to row. */
  public boolean variesByRow() {
    return this == PER_ROW || this == ELEMENT;
  }

  /** Returns whether the value differs from column to column. */
  public boolean variesByColumn() {
    return this == PER_COLUMN || this == ELEMENT;
  }

  /** Returns the extent of a value computed from operands with this extent and {@code other}. */
  public Extent union(Extent other) {
    if (this == other || other == SCALAR) {
      return this;
    }
    return this == SCALAR ? other : ELEMENT;
  }
}
