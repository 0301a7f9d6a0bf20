package org.ulmus.simd;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Reuses the arrays of closed matrices. A newly allocated array causes cache misses, and a large
 * one also causes page faults.
 */
final class StoragePool {
  private static final int MIN_POOLED_LENGTH = 1 << 11;

  /**
   * Number of arrays retained regardless of size. More are retained while their total length is at
   * most {@link #MAX_RETAINED_ENTRIES}.
   */
  private static final int MIN_RETAINED_COUNT = 8;

  private static final int MAX_RETAINED_COUNT = 96;
  private static final int MAX_RETAINED_ENTRIES = 1 << 22;

  /** Soft references, so that the pool cannot exhaust the heap. */
  private final Deque<SoftReference<double[]>> freeArrays = new ArrayDeque<>();

  private final WorkerPool workers;

  StoragePool(WorkerPool workers) {
    this.workers = workers;
  }

  /** Returns an array whose first {@code length} entries are zero. */
  double[] acquireArray(int length) {
    double[] reused = length < MIN_POOLED_LENGTH ? null : removeMatchingArray(length);
    if (reused == null) {
      // Allocate 2% extra, so that the array can be reused for a slightly larger matrix.
      return new double
          [length < MIN_POOLED_LENGTH
              ? length
              : (int) Math.min(Integer.MAX_VALUE - 16, length * 1.02)];
    }
    RangePartition blocks =
        RangePartition.splitEvenly(
            length, workers.chooseThreadCount(WorkerPool.COPY_COST * length), 1);
    workers.runTasks(
        blocks.getBlockCount(),
        WorkerPool.COPY_COST * length,
        (i, _) ->
            Arrays.fill(reused, blocks.getStart(i), blocks.getStart(i) + blocks.getSize(i), 0));
    return reused;
  }

  private synchronized double @Nullable [] removeMatchingArray(int length) {
    for (Iterator<SoftReference<double[]>> iterator = freeArrays.iterator(); iterator.hasNext(); ) {
      double[] array = iterator.next().get();
      if (array != null
          && array.length >= length
          && array.length / (length < MAX_RETAINED_ENTRIES / 2 ? 2 : 1.2) < length) {
        iterator.remove();
        return array;
      }
    }
    return null;
  }

  synchronized void releaseArray(double[] array) {
    if (array.length >= MIN_POOLED_LENGTH) {
      freeArrays.addFirst(new SoftReference<>(array));
      long entryCount = 0;
      int arrayCount = 0;
      for (Iterator<SoftReference<double[]>> iterator = freeArrays.iterator();
          iterator.hasNext(); ) {
        double[] pooled = iterator.next().get();
        entryCount += pooled == null ? 0 : pooled.length;
        if (pooled == null
            || (++arrayCount > MIN_RETAINED_COUNT && entryCount > MAX_RETAINED_ENTRIES)
            || arrayCount > MAX_RETAINED_COUNT) {
          iterator.remove();
        }
      }
    }
  }

  synchronized void clear() {
    freeArrays.clear();
  }
}
