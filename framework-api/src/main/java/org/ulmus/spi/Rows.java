package org.ulmus.spi;

import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;

/**
 * A least-squares system [A | Y], streamed in tiles so that it is never stored in full. Row weights
 * are already applied. Every iteration yields the same rows.
 */
public interface Rows {
  /** Returns the number of columns of A. */
  int features();

  /** Returns the number of columns of Y. */
  int targets();

  /** Returns the number of rows. */
  long count();

  /**
   * Passes every tile to the consumer, which may overwrite it but must not retain it.
   *
   * @throws CancellationException if the thread is interrupted
   */
  void forEachTile(Device device, Consumer<Matrix> consumer);

  /** Returns the rows [L | 0] of the user's penalty on the weights, if there is one. */
  default Optional<Rows> penalty() {
    return Optional.empty();
  }
}
