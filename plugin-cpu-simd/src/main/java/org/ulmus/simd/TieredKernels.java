package org.ulmus.simd;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.ulmus.compute.HostMatrix;

/**
 * Dispatches each kernel to its scalar version until C2 has compiled its Vector API version.
 *
 * <p>Vector code is 400 times slower before C2 compiles it, and on large inputs compilation can be
 * delayed by seconds. Many small calls on a background thread trigger it in under a second.
 */
@SuppressWarnings("EnumOrdinal") // indexing by ordinal on the hot path
final class TieredKernels implements Kernels {
  /** The kernels, in decreasing order of their effect on the run time of a fit. */
  private enum KernelType {
    TILE(400),
    MULTIPLY_ADD(25),
    DOT(15),
    SIN(60),
    TANH(60),
    EXP(60),
    DIVIDE(30),
    MAX(30);

    /** Time per loop iteration that separates compiled code from uncompiled code. */
    final long thresholdNanos;

    KernelType(long thresholdNanos) {
      this.thresholdNanos = thresholdNanos;
    }
  }

  /**
   * Loop iterations per warm-up call. C2 optimizes for the profiled trip count, so it must not be
   * small.
   */
  private static final int WARM_UP_ITERATIONS = 32;

  private static final int CALLS_PER_BATCH = 24;

  /** Number of warm-up batches after which HotSpot has queued a kernel for C2. */
  private static final int BATCHES_UNTIL_QUEUED = 50;

  /** Warm-up timeout, which ends the warm-up on a JVM without C2. */
  private static final long WARM_UP_TIMEOUT_NANOS = 20_000_000_000L;

  private static final int ALL_KERNELS_MASK = (1 << KernelType.values().length) - 1;

  private final Kernels scalar = new ScalarKernels();
  private final AtomicInteger compiledMask = new AtomicInteger();

  /**
   * The kernels to compile. Every fit uses these three; the others are added on first use, because
   * compilation occupies a processor.
   */
  private volatile int requestedMask =
      getMask(KernelType.TILE) | getMask(KernelType.MULTIPLY_ADD) | getMask(KernelType.DOT);

  private volatile Kernels vector = scalar;
  private volatile boolean warmUpDisabled = !VectorApiLoader.isAvailable();

  boolean needsWarmUp() {
    return !warmUpDisabled && compiledMask.get() != ALL_KERNELS_MASK;
  }

