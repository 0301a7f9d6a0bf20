package org.ulmus.instrumentation;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Divides the wall-clock time of one solve among its phases, and counts its floating-point
 * operations.
 *
 * <p>Only the thread that called {@link #profile} is measured. It takes part in every parallel
 * loop, so its time is a sample of the workers' and sums to the total. On other threads the static
 * methods do nothing.
 */
public final class Profiler {
  private static final ScopedValue<Profiler> CURRENT = ScopedValue.newInstance();

  private final Map<Phase, Long> nanosByPhase = new EnumMap<>(Phase.class);
  private Phase phase = Phase.SETUP;
  private long lastSwitchNanos = System.nanoTime();
  private double operationCount;

  /** Restores the enclosing phase when closed. */
  public static final class Section implements AutoCloseable {
    private final @Nullable Profiler profiler;
    private final Phase enclosing;

    private Section(@Nullable Profiler profiler, Phase enclosing) {
      this.profiler = profiler;
      this.enclosing = enclosing;
    }

    @Override
    public void close() {
      if (profiler != null) {
        profiler.switchTo(enclosing);
      }
    }
  }

  private Profiler() {}

  /** Runs a solve, which is given its profiler. */
  public static <T> T profile(Function<Profiler, T> solve) {
    Profiler profiler = new Profiler();
    return ScopedValue.where(CURRENT, profiler).call(() -> solve.apply(profiler));
  }

  /** Attributes the time until the section is closed to a phase, unless estimation encloses it. */
  public static Section enter(Phase phase) {
    if (!CURRENT.isBound() || CURRENT.get().phase == Phase.ESTIMATION) {
      return new Section(null, phase);
    }
    Profiler profiler = CURRENT.get();
    Section section = new Section(profiler, profiler.phase);
    profiler.switchTo(phase);
    return section;
  }

  /** Adds the floating-point operations of one factorization. */
  public static void addOperations(double count) {
    if (CURRENT.isBound()) {
      CURRENT.get().operationCount += count;
    }
  }

  private void switchTo(Phase next) {
    long now = System.nanoTime();
    nanosByPhase.merge(phase, now - lastSwitchNanos, Long::sum);
    lastSwitchNanos = now;
    phase = next;
  }

  /** Returns the seconds so far, by the lower-case name of each phase. */
  public Map<String, Double> getTimings() {
    switchTo(phase);
    Map<String, Double> timings = new LinkedHashMap<>();
    for (Phase timed : Phase.values()) {
      timings.put(
          timed.name().toLowerCase(Locale.ROOT), nanosByPhase.getOrDefault(timed, 0L) * 1e-9);
    }
    return timings;
  }

  /** Returns the floating-point operations so far. */
  public double getOperationCount() {
    return operationCount;
  }
}
