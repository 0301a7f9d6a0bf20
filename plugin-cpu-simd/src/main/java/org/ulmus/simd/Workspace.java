package org.ulmus.simd;

import org.ulmus.compute.HostMatrix;

/** Scratch arrays that one thread uses at a time, so that they stay in its cache. */
@SuppressWarnings("EnumOrdinal") // indexing by ordinal on the hot path
final class Workspace {
  /** Identifies a buffer. Matrices that are live at the same time use different buffers. */
  enum Buffer {
    PACKED,
    PACKED_TRANSPOSE,
    PACKED_T_FACTOR,
    T_FACTOR,
    BLOCK,
    PRODUCT,
    SECOND_PRODUCT,
    EDGE,
    EDGE_COLUMNS,
    STRIPS
  }

  /**
   * Index of the first array entry that starts a cache line with -XX:ObjectAlignmentInBytes=64.
   * Aligned vector loads and stores are twice as fast. Without the flag, the offset has no effect.
   */
  static final int ALIGNED_OFFSET = 6;

  private final double[][] arrays = new double[Buffer.values().length][0];

  /** Returns a contiguous matrix with undefined entries, stored in {@code buffer}. */
  HostMatrix getMatrix(Buffer buffer, int rowCount, int columnCount) {
    int length = ALIGNED_OFFSET + HostMatrix.entries(rowCount, columnCount);
    if (arrays[buffer.ordinal()].length < length) {
      arrays[buffer.ordinal()] = new double[length];
    }
    return new HostMatrix(
        arrays[buffer.ordinal()], ALIGNED_OFFSET, rowCount, rowCount, columnCount);
  }
}
