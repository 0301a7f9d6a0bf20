package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;

import benchmarks.Fuzz;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A sample of the mutated inputs of {@link Fuzz}. */
class FuzzTest {
  @TempDir Path tempDirectory;

  @ParameterizedTest
  @EnumSource(Fuzz.Target.class)
  void mutatedInputYieldsResultOrInputError(Fuzz.Target target) throws IOException {
    assertThat(
            new Fuzz(TestSolver.ULMUS, tempDirectory)
                .findFailures(target, 400, Double.POSITIVE_INFINITY))
        .isEmpty();
  }
}
