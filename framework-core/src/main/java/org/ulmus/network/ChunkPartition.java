package org.ulmus.network;

import org.ulmus.compute.Cancellation;

/**
 * Splits items into equal, cache-sized chunks and assigns them round-robin to concurrent tasks.
 * Each task accumulates its own sums, so the result does not depend on scheduling.
 */
public final class ChunkPartition {
  /** An action on one chunk. */
  @FunctionalInterface
  public interface ChunkAction {
    /** Processes {@code count} items from index {@code first}. Only the last chunk may be short. */
    void accept(int first, int count);
  }

  private final int taskCount;
  private final int itemCount;
  private final int chunkCount;

  /** Creates chunks of about {@code maxChunkSize} items or fewer, equally many for each task. */
  public ChunkPartition(int taskCount, int itemCount, int maxChunkSize) {
    this.taskCount = taskCount;
    this.itemCount = itemCount;
    int minChunkCount = Math.ceilDiv(itemCount, maxChunkSize);
    chunkCount =
        minChunkCount <= 1 ? minChunkCount : Math.ceilDiv(minChunkCount, taskCount) * taskCount;
  }

  /** Returns the number of tasks that have a chunk. */
  public int getActiveTaskCount() {
    return Math.min(taskCount, chunkCount);
  }

  /** Returns the size of a chunk. */
  public int getChunkSize() {
    int unalignedSize = Math.ceilDiv(itemCount, chunkCount);
    // Round up to a multiple of 8, so that the blocks of a stacked matrix start on cache lines.
    return chunkCount == 1 ? unalignedSize : Math.ceilDiv(unalignedSize, 8) * 8;
  }

  /** Applies {@code action} to each chunk of the task {@code taskIndex}, in order. */
  public void forEachChunk(int taskIndex, ChunkAction action) {
    for (long first = (long) taskIndex * getChunkSize();
        first < itemCount;
        first += (long) taskCount * getChunkSize()) {
      Cancellation.check();
      action.accept((int) first, (int) Math.min(getChunkSize(), itemCount - first));
    }
  }
}
