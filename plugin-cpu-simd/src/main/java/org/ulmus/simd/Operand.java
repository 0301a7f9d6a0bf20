package org.ulmus.simd;

import org.ulmus.compute.HostMatrix;
import org.ulmus.compute.Transpose;

/** A matrix, or its transpose. */
record Operand(HostMatrix stored, Transpose op) {
  static Operand of(HostMatrix matrix) {
    return new Operand(matrix, Transpose.NO);
  }

  static Operand transposeOf(HostMatrix matrix) {
    return new Operand(matrix, Transpose.YES);
  }

  int rows() {
    return op.rows(stored);
  }

  int columns() {
    return op.columns(stored);
  }

  Operand transpose() {
    return new Operand(stored, op == Transpose.NO ? Transpose.YES : Transpose.NO);
  }

  /** Returns the distance in the storage from one row to the next. */
  int rowStride() {
    return op == Transpose.NO ? 1 : stored.stride();
  }

  /** Returns the distance in the storage from one column to the next. */
  int columnStride() {
    return op == Transpose.NO ? stored.stride() : 1;
  }

  int index(int row, int column) {
    return stored.index(0, 0) + row * rowStride() + column * columnStride();
  }

  Operand view(int row, int column, int rowCount, int columnCount) {
    return op == Transpose.NO
        ? of(stored.view(row, column, rowCount, columnCount))
        : transposeOf(stored.view(/* row= */ column, /* column= */ row, columnCount, rowCount));
  }

  void copyTo(HostMatrix target) {
    if (op == Transpose.NO) {
      stored.copyTo(target);
      return;
    }
    // Copy in chunks small enough that the target cache lines stay in L1 until they are full.
    int chunkSize = stored.columns() <= 4 ? stored.rows() : 64;
    for (int firstRow = 0; firstRow < stored.rows(); firstRow += chunkSize) {
      int entryCount = Math.min(chunkSize, stored.rows() - firstRow);
      int j = 0;
      for (; j + 4 <= stored.columns(); j += 4) {
        transposeFourColumns(
            stored.data(),
            stored.index(firstRow, j),
            stored.stride(),
            entryCount,
            target.data(),
            target.index(j, firstRow),
            target.stride());
      }
      for (; j < stored.columns(); j++) {
        for (int i = firstRow; i < firstRow + entryCount; i++) {
          target.set(j, i, stored.get(i, j));
        }
      }
    }
  }

  private static void transposeFourColumns(
      double[] source,
      int sourceOffset,
      int sourceStride,
      int entryCount,
      double[] target,
      int targetOffset,
      int targetStride) {
    for (int i = 0; i < entryCount; i++) {
      int targetIndex = targetOffset + i * targetStride;
      target[targetIndex] = source[sourceOffset + i];
      target[targetIndex + 1] = source[sourceOffset + sourceStride + i];
      target[targetIndex + 2] = source[sourceOffset + 2 * sourceStride + i];
      target[targetIndex + 3] = source[sourceOffset + 3 * sourceStride + i];
    }
  }
}
