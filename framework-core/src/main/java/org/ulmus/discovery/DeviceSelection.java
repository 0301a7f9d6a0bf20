package org.ulmus.discovery;

import java.util.Locale;
import org.ulmus.input.InputException;

/**
 * The requested compute device and thread count.
 *
 * @param device {@code auto}, {@code cpu}, or a backend name, optionally followed by {@code :N} for
 *     the GPU with ordinal N
 * @param threads the maximum CPU thread count, or 0 for all processors
 */
public record DeviceSelection(String device, int threads) {
  /** Automatic backend selection for each workload, with all processors. */
  public static final DeviceSelection AUTO = new DeviceSelection("auto", 0);

  /** Checks the number of threads. */
  public DeviceSelection {
    device = device.strip().toLowerCase(Locale.ROOT);
    if (threads < 0) {
      throw new InputException("threads is " + threads + ", but must be at least 1.")
          .withKey("threads");
    }
  }
}
