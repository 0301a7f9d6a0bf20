package org.ulmus.simd;

import org.ulmus.compute.HostMatrix;

/** Consecutive entries of an array. It is mutable, so that hot loops need not allocate. */
final class Strip {
  double[] data;
  int offset;

  Strip(double[] data, int offset) {
    this.data = data;
    this.offset = offset;
  }

  static Strip of(HostMatrix matrix, int column) {
    return new Strip(matrix.data(), matrix.index(0, column));
  }

  /** Returns the strip that starts at {@code startIndex} of this one. */
  Strip slice(int startIndex) {
    return new Strip(data, offset + startIndex);
  }

  void moveTo(HostMatrix matrix, int row, int column) {
    data = matrix.data();
    offset = matrix.index(row, column);
  }
}
