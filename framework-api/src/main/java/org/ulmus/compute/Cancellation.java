package org.ulmus.compute;

import java.util.concurrent.CancellationException;

/**
 * Cooperative cancellation of long computations by thread interruption, or by a {@link Deadline}.
 */
public final class Cancellation {
  private Cancellation() {}

  /**
   * Throws a {@link CancellationException} if the thread is interrupted, or its deadline has
   * expired. The interrupt flag stays set.
   */
  public static void check() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("The computation was interrupted.");
    }
    Deadline.getCurrent().check();
  }
}
