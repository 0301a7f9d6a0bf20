package org.ulmus.reference;

import org.ulmus.compute.Device;
import org.ulmus.input.Options;
import org.ulmus.spi.Availability;
import org.ulmus.spi.ComputeBackend;

/** The backend {@code reference}: always available, single-threaded, and slow. */
public final class ReferenceBackend implements ComputeBackend {
  @Override
  public String name() {
    return "reference";
  }

  @Override
  public int priority() {
    return 0;
  }

  @Override
  public Availability probe() {
    return new Availability.Ready("");
  }

  @Override
  public Device open(Options options) {
    return new ReferenceDevice();
  }
}
