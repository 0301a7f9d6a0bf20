package org.ulmus.cuda;

import org.ulmus.compute.Device;
import org.ulmus.compute.DeviceException;
import org.ulmus.input.Options;
import org.ulmus.spi.Availability;
import org.ulmus.spi.ComputeBackend;

/** The backend {@code cuda}: NVIDIA's libraries for linear algebra, and NVRTC for programs. */
public final class CudaBackend implements ComputeBackend {
  /**
   * Approximate operations of one CPU core in the second needed to initialize CUDA and compile the
   * kernels.
   */
  private static final double START_UP_OPERATIONS = 1e11;

  @Override
  public String name() {
    return "cuda";
  }

  @Override
  public int priority() {
    return 200;
  }

  @Override
  public boolean runsOnCpu() {
    return false;
  }

  @Override
  public double smallestWorthwhileJob() {
    return START_UP_OPERATIONS * Runtime.getRuntime().availableProcessors();
  }

  @Override
  public Availability probe() {
    return CudaAvailability.AVAILABILITY;
  }

  @Override
  public Device open(Options options) {
    if (probe() instanceof Availability.Unavailable unavailable) {
      throw new DeviceException(unavailable.reason() + " " + unavailable.remedy());
    }
    return CudaDevice.open((int) options.integer("ordinal", 0));
  }
}
