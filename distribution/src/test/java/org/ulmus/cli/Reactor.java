package org.ulmus.cli;

import java.nio.file.Path;
import java.util.List;
import org.ulmus.io.Version;

/** Paths of the current Maven build's artifacts. */
final class Reactor {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  static final Path DISTRIBUTION = Path.of("target", "ulmus").toAbsolutePath();

  /** The modules that other projects may depend on. */
  static final List<String> LIBRARIES =
      List.of(
          "framework-api",
          "framework-core",
          "framework-testkit",
          "plugin-activations",
          "plugin-cpu-simd",
          "plugin-cuda",
          "plugin-tableaux");

  private Reactor() {}

  /** Returns a module's artifact with {@code suffix}, such as {@code -sources.jar}. */
  static Path getArtifactPath(String module, String suffix) {
    return ROOT.resolve(module).resolve("target").resolve(module + "-" + Version.NUMBER + suffix);
  }
}
