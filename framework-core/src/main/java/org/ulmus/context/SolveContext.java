package org.ulmus.context;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.ulmus.compute.Device;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.discovery.SelectedDevice;
import org.ulmus.discovery.registry.Devices;
import org.ulmus.fit.FitSettings;
import org.ulmus.forms.FormSystem;
import org.ulmus.input.InputException;
import org.ulmus.space.KernelCache;

/** The shared state of one solve: the system, the settings, the random generator and the device. */
public final class SolveContext {
  public final FormSystem system;
  public final ResolvedSettings settings;
  public final RandomGenerator random;

  private final Devices devices;
  private final DeviceSelection deviceSelection;
  private final Map<Device, KernelCache> kernelsByDevice = new HashMap<>();
  private SelectedDevice selectedDevice;
  private double maxOperationCount;

  public SolveContext(
      FormSystem system, ResolvedSettings settings, FitSettings fitSettings, Devices devices) {
    this.system = system;
    this.settings = settings;
    this.devices = devices;
    random = new SplittableRandom(fitSettings.seed());
    deviceSelection = fitSettings.placement();
    system.constraints.forEach(settings::requireSmoothEnough);
    settings.notes.addAll(system.createWarnings());
    selectedDevice = devices.selectDevice(deviceSelection, 0);
  }

  /** Returns the kernels of the device for the largest workload so far, including this one. */
  public KernelCache selectKernels(double operationCount) {
    if (operationCount > maxOperationCount) {
      maxOperationCount = operationCount;
      selectedDevice = devices.selectDevice(deviceSelection, operationCount);
    }
    return kernelsByDevice.computeIfAbsent(selectedDevice.device(), KernelCache::new);
  }

  /** Returns the most recently selected device. */
  public SelectedDevice getSelectedDevice() {
    return selectedDevice;
  }

  /** Creates the exception for a non-finite result when all coefficients and sources are finite. */
  public InputException createNonFiniteException() {
    return new InputException(
        "The fit produced values that are not finite, with features '"
            + settings.featureMap.name()
            + "', activation '"
            + settings.activation.name()
            + "', solver '"
            + settings.solver.name()
            + "' and backend '"
            + selectedDevice.backend()
            + "'. Check that the activation is defined for every z, and choose units that keep"
            + " values between 1e-100 and 1e100.");
  }
}
