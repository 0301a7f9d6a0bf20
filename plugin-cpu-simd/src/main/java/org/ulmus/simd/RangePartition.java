package org.ulmus.simd;

/** The range [0, {@code length}) in blocks of {@code blockSize}; the last may be shorter. */
record RangePartition(int length, int blockSize) {
  /**
   * Creates at most {@code maxBlockCount} nearly equal blocks, with a block size that is a multiple
   * of {@code alignment}.
   */
  static RangePartition splitEvenly(int length, int maxBlockCount, int alignment) {
    return new RangePartition(
        length,
        Math.max(alignment, roundUp(divideUp(length, Math.max(1, maxBlockCount)), alignment)));
  }

  /**
   * Creates blocks of at most {@code maxBlockSize}, distributed evenly over {@code threadCount}
   * threads.
   */
  static RangePartition splitForThreads(
      int length, int maxBlockSize, int threadCount, int alignment) {
    return splitEvenly(length, roundUp(divideUp(length, maxBlockSize), threadCount), alignment);
  }

  static int divideUp(int length, int size) {
    return (int) (((long) length + size - 1) / size);
  }

  static int roundUp(int length, int alignment) {
    return divideUp(length, alignment) * alignment;
  }

  int getBlockCount() {
    return divideUp(length, blockSize);
  }

  int getStart(int blockIndex) {
    return blockIndex * blockSize;
  }

  int getSize(int blockIndex) {
    return Math.min(blockSize, length - getStart(blockIndex));
  }
}
