package org.ulmus.cuda;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import org.ulmus.spi.Availability;

/**
 * Whether CUDA is usable. It is probed once, because a class whose native library failed to load
 * cannot be initialized again.
 */
final class CudaAvailability {
  private static final int MIN_DRIVER_VERSION = 12_000;
  private static final Pattern MISSING_LIBRARY =
      Pattern.compile("(lib\\w+\\.so[.\\d]*): cannot open shared object file");
  private static final String UPDATE_DRIVER =
      "Install NVIDIA's driver, version 525 or later, and check it with nvidia-smi.";

  static final Availability AVAILABILITY = probeCuda();

  private CudaAvailability() {}

  private static Availability probeCuda() {
    String platform = System.getProperty("os.name") + " " + System.getProperty("os.arch");
    if (!platform.equals("Linux amd64")) {
      return new Availability.Unavailable(
          "The CUDA backend is built for Linux on x86-64, and this is " + platform + ".",
          "Use device: cpu.");
    }
    try {
      loadClasses("jcuda.driver.JCudaDriver");
      Availability driver = probeDriver();
      if (driver instanceof Availability.Ready) {
        loadClasses("jcuda.jcublas.JCublas2", "jcuda.jcusolver.JCusolverDn", "jcuda.nvrtc.JNvrtc");
      }
      return driver;
    } catch (ClassNotFoundException | NoClassDefFoundError e) {
      return reportMissingJars(e.toString());
    } catch (UnsatisfiedLinkError e) {
      return diagnoseLinkError(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      return new Availability.Unavailable(
          "JCuda's libraries could not be unpacked: " + e + ".",
          "Set -Djava.io.tmpdir to a directory with free space.");
    }
  }

  /**
   * Loads {@code classNames} with java.io.tmpdir set to a private directory. JCuda extracts its
   * libraries to fixed names there and loads any existing file, even one that is truncated or owned
   * by another user.
   */
  private static void loadClasses(String... classNames) throws IOException, ClassNotFoundException {
    Path directory = Files.createTempDirectory("ulmus-cuda");
    String originalDirectory = System.setProperty("java.io.tmpdir", directory.toString());
    try {
      for (String name : classNames) {
        Class.forName(name);
      }
    } finally {
      System.setProperty("java.io.tmpdir", originalDirectory);
      try (Stream<Path> files = Files.list(directory)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
      }
      Files.delete(directory);
    }
  }

  private static Availability probeDriver() {
    int[] version = {0};
    int[] deviceCount = {0};
    int code = JCudaDriver.cuInit(0);
    code = code == 0 ? JCudaDriver.cuDriverGetVersion(version) : code;
    code = code == 0 ? JCudaDriver.cuDeviceGetCount(deviceCount) : code;
    if (code == CUresult.CUDA_ERROR_NO_DEVICE || (code == 0 && deviceCount[0] == 0)) {
      return new Availability.Unavailable(
          "NVIDIA's driver finds no GPU.",
          "Check nvidia-smi and CUDA_VISIBLE_DEVICES; give a container access to the GPU.");
    }
    if (code != 0) {
      return new Availability.Unavailable(
          "NVIDIA's driver failed to initialize: " + CUresult.stringFor(code) + ".", UPDATE_DRIVER);
    }
    return version[0] >= MIN_DRIVER_VERSION
        ? new Availability.Ready("")
        : new Availability.Unavailable(
            "NVIDIA's driver supports CUDA "
                + version[0] / 1000
                + "."
                + version[0] % 1000 / 10
                + ", but 12 is needed.",
            UPDATE_DRIVER);
  }

  private static Availability diagnoseLinkError(String message) {
    Matcher missing = MISSING_LIBRARY.matcher(message);
    if (missing.find()) {
      return missing.group(1).equals("libcuda.so.1")
          ? new Availability.Unavailable(
              "No NVIDIA driver is installed: libcuda.so.1 was not found.", UPDATE_DRIVER)
          : new Availability.Unavailable(
              "CUDA 12's library " + missing.group(1) + " was not found.",
              "Put CUDA 12's library directory on LD_LIBRARY_PATH. With CUDA 13, run"
                  + " bin/make-shims.sh CUDA13_LIB_DIR OUT_DIR, and add both directories.");
    }
    if (message.contains("No resource found")) {
      return reportMissingJars("its native libraries are missing");
    }
    // JCuda's message has a stack trace per load attempt; the last one gives the cause.
    String cause =
        message
            .lines()
            .filter(line -> line.contains("UnsatisfiedLinkError"))
            .reduce((first, second) -> second)
            .orElse(message);
    return new Availability.Unavailable(
        "CUDA's libraries did not load: " + cause.strip() + ".",
        "They must be CUDA 12's, or the shims from bin/make-shims.sh; links to another version do"
            + " not work. The temporary directory must allow execution.");
  }

  private static Availability reportMissingJars(String detail) {
    return new Availability.Unavailable(
        "JCuda is incomplete: " + detail + ".",
        "Put the JARs of jcuda, jcublas and jcusolver, and their native JARs, in the same directory"
            + " as plugin-cuda.");
  }
}
