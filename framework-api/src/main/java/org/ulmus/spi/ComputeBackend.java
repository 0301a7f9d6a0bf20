package org.ulmus.spi;

import org.ulmus.compute.Device;
import org.ulmus.input.Options;

/**
 * A provider of compute devices. The provider class must load on every platform, so it must not
 * reference types of an optional module or native library; only the device that {@link #open}
 * returns may.
 */
public interface ComputeBackend extends Component {
  /** Returns the priority: {@code device: auto} selects the available backend with the highest. */
  int priority();

  /** Returns whether the backend can run on this machine. It must be cheap, and must not throw. */
  Availability probe();

  /**
   * Opens a device, which the caller closes. {@code options} may contain {@code threads}, and
   * {@code ordinal} for the N of {@code device: NAME:N}.
   */
  Device open(Options options);

  /** Returns whether it computes on the CPU, and so may serve {@code device: cpu}. */
  default boolean runsOnCpu() {
    return true;
  }

  /**
   * Returns the floating-point operation count below which {@code auto} skips this backend without
   * probing it.
   */
  default double smallestWorthwhileJob() {
    return 0;
  }
}
