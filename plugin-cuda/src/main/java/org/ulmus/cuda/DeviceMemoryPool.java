package org.ulmus.cuda;

import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemGetInfo;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUresult;

/**
 * A pool of device memory. Released blocks are cached, because cuMemFree synchronizes the device.
 * Use only within {@link CudaContext#call}.
 */
final class DeviceMemoryPool {
  /** One device allocation. */
  static final class Block extends CUdeviceptr {
    private final long bytes;

    private Block(long bytes) {
      this.bytes = bytes;
    }

    long getAddress() {
      return getNativePointer();
    }
  }

  private final Map<Long, Deque<Block>> cachedBlocks = new HashMap<>();
  private final Set<Block> activeBlocks = new HashSet<>();
  private long cachedBytes;

  /** Returns an uninitialized block for at least {@code entryCount} doubles. */
  Block acquireBlock(long entryCount) {
    // Round up to one of 8 size classes per power of two, so that similar sizes reuse blocks.
    long requestedBytes = Math.max(1, entryCount) * Double.BYTES;
    long granularity = Math.max(512, Long.highestOneBit(requestedBytes) / 8);
    long bytes = (requestedBytes + granularity - 1) / granularity * granularity;
    Block block = cachedBlocks.computeIfAbsent(bytes, _ -> new ArrayDeque<>()).poll();
    if (block == null) {
      block = allocateBlock(bytes);
    } else {
      cachedBytes -= bytes;
    }
    activeBlocks.add(block);
    return block;
  }

  private Block allocateBlock(long bytes) {
    // Cached blocks must not exhaust the memory for NVIDIA's libraries or other processes.
    if (cachedBytes > 0 && cachedBytes + bytes > queryFreeBytes()) {
      freeCachedBlocks();
    }
    Block block = new Block(bytes);
    int code = cuMemAlloc(block, bytes);
    if (code == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
      throw CudaContext.createOutOfMemoryFailure(
          String.format(
              Locale.ROOT,
              ": %.1f MB more were needed, with %.1f MB free",
              bytes / 1e6,
              queryFreeBytes() / 1e6));
    }
    CudaContext.checkStatus(code);
    return block;
  }

  void releaseBlock(Block block) {
    if (activeBlocks.remove(block)) {
      cachedBlocks.computeIfAbsent(block.bytes, _ -> new ArrayDeque<>()).push(block);
      cachedBytes += block.bytes;
    }
  }

  /** Returns the free and cached memory, in doubles. */
  long getAvailableEntryCount() {
    return (queryFreeBytes() + cachedBytes) / Double.BYTES;
  }

  int getActiveBlockCount() {
    return activeBlocks.size();
  }

  private static long queryFreeBytes() {
    long[] free = {0};
    CudaContext.checkStatus(cuMemGetInfo(free, new long[1]));
    return free[0];
  }

  private void freeCachedBlocks() {
    for (Deque<Block> blocks : cachedBlocks.values()) {
      while (!blocks.isEmpty()) {
        cachedBytes -= blocks.getFirst().bytes;
        CudaContext.checkStatus(cuMemFree(blocks.pop()));
      }
    }
  }

  /** Frees all blocks, including those in use. */
  void freeAll() {
    List.copyOf(activeBlocks).forEach(this::releaseBlock);
    freeCachedBlocks();
  }
}
