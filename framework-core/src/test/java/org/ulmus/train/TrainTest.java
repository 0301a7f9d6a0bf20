package org.ulmus.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.Ulmus;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.files.ProblemFile;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.model.Model;
import org.ulmus.model.Report;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.problem.Problem;
import org.ulmus.problem.ProblemBuilder;
import org.ulmus.problem.Samples;

class TrainTest {
  private static final Ulmus ULMUS = Ulmus.open();
  private static final TrainSettings SMALL =
      TrainSettings.defaults()
          .with("width", 10)
          .with("slabs", 4)
          .with("stages", 3)
          .with("n_x_train", 20);

  @AfterAll
  static void close() {
    ULMUS.close();
  }

  private static ProblemBuilder createHeatBuilder() {
    return Problem.builder()
        .domain("x", 0, 1)
        .domain("t", 0, 0.1)
        .unknowns("u")
        .equation("u_t = u_xx")
        .tolerance(1e-3);
  }

  private static ProblemBuilder createDirichletHeatBuilder() {
    return createHeatBuilder().condition("u = 0 on boundary").exact("u", "exp(-pi^2*t)*sin(pi*x)");
  }

  private static Problem createHeatProblem() {
    return createDirichletHeatBuilder().condition("u = sin(pi*x) on t = 0").build();
  }

  private static double assertFittedAndGetError(Model model) {
    assertThat(model.report().status()).as(model.report().message()).isEqualTo(Status.FITTED);
    double error = model.report().accuracy().error().orElseThrow();
    assertThat(model.report().accuracy().errorEstimate().orElseThrow())
        .isBetween(error / 1.5, 1e-2);
    return error;
  }

  private static double estimateOrder(
      TrainSettings settings, ToDoubleFunction<Residuals> residualSelector) {
    IntToDoubleFunction residualNorm =
        slabCount ->
            residualSelector.applyAsDouble(
                ULMUS.residuals(
                    createHeatProblem(),
                    settings.withSampler(StandardSampler.GRID).with("slabs", slabCount)));
    return Math.log(residualNorm.applyAsDouble(4) / residualNorm.applyAsDouble(8)) / Math.log(2);
  }

  @ParameterizedTest
  @CsvSource({
    "gauss, 2, 4",
    "radau-iia, 2, 3",
    "lobatto-iiia, 2, 2",
    "gauss, 3, 6",
    "radau-iia, 3, 5",
    "lobatto-iiia, 3, 4"
  })
  void updateResidualHasClassicalOrder(String tableau, int stageCount, int expected) {
    assertThat(
            estimateOrder(
                SMALL.with("tableau", tableau).with("stages", stageCount), Residuals::update))
        .isCloseTo(expected, within(0.2));
  }

  @ParameterizedTest
  @CsvSource({
    "radau-iia, same, 1",
    "radau-iia, extend, 2",
    "gauss, extend, 2",
    "lobatto-iiia, extend, 1"
  })
  void interpolantResidualOrderMatchesDegree(String tableau, String nodes, int expected) {
    assertThat(
            estimateOrder(
                SMALL
                    .with("tableau", tableau)
                    .with("stages", 2)
                    .with("residual", "interpolant")
                    .with("q_aux", nodes),
                Residuals::stage))
        .isCloseTo(expected, within(0.2));
  }

  static List<TrainSettings> variants() {
    return List.of(
        SMALL,
        SMALL.with("residual", "interpolant").with("tableau", "gauss"),
        SMALL
            .with("tableau", "collocation")
            .with("nodes", List.of(0.2, 0.6, 1))
            .with("activation", "sin"),
        SMALL
            .with("tableau", "lobatto-iiia")
            .withSampler(StandardSampler.UNIFORM)
            .withPlacement(new DeviceSelection("reference", 0)),
        TrainSettings.defaults().with("time_mesh", List.of(0, 0.01, 0.04, 0.1)).with("width", 10));
  }

  @ParameterizedTest
  @MethodSource("variants")
  void meetsLooseToleranceWithEachVariant(TrainSettings settings) {
    assertThat(assertFittedAndGetError(ULMUS.train(createHeatProblem(), settings)))
        .isLessThan(1e-3);
  }

