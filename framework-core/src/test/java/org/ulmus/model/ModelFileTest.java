package org.ulmus.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.SolverAssertions;
import org.ulmus.Ulmus;
import org.ulmus.expr.Expr;
import org.ulmus.fit.FitSettings;
import org.ulmus.input.InputException;
import org.ulmus.problem.Dataset;
import org.ulmus.problem.Problem;
import org.ulmus.spi.Activation;

class ModelFileTest {
  private static final double[][] POINTS = {{0.1, 2.5}, {0.9, 3}, {1.5, 2.5}};

  @TempDir Path tempDirectory;

  private static Model fitModel() {
    Problem problem =
        Problem.builder()
            .domain("x", 0, 1)
            .domain("t", 2, 3)
            .unknowns("u", "θ")
            .equation("u_t = θ_x")
            .build();
    Dataset data =
        Dataset.of(new double[][] {POINTS[0], POINTS[1]}, new double[][] {{1, 2}, {3, 5}});
    try (Ulmus ulmus =
        Ulmus.builder()
            .register(
                Activation.of(
                    "private", z -> z.lessThan(Expr.ZERO).select(z.erf(), z.pow(1.5).plus(z))))
            .open()) {
      return ulmus.fit(
          data,
          problem,
          FitSettings.defaults().hiddenDim(15).activation("private").solver("bayesian"));
    }
  }

  private static Model loadModel(Path file) throws IOException {
    try (Ulmus ulmus = Ulmus.open()) {
      return ulmus.load(file);
    }
  }

  @Test
  void roundTripsWithoutActivationPlugin() throws IOException {
    Model model = fitModel();
    model.save(tempDirectory.resolve("model.ulm"));
    Model loaded = loadModel(tempDirectory.resolve("model.ulm"));
    assertThat(loaded.predict(POINTS)).isEqualTo(model.predict(POINTS));
    assertThat(loaded.standardDeviation(POINTS)).isEqualTo(model.standardDeviation(POINTS));
    assertThat(loaded.predict(POINTS)[2][0]).as("outside the domain").isNaN();
    assertThat(loaded.outputs()).containsExactly("u", "θ");
    assertThat(loaded.report()).isEqualTo(model.report());
    assertThat(loaded.provenance()).isEqualTo(model.provenance());
  }

  @Test
  void randomCorruptionIsDetectedOrHasNoEffect() throws IOException {
    Path file = tempDirectory.resolve("model.ulm");
    Model model = fitModel();
    model.save(file);
    byte[] original = Files.readAllBytes(file);
    SplittableRandom random = new SplittableRandom(1);
    int detectedCount = 0;
    for (int trial = 0; trial < 200; trial++) {
      byte[] corrupted =
          trial % 2 == 0
              ? Arrays.copyOf(original, random.nextInt(original.length))
              : original.clone();
      if (trial % 2 == 1) {
        corrupted[random.nextInt(original.length)] ^= (byte) (1 << random.nextInt(8));
      }
      Files.write(file, corrupted);
      try {
        assertThat(loadModel(file).predict(POINTS)).isEqualTo(model.predict(POINTS));
      } catch (InputException e) {
        assertThat(e).hasMessageContainingAll("model.ulm", "not a valid Ulmus model");
        detectedCount++;
      }
    }
    assertThat(detectedCount).isGreaterThan(170);
  }

  @Test
  void rejectsNewerFormatVersion() throws IOException {
    Path file = tempDirectory.resolve("future.ulm");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      zip.putNextEntry(new ZipEntry("model.json"));
      zip.write("{\"format\": \"ulmus-model\", \"version\": 2}".getBytes(StandardCharsets.UTF_8));
    }
    assertThatThrownBy(() -> loadModel(file)).hasMessageContainingAll("version 2", "Upgrade");
  }

  @Test
  void corruptionOfAdaptiveModelIsDetectedOrHasNoEffect() throws IOException {
    Path file = tempDirectory.resolve("model.ulm");
    Model model =
        SolverAssertions.solve(
            "{domain: {x: [0, 1]}, unknowns: u, equations: u_xx = u^2, conditions: u = x on"
                + " boundary}");
    model.save(file);
    byte[] original = Files.readAllBytes(file);
    int detectedCount = 0;
    for (int offset = 0; offset < original.length; offset += 7) {
      byte[] bitFlipped = original.clone();
      bitFlipped[offset] ^= 4;
      for (byte[] corrupted : List.of(bitFlipped, Arrays.copyOf(original, offset))) {
        try {
          Model loaded = SolverAssertions.ULMUS.load(Files.write(file, corrupted));
          assertThat(corrupted).as("a truncated file must not load").hasSameSizeAs(original);
          assertThat(loaded.predictAt(0.3)).isEqualTo(model.predictAt(0.3));
          assertThat(loaded.report()).isEqualTo(model.report());
        } catch (InputException e) {
          detectedCount++;
        }
      }
    }
    assertThat(detectedCount).isGreaterThan(original.length / 4);
  }

  /** Every release must load these files, written in format version 1. Never regenerate them. */
  @ParameterizedTest
  @CsvSource({
    "patches, 0.25, 0.1, 0.125, 1e-3, CONVERGED",
    "steps, 0.5, 0.1, 0.372708, 1e-3, CONVERGED",
    "network, 0.5, 0.1, 0.372708, 1e-3, FITTED",
    "posterior, 0.5, 0.5, 0.5265, 1e-2, FITTED"
  })
  void loadsFormatVersionOne(
      String kind, double first, double second, double expected, double tolerance, Status status)
      throws IOException {
    Model model =
        SolverAssertions.ULMUS.load(Path.of("src/test/resources/format-1", kind + ".ulm"));
    assertThat(model.predictAt(first, second)[0]).isCloseTo(expected, within(tolerance));
    assertThat(model.evaluate(model.expression("2*u"), new double[][] {{first, second}})[0])
        .isCloseTo(2 * expected, within(2 * tolerance));
    assertThat(model.posterior().isPresent()).isEqualTo(kind.equals("posterior"));
    assertThat(model.report().reason()).isEqualTo(new TerminationReason.Unrecorded(status));
    assertThat(model.report().status()).isEqualTo(status);
  }
}
