package org.ulmus.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.Ulmus;
import org.ulmus.files.ProblemFile;
import org.ulmus.model.Model;
import org.ulmus.model.Report;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;
import org.ulmus.problem.Problem;
import org.ulmus.problem.ProblemBuilder;

class TrainingErrorTest {
  private static final Ulmus ULMUS = Ulmus.open();
  private static final TrainSettings SMALL =
      TrainSettings.defaults()
          .with("width", 10)
          .with("slabs", 4)
          .with("stages", 4)
          .with("n_x_train", 20)
          .with("steps", 150);

  @AfterAll
  static void close() {
    ULMUS.close();
  }

  private static ProblemBuilder createRodBuilder(double endTime, String equation) {
    return Problem.builder()
        .domain("x", 0, Math.PI)
        .domain("t", 0, endTime)
        .unknowns("u")
        .equation(equation)
        .tolerance(1e-3);
  }

  private static Problem createHeatProblem(double offset) {
    return createRodBuilder(1, "u_t = u_xx")
        .let("g", offset + " + 0.01*exp(-t)*sin(x)")
        .condition("u = " + offset + " on boundary")
        .condition("u = g on t = 0")
        .exact("u", "g")
        .build();
  }

  private static Problem createGrowthProblem(double endTime, double amplitude) {
    return createRodBuilder(endTime, "u_t = u_xx + 4*u")
        .let("g", "sin(2*x) + " + amplitude + "*exp(3*t)*sin(x)")
        .condition("u = 0 on boundary")
        .condition("u = g on t = 0")
        .exact("u", "g")
        .tolerance(1e-2)
        .build();
  }

  @Test
  void rejectsNetworkThatMissesGrowingMode() {
    Report report = ULMUS.train(createGrowthProblem(3, 1e-4), SMALL.with("steps", 60)).report();
    assertThat(report.reason()).isInstanceOf(TerminationReason.ErrorTooLarge.class);
    assertThat(report.accuracy().errorEstimate().orElseThrow())
        .isCloseTo(report.accuracy().error().orElseThrow(), withinPercentage(20));
  }

  @Test
  void continuesPastLossTargetIfResidualsAreAmplified() {
    Report report = ULMUS.train(createGrowthProblem(1.5, 1e-3), SMALL).report();
    assertThat(report.status()).isEqualTo(Status.FITTED);
    assertThat(report.accuracy().error().orElseThrow()).isLessThan(1e-2);
    assertThat(report.lossHistory().get(report.effort().rounds() - 1))
        .isLessThan(Math.pow(1e-2 / 2, 2));
  }

  @Test
  void detectsWindowBetweenTrainingPoints() {
    assertUndersampled(
        Problem.builder()
            .domain("t", 0, 2)
            .unknowns("u")
            .equation("u_t = -u + if(0.7 < t < 0.7001, 5000, 0)")
            .condition("u = 1 on t = 0")
            .tolerance(1e-3)
            .build());
  }

  @Test
  void detectsPeakBetweenTrainingPoints() {
    assertUndersampled(
        createRodBuilder(1, "u_t = u_xx")
            .condition("u = 0 on boundary")
            .condition("u = sin(x) + exp(-((x - 1.3)/0.0006)^2) on t = 0")
            .build());
  }

  private static void assertUndersampled(Problem problem) {
    assertThat(ULMUS.train(problem, SMALL.with("steps", 40)).report().reason())
        .isInstanceOfSatisfying(
            TerminationReason.ErrorTooLarge.class,
            reason -> {
              assertThat(reason.errorEstimate()).isGreaterThan(0.1);
              assertThat(reason.setting()).isEqualTo("train.n_x_train");
            });
  }

  @Test
  void offsetChangesNeitherResidualNorStepCount() {
    Report celsius = ULMUS.train(createHeatProblem(0), SMALL).report();
    Report kelvin = ULMUS.train(createHeatProblem(273.15), SMALL).report();
    assertThat(kelvin.accuracy().errorEstimate().orElseThrow()).isLessThan(1e-3);
    assertThat(kelvin.effort().rounds()).isEqualTo(celsius.effort().rounds());
    assertThat(kelvin.accuracy().residual().orElseThrow())
        .isCloseTo(celsius.accuracy().residual().orElseThrow(), withinPercentage(1));
  }

  @Test
  void offsetDoesNotChangeWeightOfRadiationCondition() {
    DoubleUnaryOperator initialLoss =
        offset ->
            ULMUS
                .train(
                    createRodBuilder(1, "u_t = u_xx")
                        .condition(
                            "dn(u) = 5.67e-8*((800 + t)^4 - (u + " + offset + ")^4) on boundary")
                        .condition("u = 800 - " + offset + " on t = 0")
                        .build(),
                    SMALL.with("steps", 1))
                .report()
                .lossHistory()
                .getFirst();
    assertThat(initialLoss.applyAsDouble(0))
        .isCloseTo(initialLoss.applyAsDouble(273.15), withinPercentage(1e-4));
  }

  @Test
  void isNotFittedIfReferenceSolveFails() {
    Problem problem =
        Problem.builder()
            .domain("t", 0, 1)
            .unknowns("u")
            .equation("u_t = 1 - u")
            .tolerance(1e-3)
            .build();
    Report report = ULMUS.train(problem, SMALL.with("ic_weight", 0)).report();
    assertThat(report.reason()).isInstanceOf(TerminationReason.NotUnique.class);
    assertThat(report.accuracy().errorEstimate()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-9, 0.2})
  void timeoutYieldsResumableModel(double maxSeconds, @TempDir Path tempDirectory)
      throws IOException {
    TrainSettings endless =
        SMALL.with("optimizer", "adam").with("learning_rate", 1e-9).with("steps", 1_000_000_000);
    Model model = ULMUS.train(createHeatProblem(0), endless.with("max_seconds", maxSeconds));
    assertThat(model.report().reason()).isEqualTo(new TerminationReason.Timeout(maxSeconds));
    model.save(tempDirectory.resolve("m.ulm"));
    Model resumed =
        ULMUS.train(
            createHeatProblem(0), SMALL.resuming(ULMUS.load(tempDirectory.resolve("m.ulm"))));
    assertThat(resumed.report().status()).isEqualTo(Status.FITTED);
  }

  @Test
  void inheritsMaxSecondsFromFitBlock() {
    String text = "{domain: {t: [0, 1]}, unknowns: u, equations: u_t = u, fit: {max_seconds: 7}}";
    assertThat(ProblemFile.parse(text).trainSettings().options().number("max_seconds", 0))
        .isEqualTo(7);
    assertThat(
            ProblemFile.parse(text, "train.max_seconds=3")
                .trainSettings()
                .options()
                .number("max_seconds", 0))
        .isEqualTo(3);
  }
}
