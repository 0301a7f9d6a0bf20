package org.ulmus.compute;

import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/**
 * A limit on the wall-clock time of a computation, which {@link Cancellation#check} enforces.
 * Immutable.
 */
public final class Deadline {
  private static final Deadline NONE = new Deadline(Double.POSITIVE_INFINITY);
  private static final ScopedValue<Deadline> CURRENT = ScopedValue.newInstance();

  private final long startNanos = System.nanoTime();
  private final double maxSeconds;

  /** Unwinds the stack to {@link #tryRun}. */
  private static final class ExpiredException extends CancellationException {
    private static final long serialVersionUID = 1L;

    ExpiredException() {
      super("The deadline has expired.");
    }
  }

  private Deadline(double maxSeconds) {
    this.maxSeconds = maxSeconds;
  }

  /** Returns a deadline this many seconds from now. Infinity means none. */
  public static Deadline after(double maxSeconds) {
    return new Deadline(maxSeconds);
  }

  /**
   * Returns the deadline of this thread's computation, so that it can be passed to worker threads.
   */
  public static Deadline getCurrent() {
    return CURRENT.orElse(NONE);
  }

  /** Returns the limit that this deadline was created with. */
  public double getMaxSeconds() {
    return maxSeconds;
  }

  /** Returns the seconds that are left, which are negative after expiry. */
  public double getRemainingSeconds() {
    return maxSeconds - (System.nanoTime() - startNanos) * 1e-9;
  }

  /**
   * Runs a computation on this thread. Returns empty if a cancellation check in it comes after the
   * deadline.
   */
  public <T> Optional<T> tryRun(Supplier<T> computation) {
    try {
      return Optional.of(ScopedValue.where(CURRENT, this).call(computation::get));
    } catch (ExpiredException _) {
      return Optional.empty();
    }
  }

  /**
   * Throws a {@link CancellationException}, which {@link #tryRun} catches, if the deadline has
   * expired.
   */
  public void check() {
    if (getRemainingSeconds() < 0) {
      throw new ExpiredException();
    }
  }
}
