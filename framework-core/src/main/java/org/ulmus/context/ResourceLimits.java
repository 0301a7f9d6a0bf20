package org.ulmus.context;

import java.util.Locale;
import java.util.Optional;
import org.ulmus.compute.Deadline;
import org.ulmus.input.InputException;
import org.ulmus.input.Options;
import org.ulmus.mesh.Mesh;
import org.ulmus.model.TerminationReason;
import org.ulmus.solvers.sparse.EliminationTree;

/** The time, memory and feature limits of an adaptive solve. */
public final class ResourceLimits {
  /** Up to this operation count, an iteration is cheap enough for exploratory solves. */
  public static final double CHEAP_OPERATION_COUNT = 5e9;

  private static final double DEFAULT_MAX_SECONDS = 120;
  private static final double DEFAULT_MAX_MEGABYTES = 4096;

  /** The fraction of the heap that the factorization may use. */
  private static final double HEAP_FRACTION = 0.6;

  /** The default column limit of a patch, above which the cost outweighs the error reduction. */
  private static final int DEFAULT_MAX_PATCH_COLUMNS = 6500;

  /** A factorization that stores Q needs this multiple of the memory. */
  private static final double REUSABLE_MEMORY_FACTOR = 4;

  /** The assumed floating-point operations per second, for a small machine. */
  private static final double ASSUMED_FLOPS = 1e11;

  /** The operations that take as long as the assembly of the smallest time step. */
  private static final double STEP_OVERHEAD_OPERATION_COUNT = 5e5;

  public final int maxFeatureCount;

  private final int maxPatchFeatureCount;
  private final Deadline deadline = Deadline.getCurrent();
  private final double maxMegabytes;
  private long lastStartNanos = System.nanoTime();
  private double lastOperationCount;

  public ResourceLimits(Options options, int unknownCount) {
    maxFeatureCount =
        Math.max(2, options.count("max_hidden_dim", Integer.MAX_VALUE, Integer.MAX_VALUE));
    maxPatchFeatureCount =
        (options.has("max_hidden_dim") ? ResolvedSettings.MAX_COLUMNS : DEFAULT_MAX_PATCH_COLUMNS)
            / unknownCount;

    maxMegabytes =
        Math.min(
            options.positive("max_megabytes", DEFAULT_MAX_MEGABYTES),
            HEAP_FRACTION * Runtime.getRuntime().maxMemory() / 1e6);
  }

  /**
   * Starts the clock of {@code max_seconds}. A fit whose size the user fixed has no default limit.
   */
  public static Deadline createDeadline(Options options, boolean adaptive) {
    return Deadline.after(
        options.positive("max_seconds", adaptive ? DEFAULT_MAX_SECONDS : Double.POSITIVE_INFINITY));
  }

  /** Throws if the first iteration, which is exempt from the other limits, exceeds the heap. */
  public static void requireHeap(EliminationTree eliminationTree) {
    long heapBytes = Runtime.getRuntime().maxMemory();
    if (eliminationTree.estimatePeakBytes() > heapBytes) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "The smallest fit of this problem needs about %.0f MB, and Java may use %.0f MB."
                  + " Raise -Xmx, or solve for fewer unknowns.",
              eliminationTree.estimatePeakBytes() / 1e6,
              heapBytes / 1e6));
    }
  }

  /** Returns the limit that the next iteration would exceed, if any, and records its start time. */
  public Optional<TerminationReason> checkIterationLimits(
      Mesh mesh, EliminationTree eliminationTree) {
    long now = System.nanoTime();
    // A small iteration is mostly overhead, so its duration is not extrapolated.
    double expectedSeconds =
        (now - lastStartNanos)
            * 1e-9
            * (lastOperationCount < CHEAP_OPERATION_COUNT
                ? 1
                : eliminationTree.estimateOperationCount() / lastOperationCount);
    lastStartNanos = now;
    lastOperationCount = eliminationTree.estimateOperationCount();
    return findExceededLimit(mesh, eliminationTree.estimatePeakBytes(), expectedSeconds);
  }

  /** Returns the limit that the next time step would exceed, given the bytes of earlier steps. */
  public Optional<TerminationReason> checkStepLimits(
      Mesh mesh, EliminationTree eliminationTree, double retainedBytes) {
    return findExceededLimit(
        mesh,
        retainedBytes + REUSABLE_MEMORY_FACTOR * eliminationTree.estimatePeakBytes(),
        eliminationTree.estimateOperationCount() / ASSUMED_FLOPS);
  }

  private Optional<TerminationReason> findExceededLimit(
      Mesh mesh, double bytes, double expectedSeconds) {
    if (mesh.getFeatureCount() > maxFeatureCount) {
      return Optional.of(
          new TerminationReason.FeatureLimit(mesh.getFeatureCount(), maxFeatureCount));
    }
    int patchFeatureCount =
        mesh.patches.stream()
            .mapToInt(patch -> patch.basisOrder().getFeatureCount())
            .max()
            .orElse(0);
    if (patchFeatureCount > maxPatchFeatureCount) {
      return Optional.of(
          new TerminationReason.FeatureLimit(patchFeatureCount, maxPatchFeatureCount));
    }
    if (bytes > maxMegabytes * 1e6) {
      return Optional.of(new TerminationReason.MemoryLimit(bytes / 1e6, maxMegabytes));
    }
    return expectedSeconds > deadline.getRemainingSeconds()
        ? Optional.of(new TerminationReason.Timeout(deadline.getMaxSeconds()))
        : Optional.empty();
  }

  /** Returns whether the limits allow {@code patchCount} initial patches, at about 1 MB each. */
  public boolean allowsPatchCount(int patchCount) {
    return patchCount < maxMegabytes;
  }

  /**
   * Returns the cost of an attempt at a time step, to compare with {@link #CHEAP_OPERATION_COUNT}.
   */
  public static double estimateStepOperationCount(EliminationTree eliminationTree) {
    return STEP_OVERHEAD_OPERATION_COUNT + eliminationTree.estimateOperationCount();
  }
}