  @ParameterizedTest
  @CsvSource({"adam, 1500, 0.02", "lbfgs, 600, 0.003"})
  void adamAndLbfgsMeetErrorBound(String optimizer, int steps, double maxError) {
    Report report =
        ULMUS
            .train(
                createHeatProblem(),
                SMALL.with("optimizer", optimizer).with("steps", steps).with("learning_rate", 3e-3))
            .report();
    assertThat(report.accuracy().error().orElseThrow()).isLessThan(maxError);
    assertThat(report.lossHistory()).hasSize(report.effort().rounds() + 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "domain: {x: [5e3, 7e3], t: [1e9, 1.001e9]}; unknowns: u; let: {g: 300 + 1e-2*exp(1e-6*(1e9"
            + " - t))*sin(x/1e3)}; equations: u_t = u_xx; conditions:;- u = g on x = 5e3;- dn(u) +"
            + " u/1e3 = dn(g) + g/1e3 on x = 7e3;- u = g on t = 1e9; exact: {u: g}",
        "domain: {x: [0, 2*pi], t: [0, 1]}; periodic: [x]; unknowns: u; equations: u_t + u_x ="
            + " 0.1*u_xx; conditions: u = sin(x) on t = 0; exact: {u: exp(-t/10)*sin(x - t)}",
        "domain: {x: [0, 1], t: [0, 1]}; unknowns: u; equations: u_t + u*u_x = 0.1*u_xx;"
            + " conditions:;- u = x/(1 + t) on boundary;- u = x on t = 0; exact: {u: x/(1 + t)}",
        "domain: {x: [0, pi], t: [0, 1]}; unknowns: u, v; equations: [u_t = 1e6*v, v_t ="
            + " 1e-6*u_xx]; conditions:;- u = 0 on boundary;- u = sin(x) on t = 0;- v = 0 on t = 0;"
            + " exact: {u: sin(x)*cos(t), v: -1e-6*sin(x)*sin(t)}",
        "domain: {x: [0, 1], t: [0, 1]}; unknowns: u; equations: u_t = -u_x; conditions:;- u ="
            + " sin(-t) on x = 0;- u = sin(x) on t = 0; exact: {u: sin(x - t)}",
        "domain: {t: [0, 2]}; unknowns: u; equations: u_t = u*(1 - u); conditions: u = 0.5 on t ="
            + " 0; exact: {u: sigmoid(t)}"
      })
  void solvesOtherEquationsInOtherUnits(String text) {
    ProblemFile file = ProblemFile.parse(text.replaceAll("; ?", "\n"), "tolerance=2e-4");
    assertThat(assertFittedAndGetError(ULMUS.train(file.problem(), SMALL))).isLessThan(1e-3);
  }

  @Test
  void fitsSolutionThatGrowsByThreeOrders() {
    Problem logistic =
        Problem.builder()
            .domain("t", 0, 20)
            .unknowns("u")
            .equation("u_t = u*(1 - u)")
            .condition("u = 0.001 on t = 0")
            .exact("u", "1/(1 + 999*exp(-t))")
            .tolerance(1e-4)
            .build();
    TrainSettings narrow = TrainSettings.defaults().with("width", 12);
    assertThat(ULMUS.train(logistic, narrow.with("steps", 1000)).report().status())
        .isEqualTo(Status.NOT_CONVERGED);
    assertThat(assertFittedAndGetError(ULMUS.train(logistic, narrow))).isLessThan(1e-3);
  }

  @Test
  void dirichletValuesHoldExactlyBeforeAnyTraining() {
    Problem problem =
        Problem.builder()
            .domain("x", 0, 1)
            .domain("y", 1, 3)
            .domain("t", 0, 1)
            .unknowns("u")
            .equation("u_t = lap(u)")
            .condition("u = exp(x*y - t) on boundary")
            .condition("u = exp(x*y) on t = 0")
            .build();
    Model model = ULMUS.train(problem, SMALL.with("steps", 1));
    for (double[] p : new double[][] {{0, 1.7, 0.2}, {1, 2.2, 0.9}, {0.3, 1, 0.5}, {0.6, 3, 1}}) {
      assertThat(model.predictAt(p)[0]).isCloseTo(Math.exp(p[0] * p[1] - p[2]), within(1e-13));
    }
    assertThat(model.report().status()).isEqualTo(Status.NOT_CONVERGED);
  }

