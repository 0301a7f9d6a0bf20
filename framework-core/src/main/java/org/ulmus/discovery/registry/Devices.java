package org.ulmus.discovery.registry;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.ulmus.compute.Device;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.discovery.SelectedDevice;
import org.ulmus.input.InputException;
import org.ulmus.input.Options;
import org.ulmus.spi.Availability;
import org.ulmus.spi.ComputeBackend;

/** Selects backends, and caches the open devices until it is closed. Thread-safe. */
public final class Devices implements AutoCloseable {

  private final Components components;
  private final Map<String, Availability> availabilityCache = new HashMap<>();
  private final Map<String, Device> openDevices = new HashMap<>();
  private boolean closed;

  /** Creates an empty cache for the backends in {@code components}. */
  public Devices(Components components) {
    this.components = components;
  }

  /**
   * Returns the device for a workload of about {@code flopCount} floating-point operations. A
   * backend that is selected by name has no fallback.
   */
  public synchronized SelectedDevice selectDevice(DeviceSelection selection, double flopCount) {
    if (closed) {
      throw new IllegalStateException("Ulmus has been closed");
    }
    String[] parts = selection.device().split(":", 2);
    ComputeBackend backend =
        switch (selection.device()) {
          case "auto" ->
              findPreferredBackend(candidate -> flopCount >= candidate.smallestWorthwhileJob());
          case "cpu" -> findPreferredBackend(ComputeBackend::runsOnCpu);
          default -> components.require(ComputeBackend.class, parts[0]);
        };
    if (getAvailability(backend) instanceof Availability.Unavailable unavailable) {
      throw new InputException(
              "The backend '"
                  + backend.name()
                  + "' cannot run here. "
                  + unavailable.reason()
                  + " "
                  + unavailable.remedy())
          .withKey("device");
    }
    if (parts.length == 2 && (backend.runsOnCpu() || !parts[1].matches("\\d{1,4}"))) {
      throw new InputException(
              "device is '"
                  + selection.device()
                  + "', but only a GPU backend accepts a suffix, which must be a zero-based device"
                  + " ordinal, as in cuda:0.")
          .withKey("device");
    }
    Options options =
        parts.length == 2
            ? createThreadOptions(selection).with("ordinal", parts[1])
            : createThreadOptions(selection);
    Device device =
        openDevices.computeIfAbsent(backend.name() + options, _ -> backend.open(options));
    return new SelectedDevice(backend.name(), device, getPerformanceHint(backend, selection));
  }

  /** Returns a factory of new CPU devices, which remains valid after this is closed. */
  public synchronized Supplier<Device> createCpuDeviceFactory(DeviceSelection selection) {
    boolean isNamedCpuBackend =
        components.getNames(ComputeBackend.class).contains(selection.device())
            && components.require(ComputeBackend.class, selection.device()).runsOnCpu();
    ComputeBackend backend =
        isNamedCpuBackend
            ? components.require(ComputeBackend.class, selection.device())
            : findPreferredBackend(ComputeBackend::runsOnCpu);
    Options options = createThreadOptions(selection);
    return () -> backend.open(options);
  }

  private static Options createThreadOptions(DeviceSelection selection) {
    return selection.threads() == 0 ? Options.NONE : Options.of("threads", selection.threads());
  }

  private ComputeBackend findPreferredBackend(Predicate<ComputeBackend> filter) {
    return components.getUniquelyNamed(ComputeBackend.class).stream()
        .filter(filter)
        .sorted(Comparator.comparingInt(ComputeBackend::priority).reversed())
        .filter(backend -> getAvailability(backend) instanceof Availability.Ready)
        .findFirst()
        .orElseThrow(() ->
            new InputException(
                "No backend can run here. Register one, or enable discovery."
                    + formatBackendFailures()));
  }

  private String getPerformanceHint(ComputeBackend backend, DeviceSelection selection) {
    String hint =
        getAvailability(backend) instanceof Availability.Ready ready ? ready.remark() : "";
    return (selection.device().startsWith(backend.name()) ? hint : hint + formatBackendFailures())
        .strip();
  }

  private String formatBackendFailures() {
    return components.getFailures(ComputeBackend.class).stream()
        .map(status -> " The backend '" + status.name() + "' was skipped. " + status.cause())
        .distinct()
        .collect(Collectors.joining());
  }

  private Availability getAvailability(ComputeBackend backend) {
    return availabilityCache.computeIfAbsent(backend.name(), _ -> Components.probe(backend));
  }

  @Override
  public synchronized void close() {
    closed = true;
    openDevices.values().forEach(Device::close);
    openDevices.clear();
  }
}
