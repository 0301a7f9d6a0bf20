package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ulmus.Ulmus;
import org.ulmus.files.ProblemFile;
import org.ulmus.model.Status;

/** The project examples/extension, built and installed in a copy of the distribution. */
class ExtensionIT {
  @TempDir static Path tempDirectory;

  private static Path target;
  private static Path home;
  private static URLClassLoader pluginLoader;

  @BeforeAll
  static void buildAndInstallPlugin() throws Exception {
    target = ExampleProject.build("extension", tempDirectory);
    home = TestDirectories.copyTree(Reactor.DISTRIBUTION, tempDirectory.resolve("ulmus"), "cache");
    Files.copy(target.resolve("extension.jar"), home.resolve("plugins/extension.jar"));
    pluginLoader = new URLClassLoader(new URL[] {target.resolve("extension.jar").toUri().toURL()});
  }

  @AfterAll
  static void closePluginLoader() throws IOException {
    pluginLoader.close();
  }

  /** Runs a command on the heat example in this JVM, to avoid the startup time of another. */
  private static CommandResult runWithPlugin(String command, String setting) {
    ClassLoader originalLoader = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(pluginLoader);
    try {
      return CommandResult.runInProcess(
          command, home.resolve("examples/heat.yaml"), "--json", "--set", setting);
    } finally {
      Thread.currentThread().setContextClassLoader(originalLoader);
    }
  }

  private static double computeError(String command, String setting) throws Exception {
    CommandResult result = runWithPlugin(command, setting);
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result.parseJson().get("error").asDouble();
  }

  @Test
  void exampleBuildRunsContractTests() throws Exception {
    for (String component : List.of("Morlet", "Bumps", "DampedQr", "Sdirk")) {
      assertThat(target.resolve("surefire-reports/com.example.extension." + component + "Test.txt"))
          .content()
          .containsPattern("Tests run: [1-9]\\d*, Failures: 0, Errors: 0, Skipped: 0");
    }
  }

  @Test
  void listsEachComponentWithItsJar() throws Exception {
    assertThat(CommandResult.runDistributionCopy(home, tempDirectory, "plugins").out())
        .containsPattern("activation +morlet +extension.jar")
        .containsPattern("feature map +bumps +extension.jar")
        .containsPattern("solver +damped-qr +extension.jar")
        .containsPattern("tableau +sdirk +extension.jar");
  }

  @Test
  void selectsActivationByName() throws Exception {
    double byName = computeError("solve", "fit={hidden_dim: 150, activation: morlet}");
    double byFormula =
        computeError("solve", "fit={hidden_dim: 150, activation: cos(1.75*z)*exp(-0.5*z^2)}");
    assertThat(byName).isLessThan(1e-6).isBetween(byFormula / 2, byFormula * 2);
  }

  @Test
  void selectsFeatureMapByNameAndPassesOption() throws Exception {
    assertThat(computeError("solve", "fit={hidden_dim: 150, features: bumps}")).isLessThan(1e-5);
    assertThat(computeError("solve", "fit={hidden_dim: 150, features: bumps, sharpness: 2}"))
        .isBetween(1e-5, 1e-2);
  }

  @Test
  void selectsSolverByNameAndPassesOption() throws Exception {
    assertThat(computeError("solve", "fit={hidden_dim: 150, solver: damped-qr}")).isLessThan(1e-5);
    assertThat(computeError("solve", "fit={hidden_dim: 150, solver: damped-qr, damping: 1e-3}"))
        .isBetween(1e-5, 1e-2);
  }

  @Test
  void usesTableauForTimeSteppingAndTraining() throws Exception {
    assertThat(computeError("solve", "fit={tableau: sdirk, stages: 3}")).isLessThan(1e-6);
    assertThat(computeError("train", "train={tableau: sdirk, stages: 3, steps: 40}"))
        .isLessThan(1e-2);
    CommandResult rejected = runWithPlugin("solve", "fit={tableau: sdirk, stages: 4}");
    assertThat(rejected.exitCode()).isEqualTo(2);
    assertThat(rejected.err()).contains("sdirk has 2 or 3 stages");
  }

  @Test
  void discoversPluginInChildClassLoader() throws Exception {
    ProblemFile file =
        ProblemFile.read(
            home.resolve("examples/heat.yaml"), "fit={hidden_dim: 150, features: bumps}");
    try (Ulmus ulmus = Ulmus.builder().classLoader(pluginLoader).open()) {
      assertThat(ulmus.solve(file.problem(), file.settings()).report().status())
          .isEqualTo(Status.FITTED);
    }
  }
}