  @Test
  void acceptsInitialValuesAsFunctionOrUnsortedSamples() {
    assertThat(
            assertFittedAndGetError(
                ULMUS.train(
                    createDirichletHeatBuilder()
                        .initial("u", p -> Math.sin(Math.PI * p[0]))
                        .build(),
                    SMALL)))
        .isLessThan(1e-3);
    double[] x = IntStream.range(0, 61).mapToDouble(i -> i * 17 % 61 / 60.0).toArray();
    Samples samples =
        new Samples(
            Arrays2D.toColumn(x), Arrays.stream(x).map(v -> 2 + Math.cos(Math.PI * v)).toArray());
    Problem insulated =
        createHeatBuilder()
            .condition("dn(u) = 0 on boundary")
            .exact("u", "2 + exp(-pi^2*t)*cos(pi*x)")
            .build();
    assertThat(assertFittedAndGetError(ULMUS.train(insulated, SMALL.withInitialSamples(samples))))
        .isLessThan(1e-3);
  }

  @Test
  void initialPenaltyIsProportionalToItsWeight() {
    DoubleFunction<Double> initialLoss =
        weight ->
            ULMUS
                .train(createHeatProblem(), SMALL.with("steps", 1).with("ic_weight", weight))
                .report()
                .lossHistory()
                .get(0);
    assertThat(initialLoss.apply(3) - initialLoss.apply(0))
        .isPositive()
        .isCloseTo(3 * (initialLoss.apply(1) - initialLoss.apply(0)), withinPercentage(1e-9));
  }

  @Test
  void nonFiniteLossReturnsLastFiniteModel() {
    Problem problem =
        Problem.builder()
            .domain("t", 0, 1)
            .unknowns("u")
            .equation("u_t = -9*sqrt(u)")
            .condition("u = 9 on t = 0")
            .build();
    Model model = ULMUS.train(problem, SMALL.with("optimizer", "adam"));
    assertThat(model.report().status()).isEqualTo(Status.NOT_CONVERGED);
    assertThat(model.report().reason())
        .isInstanceOfSatisfying(
            TerminationReason.NonFiniteLoss.class,
            reason -> assertThat(reason.term()).isEqualTo("equations"));
    assertThat(model.predictAt(0.5)[0]).isFinite();
  }

  @Test
  void interruptYieldsResumableCheckpoint(@TempDir Path tempDirectory) throws IOException {
    Model checkpoint;
    try (Ulmus ulmus =
        Ulmus.builder()
            .trainingListener(step -> {
              if (step.step() == 3) {
                Thread.currentThread().interrupt();
              }
            })
            .open()) {
      checkpoint =
          assertThrows(
                  TrainingCancelledException.class, () -> ulmus.train(createHeatProblem(), SMALL))
              .checkpoint();
    }
    assertThat(Thread.interrupted()).isTrue();
    checkpoint.save(tempDirectory.resolve("m.ulm"));
    Model loaded = ULMUS.load(tempDirectory.resolve("m.ulm"));
    assertThat(loaded.predictAt(0.3, 0.05)).isEqualTo(checkpoint.predictAt(0.3, 0.05));
    assertThat(loaded.report()).isEqualTo(checkpoint.report());
    Model resumed = ULMUS.train(createHeatProblem(), SMALL.resuming(loaded));
    assertThat(assertFittedAndGetError(resumed)).isLessThan(1e-3);
    assertThat(resumed.report().lossHistory())
        .startsWith(checkpoint.report().lossHistory().toArray(Double[]::new));
    assertThatThrownBy(
            () -> ULMUS.train(createHeatProblem(), SMALL.with("width", 5).resuming(loaded)))
        .hasMessageContaining("model to resume");
  }