  /** Warms up each vector kernel when it is requested, until the thread is interrupted. */
  void runWarmUp() {
    vector = VectorApiLoader.loadKernels();
    double[] scratch = new double[4096];
    try {
      while (needsWarmUp()) {
        warmUpKernel(awaitRequest(), scratch);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized KernelType awaitRequest() throws InterruptedException {
    int pendingMask;
    while ((pendingMask = requestedMask & ~compiledMask.get()) == 0) {
      wait();
    }
    return KernelType.values()[Integer.numberOfTrailingZeros(pendingMask)];
  }

  private synchronized void requestKernel(KernelType type) {
    requestedMask |= getMask(type);
    notifyAll();
  }

  private void warmUpKernel(KernelType type, double[] scratch) throws InterruptedException {
    long start = System.nanoTime();
    for (int batch = 0; !isCompiled(type) && !warmUpDisabled; batch++) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (timeWarmUpBatch(type, scratch)
          < type.thresholdNanos * WARM_UP_ITERATIONS * CALLS_PER_BATCH) {
        compiledMask.accumulateAndGet(getMask(type), (mask, added) -> mask | added);
      } else if (batch >= BATCHES_UNTIL_QUEUED) {
        // Sleep, so that the compiler thread can use the processor.
        LockSupport.parkNanos(1_000_000);
        warmUpDisabled = System.nanoTime() - start > WARM_UP_TIMEOUT_NANOS;
      }
    }
  }

  /**
   * Runs one warm-up batch and returns its duration in nanoseconds. The batch takes every branch,
   * because C2 deoptimizes on a branch that was not profiled.
   */
  private long timeWarmUpBatch(KernelType type, double[] scratch) {
    Arrays.fill(scratch, 0.5);
    scratch[8 * WARM_UP_ITERATIONS + 1] = Double.MAX_VALUE;
    Kernels kernels = vector;
    Strip out = new Strip(scratch, 3584);
    Strip first = new Strip(scratch, 0);
    Strip second = new Strip(scratch, 1024);
    HostMatrix a =
        new HostMatrix(
            scratch, 1024, TILE_ROWS * WARM_UP_ITERATIONS, TILE_ROWS * WARM_UP_ITERATIONS, 2);
    HostMatrix b =
        new HostMatrix(scratch, 1024, WARM_UP_ITERATIONS, WARM_UP_ITERATIONS, WARM_UP_ITERATIONS);
    HostMatrix c = new HostMatrix(scratch, 3072, 2 * TILE_ROWS, 2 * TILE_ROWS, 2 * TILE_COLUMNS);
    long start = System.nanoTime();
    for (int call = 0; call < CALLS_PER_BATCH; call++) {
      int n =
          call < 8
              ? call % 2 * 3 + call / 4 * 16
              : call == 8 ? 8 * WARM_UP_ITERATIONS + 8 : 8 * WARM_UP_ITERATIONS;
      switch (type) {
        case TILE -> {
          int columns = call == 2 ? 2 * TILE_COLUMNS : TILE_COLUMNS;
          Operand right = call % 3 == 0 ? Operand.transposeOf(b) : Operand.of(b);
          kernels.multiplyTiles(
              0,
              a,
              right.view(0, 0, call < 2 ? 1 + call : WARM_UP_ITERATIONS, columns),
              call % 4 < 2,
              c.view(0, 0, TILE_ROWS * (1 + call % 2), columns));
        }
        case MULTIPLY_ADD ->
            kernels.multiplyAdd(
                n,
                out,
                0.5,
                first,
                (call + call / 4) % 4 < 2 ? second : null,
                call / 2 % 2 == call % 2 ? second : null,
                1);
        case DOT -> scratch[out.offset] = kernels.dot(n, first, second);
        case SIN -> kernels.sin(n, out, first, call % 2 * 0.5);
        case TANH -> kernels.tanh(n, out, first);
        case EXP -> kernels.exp(n, out, first);
        case DIVIDE -> kernels.divide(n, out, first, second);
        case MAX -> kernels.max(n, out, first, second);
      }
    }
    return System.nanoTime() - start;
  }

  private static int getMask(KernelType type) {
    return 1 << type.ordinal();
  }

  private boolean isCompiled(KernelType type) {
    return (compiledMask.get() & getMask(type)) != 0;
  }

  private Kernels selectKernels(KernelType type) {
    if (isCompiled(type)) {
      return vector;
    }
    if ((requestedMask & getMask(type)) == 0) {
      requestKernel(type);
    }
    return scalar;
  }

  @Override
  public String describe() {
    return selectKernels(KernelType.TILE).describe()
        + (needsWarmUp() && !isCompiled(KernelType.TILE) ? " while the Vector API warms up" : "");
  }

  @Override
  public void multiplyTiles(
      double alpha, HostMatrix a, Operand b, boolean accumulate, HostMatrix c) {
    selectKernels(KernelType.TILE).multiplyTiles(alpha, a, b, accumulate, c);
  }

  @Override
  public double dot(int n, Strip a, Strip b) {
    return selectKernels(KernelType.DOT).dot(n, a, b);
  }

  @Override
  public void multiplyAdd(
      int n, Strip out, double scale, Strip a, @Nullable Strip b, @Nullable Strip c, double shift) {
    selectKernels(KernelType.MULTIPLY_ADD).multiplyAdd(n, out, scale, a, b, c, shift);
  }

  @Override
  public void divide(int n, Strip out, Strip a, Strip b) {
    selectKernels(KernelType.DIVIDE).divide(n, out, a, b);
  }

  @Override
  public void max(int n, Strip out, Strip a, Strip b) {
    selectKernels(KernelType.MAX).max(n, out, a, b);
  }

  @Override
  public void tanh(int n, Strip out, Strip a) {
    selectKernels(KernelType.TANH).tanh(n, out, a);
  }

  @Override
  public void exp(int n, Strip out, Strip a) {
    selectKernels(KernelType.EXP).exp(n, out, a);
  }

  @Override
  public void sin(int n, Strip out, Strip a, double phase) {
    selectKernels(KernelType.SIN).sin(n, out, a, phase);
  }
}
