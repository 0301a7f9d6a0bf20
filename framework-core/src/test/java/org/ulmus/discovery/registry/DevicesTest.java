package org.ulmus.discovery.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.ulmus.Ulmus;
import org.ulmus.compute.Device;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.discovery.PluginStatus;
import org.ulmus.features.builtin.Tanh;
import org.ulmus.input.Options;
import org.ulmus.reference.ReferenceBackend;
import org.ulmus.spi.Availability;
import org.ulmus.spi.ComputeBackend;

class DevicesTest {
  private record FakeGpuBackend(String name, Availability availability, List<String> calls)
      implements ComputeBackend {
    FakeGpuBackend(Availability availability) {
      this("gpu", availability, new ArrayList<>());
    }

    @Override
    public int priority() {
      return 1000;
    }

    @Override
    public Availability probe() {
      calls.add("probe");
      return availability;
    }

    @Override
    public Device open(Options options) {
      calls.add("open " + options);
      return new ReferenceBackend().open(options);
    }

    @Override
    public boolean runsOnCpu() {
      return false;
    }

    @Override
    public double smallestWorthwhileJob() {
      return 1e9;
    }
  }

  private static Devices createDevices(FakeGpuBackend gpu) {
    return new Devices(Components.none().with(new ReferenceBackend()).with(gpu));
  }

  @Test
  void autoSelectsByPriorityAndWorkloadSize() {
    FakeGpuBackend gpu = new FakeGpuBackend(new Availability.Ready(""));
    Devices devices = createDevices(gpu);
    assertThat(devices.selectDevice(DeviceSelection.AUTO, 1e6).backend()).isEqualTo("reference");
    assertThat(devices.selectDevice(new DeviceSelection("cpu", 0), 1e12).backend())
        .isEqualTo("reference");
    assertThat(gpu.calls()).isEmpty();
    assertThat(devices.selectDevice(DeviceSelection.AUTO, 1e12).backend()).isEqualTo("gpu");
    devices.selectDevice(DeviceSelection.AUTO, 1e12);
    devices.selectDevice(new DeviceSelection("gpu:1", 0), 1);
    assertThat(gpu.calls()).containsExactly("probe", "open {}", "open {ordinal=1}");
  }

  @Test
  void namedBackendHasNoFallback() {
    Devices devices =
        createDevices(
            new FakeGpuBackend(new Availability.Unavailable("No driver.", "Install one.")));
    assertThat(devices.selectDevice(DeviceSelection.AUTO, 1e12).backend()).isEqualTo("reference");
    assertThatThrownBy(() -> devices.selectDevice(new DeviceSelection("gpu", 0), 1))
        .hasMessageContaining("No driver. Install one.");
    assertThatThrownBy(() -> devices.selectDevice(new DeviceSelection("cuda", 0), 1))
        .hasMessageContaining("Choose from: gpu, reference");
  }

  @Test
  void discoveryTerminatesWhenResourcesCannotBeListed() {
    ClassLoader failing =
        new ClassLoader(null) {
          @Override
          public Enumeration<URL> getResources(String name) throws IOException {
            throw new IOException("simulated I/O error");
          }
        };
    assertThat(Components.discover(failing).getStatuses())
        .hasSize(5)
        .allMatch(status -> status.cause().contains("simulated I/O error"));
  }

  @Test
  void listsOnlyRegisteredComponentsWithoutDiscovery() {
    try (Ulmus ulmus = Ulmus.builder().withoutDiscovery().register(new Tanh()).open()) {
      assertThat(ulmus.plugins())
          .containsExactly(new PluginStatus("activation", "tanh", "the host", "", ""));
    }
  }
}
