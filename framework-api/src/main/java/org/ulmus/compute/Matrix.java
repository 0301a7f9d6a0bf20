package org.ulmus.compute;

/** A dense float64 matrix that resides on the {@link Device} that allocated it. */
public interface Matrix extends AutoCloseable {
  /** Returns the number of rows. */
  int rows();

  /** Returns the number of columns. */
  int columns();

  /** Returns a block that shares this matrix's storage. A view need not be closed. */
  Matrix view(int row, int column, int rows, int columns);

  /** Returns a view of {@code count} complete rows, starting at row {@code first}. */
  default Matrix rowRange(int first, int count) {
    return view(first, 0, count, columns());
  }

  /** Returns a view of {@code count} complete columns, starting at column {@code first}. */
  default Matrix columnRange(int first, int count) {
    return view(0, first, rows(), count);
  }

  /** Returns a view of one column. */
  default Matrix column(int index) {
    return columnRange(index, 1);
  }

  /** Returns a view of a square matrix's diagonal, as one row. */
  Matrix diagonal();

  /** Overwrites every entry from host values, given in column-major order. */
  void upload(double[] values);

  /** Overwrites every entry from host values, given as an array for each row. */
  default void uploadRows(double[][] values) {
    int rows = rows();
    double[] flat = new double[rows * columns()];
    for (int j = 0; j < columns(); j++) {
      for (int i = 0; i < rows; i++) {
        flat[i + j * rows] = values[i][j];
      }
    }
    upload(flat);
  }

  /** Returns every entry, in column-major order. */
  double[] download();

  /** Returns every entry, as an array for each row. */
  default double[][] downloadRows() {
    double[] flat = download();
    int rows = rows();
    double[][] values = new double[rows][];
    for (int i = 0; i < rows; i++) {
      values[i] = new double[columns()];
      for (int j = 0; j < values[i].length; j++) {
        values[i][j] = flat[i + j * rows];
      }
    }
    return values;
  }

  /** Frees the storage of an allocated matrix; has no effect on a view. */
  @Override
  void close();
}