  @Test
  void infersScalesFromFluxesAndCoupledUnknowns() {
    Problem flux =
        createHeatBuilder()
            .condition("u = 0 on x = 0")
            .condition("dn(u) = 1e6*t^2 on x = 1")
            .condition("u = 0 on t = 0")
            .build();
    assertThat(ULMUS.train(flux, SMALL).report().status()).isEqualTo(Status.FITTED);
    Problem chain =
        Problem.builder()
            .domain("t", 0, 1)
            .unknowns("c", "b", "a")
            .equation("a_t = -a")
            .equation("b_t = a - b")
            .equation("c_t = 1e-6*b")
            .condition("a = 1 on t = 0")
            .condition("b = 0 on t = 0")
            .condition("c = 0 on t = 0")
            .exact("c", "1e-6*(1 - (1 + t)*exp(-t))")
            .tolerance(1e-4)
            .build();
    assertThat(assertFittedAndGetError(ULMUS.train(chain, SMALL))).isLessThan(1e-3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "u = 298 on x = 0; dn(u) = 0 on x = 1; u = 293 on t = 0",
        "u = 300 on boundary; u = 300 + if(0.3 < x < 0.6, 5, 0) on t = 0"
      })
  void reportsUnenforcedInitialValues(String conditions) {
    assertThat(trainExpectingFailure("u_t = u_xx", conditions))
        .isInstanceOf(TerminationReason.InitialValuesNotEnforced.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          u_t = -u_x         | u = sin(1 - t) on x = 1; u = sin(x) on t = 0          | 0
          u_t = -u*u_x       | u = 1 + x on t = 0                                    | 0
          u_t = (1 + x)*u_xx | u = 0 on x = 0; u_x = 1 on x = 0; u = sin(x) on t = 0 | 1
          """)
  void reportsMissingBoundaryCondition(String equation, String conditions, double boundaryX) {
    assertThat(trainExpectingFailure(equation, conditions))
        .isEqualTo(new TerminationReason.MissingBoundaryConditions(Map.of("x", boundaryX), 1, 0));
  }

  private static TerminationReason trainExpectingFailure(String equation, String conditions) {
    ProblemBuilder builder =
        Problem.builder()
            .domain("x", 0, 1)
            .domain("t", 0, 1)
            .unknowns("u")
            .equation(equation)
            .tolerance(1e-3);
    Pattern.compile("; ").splitAsStream(conditions).forEach(builder::condition);
    Report report = ULMUS.train(builder.build(), SMALL).report();
    assertThat(report.status()).isEqualTo(Status.NOT_CONVERGED);
    return report.reason();
  }

  @Test
  void rejectsUnsupportedProblemsAndSettings() {
    assertThatThrownBy(() -> ULMUS.train(createDirichletHeatBuilder().build(), SMALL))
        .hasMessageContaining("needs an initial value");
    assertThatThrownBy(
            () -> ULMUS.train(createHeatBuilder().condition("u = 0 on t = 0").build(), SMALL))
        .hasMessageContaining("the derivatives by x require 2");
    assertThatThrownBy(() ->
            ULMUS.train(createDirichletHeatBuilder().condition("u = 0 on t = 0.1").build(), SMALL))
        .hasMessageContaining("neither an initial value");
    assertThatThrownBy(
            () -> ULMUS.train(createDirichletHeatBuilder().equation("u_tt = u").build(), SMALL))
        .hasMessageContaining("as a system");
    assertThatThrownBy(() -> ULMUS.train(createHeatProblem(), SMALL.with("activation", "relu")))
        .hasMessageContaining("not smooth enough");
    assertThatThrownBy(() -> ULMUS.train(createHeatProblem(), SMALL.with("widht", 3)))
        .hasMessageContaining("Did you mean 'width'?");
    assertThatThrownBy(
            () -> ULMUS.train(createHeatProblem(), SMALL.with("time_mesh", List.of(0, 1))))
        .hasMessageContaining("must increase from 0.0 to 0.1");
  }
}
