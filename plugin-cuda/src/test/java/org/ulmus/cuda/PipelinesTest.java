package org.ulmus.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.Ulmus;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.fit.FitSettings;
import org.ulmus.model.Model;
import org.ulmus.model.Status;
import org.ulmus.problem.Problem;
import org.ulmus.problem.ProblemBuilder;
import org.ulmus.train.TrainSettings;

/** On the GPU, the pipelines match the reference backend and leak no device memory. */
class PipelinesTest {
  private static final DeviceSelection CUDA = new DeviceSelection("cuda", 0);
  private static final double[][] POINTS = {{0.1, 0.02}, {0.5, 0.05}, {0.83, 0.1}};
  private static final FitSettings FIXED_FIT =
      FitSettings.defaults().with("hidden_dim", 60).with("activation", "sin");
  private static final TrainSettings SHORT_TRAINING =
      TrainSettings.defaults()
          .with("width", 6)
          .with("slabs", 2)
          .with("stages", 2)
          .with("n_x_train", 12)
          .with("steps", 4);

  private static Ulmus ulmus;

  @BeforeAll
  static void openUlmus() throws Exception {
    CudaTestEnvironment.requireCuda();
    ulmus = Ulmus.open();
  }

  @AfterAll
  static void closeUlmus() {
    if (ulmus != null) {
      ulmus.close();
    }
  }

  @AfterEach
  void assertNoDeviceMemoryLeak() {
    assertThat(((CudaDevice) ulmus.device(CUDA, 0).device()).memoryPool.getActiveBlockCount())
        .isZero();
  }

  static ProblemBuilder createHeatBuilder() {
    return Problem.builder()
        .domain("x", 0, 1)
        .domain("t", 0, 0.1)
        .unknowns("u")
        .condition("u = 0 on boundary")
        .condition("u = sin(pi*x) on t = 0");
  }

  private static Problem createHeatProblem() {
    return createHeatBuilder().equation("u_t = u_xx").build();
  }

  private static void assertPredictionsMatch(Model gpuModel, Model hostModel, double tolerance) {
    assertThat(gpuModel.report().effort().backend()).isEqualTo("cuda");
    double[][] values = gpuModel.predict(POINTS, ulmus.device(CUDA, 0).device());
    for (int i = 0; i < POINTS.length; i++) {
      assertThat(values[i]).containsExactly(hostModel.predictAt(POINTS[i]), within(tolerance));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"qr", "ridge", "rrqr", "bayesian"})
  void fixedFitMatchesReferenceBackend(String solver) {
    FitSettings settings = FIXED_FIT.with("solver", solver);
    assertPredictionsMatch(
        ulmus.solve(createHeatProblem(), settings.device("cuda")),
        ulmus.solve(createHeatProblem(), settings.device("reference")),
        1e-5);
  }

  @Test
  void adaptiveFitMeetsTolerance() {
    Model model =
        ulmus.solve(
            createHeatBuilder().equation("u_t = u_xx").tolerance(1e-7).build(),
            FitSettings.defaults().device("cuda"));
    assertThat(model.report().status()).isEqualTo(Status.CONVERGED);
    assertThat(model.predictAt(0.5, 0.1)[0])
        .isCloseTo(Math.exp(-0.1 * Math.PI * Math.PI), within(1e-7));
  }

  @ParameterizedTest
  @ValueSource(strings = {"lm", "adam", "lbfgs"})
  void trainsWithAnyFormulaAsActivation(String optimizer) {
    TrainSettings settings =
        SHORT_TRAINING.with("optimizer", optimizer).with("activation", "z*sigmoid(z)");
    assertPredictionsMatch(
        ulmus.train(createHeatProblem(), settings.withPlacement(CUDA)),
        ulmus.train(
            createHeatProblem(), settings.withPlacement(new DeviceSelection("reference", 0))),
        1e-8);
  }

  @Test
  void concurrentSolvesMatchSequentialSolves() {
    List<FitSettings> configurations =
        List.of(FIXED_FIT.device("cuda"), FIXED_FIT.with("hidden_dim", 75).device("cuda"));
    List<Double> sequential =
        configurations.stream()
            .map(settings -> ulmus.solve(createHeatProblem(), settings).predictAt(0.3, 0.07)[0])
            .toList();
    ExecutorService executor = Executors.newFixedThreadPool(2);
    List<CompletableFuture<Double>> concurrent =
        IntStream.range(0, 12)
            .mapToObj(i ->
                CompletableFuture.supplyAsync(
                    () ->
                        ulmus.solve(createHeatProblem(), configurations.get(i % 2))
                            .predictAt(0.3, 0.07)[0],
                    executor))
            .toList();
    executor.shutdown();
    for (int i = 0; i < concurrent.size(); i++) {
      assertThat(concurrent.get(i).join()).isCloseTo(sequential.get(i % 2), within(1e-9));
    }
  }

  /**
   * A Java function is called throughout the computation, so it can throw or interrupt at any
   * stage.
   */
  @ParameterizedTest
  @CsvSource({
    "solve,false",
    "solve,true",
    "fixed,false",
    "fixed,true",
    "train,false",
    "train,true"
  })
  void releasesMemoryAfterExceptionOrInterrupt(String pipeline, boolean interrupts) {
    int abortCount = 0;
    for (long failingCall = 1; ; failingCall += 1 + failingCall / 2) {
      AtomicLong remainingCalls = new AtomicLong(failingCall);
      Problem problem =
          createHeatBuilder()
              .let(
                  "f",
                  point -> {
                    if (remainingCalls.decrementAndGet() == 0) {
                      if (!interrupts) {
                        throw new ArithmeticException();
                      }
                      Thread.currentThread().interrupt();
                    }
                    return 0;
                  })
              .equation("u_t = u_xx + f")
              .tolerance(1e-2)
              .build();
      try {
        Model model =
            pipeline.equals("train")
                ? ulmus.train(problem, SHORT_TRAINING.withPlacement(CUDA))
                : ulmus.solve(
                    problem,
                    (pipeline.equals("fixed") ? FIXED_FIT : FitSettings.defaults()).device("cuda"));
        assertThat(model).isNotNull();
      } catch (ArithmeticException | CancellationException _) {
        abortCount++;
      }
      Thread.interrupted();
      assertNoDeviceMemoryLeak();
      if (remainingCalls.get() > 0) {
        break;
      }
    }
    assertThat(abortCount).isGreaterThan(5);
  }
}
