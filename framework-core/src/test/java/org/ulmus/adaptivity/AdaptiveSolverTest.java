package org.ulmus.adaptivity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import benchmarks.Manufactured;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.ulmus.Ulmus;
import org.ulmus.files.ProblemFile;
import org.ulmus.fit.FitSettings;
import org.ulmus.input.InputException;
import org.ulmus.model.Model;
import org.ulmus.model.Report;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;
import org.ulmus.problem.Location;
import org.ulmus.problem.Problem;

/** Adaptive solves against closed forms, and their termination reasons. */
class AdaptiveSolverTest {
  private static final Ulmus ULMUS = Ulmus.open();
  private static final String LINE = "x: [0, 1]";
  private static final String SQUARE = "x: [0, 1], y: [0, 1]";
  private static final String SPACE_TIME = "x: [0, 1], t: [0, 1]";

  @AfterAll
  static void close() {
    ULMUS.close();
  }

  private static ProblemFile createProblemFile(
      String domain, String equation, String conditions, String... overrides) {
    return ProblemFile.parse(
        "domain: {"
            + domain
            + "}\nunknowns: u\nequations: "
            + equation
            + "\nconditions:\n- "
            + conditions.replace("; ", "\n- "),
        overrides);
  }

  private static Report solve(ProblemFile file) {
    return ULMUS.solve(file.problem(), file.settings()).report();
  }

  private static void assertMeetsTolerance(Report report, double tolerance) {
    assertThat(report.status()).as(report.message()).isEqualTo(Status.CONVERGED);
    assertThat(report.accuracy().error().orElseThrow())
        .isLessThan(tolerance)
        .isLessThan(10 * report.accuracy().errorEstimate().orElseThrow());
  }

  static IntStream seeds() {
    return IntStream.range(8, 44);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void errorIsWithinToleranceForManufacturedProblems(int seed) {
    Problem problem = Manufactured.createProblem(seed, 0);
    assertMeetsTolerance(ULMUS.solve(problem).report(), problem.tolerance());
  }

  static List<ProblemFile> closedForms() {
    return List.of(
        createProblemFile(
            "x: [-300, 300]",
            "u_xx/2 + u = 0",
            "u = 1 on x = 0; u_x = 0 on x = 0",
            "exact.u=cos(sqrt(2)*x)",
            "tolerance=1e-9"),
        createProblemFile(
            LINE,
            "diff(u, x, 4) = 24",
            "u = 0 on boundary; u_x = 0 on boundary",
            "exact.u=x^2*(1 - x)^2",
            "tolerance=1e-11"),
        createProblemFile(
            "t: [0, 10]", "u_t = 2*u", "u = 1 on t = 0", "exact.u=exp(2*t)", "tolerance=1e-4"),
        createProblemFile("r: [0, 1]", "u_rr + u_r/r = -4", "u = 0 on r = 1", "exact.u=1 - r^2"),
        createProblemFile(
            LINE,
            "u_xx = if(x < 0.5, 1, 0)",
            "u = 0 on boundary",
            "exact.u=if(x < 0.5, x^2/2, (x - 0.25)/2) - 3*x/8",
            "tolerance=1e-2"),
        createProblemFile(
            SQUARE,
            "lap(u) = -5*pi^2*cos(pi*x)*cos(2*pi*y)",
            "dn(u) = 0 on outer; u = 1 on x = 0, y = 0",
            "exact.u=cos(pi*x)*cos(2*pi*y)",
            "tolerance=1e-10"),
        createProblemFile(
            SPACE_TIME,
            "u_t = u_xx",
            "u = 0 on boundary; u = sin(pi*x) on t = 0",
            "exact.u=exp(-pi^2*t)*sin(pi*x)",
            "fit.features=fourier"),
        createProblemFile(
            SQUARE,
            "lap(u) = 0",
            "u = exp(x)*sin(y) on boundary",
            "exact.u=exp(x)*sin(y)",
            "fit.activation=mish"),
        createProblemFile(
            "a: [0, 1], b: [0, 1], c: [0, 1], d: [0, 1], e: [0, 1]",
            "lap(u) = 0",
            "u = a*b - c + d*e on boundary",
            "exact.u=a*b - c + d*e",
            "tolerance=1e-5"));
  }

  @ParameterizedTest
  @MethodSource("closedForms")
  void errorIsWithinTolerance(ProblemFile file) {
    assertMeetsTolerance(solve(file), file.problem().tolerance());
  }

  @Test
  void refinesAnisotropically() {
    Report report =
        solve(
            createProblemFile(
                SQUARE,
                "lap(u) = -2501*sin(50*x)*cos(y)",
                "u = sin(50*x)*cos(y) on boundary",
                "exact.u=sin(50*x)*cos(y)",
                "tolerance=1e-9"));
    assertMeetsTolerance(report, 1e-9);
    assertThat(report.sizes().features()).isLessThan(1500);
  }

  @Test
  void acceptsJavaFunctionsAsSourcesCoefficientsAndConditions() {
    Problem problem =
        Problem.builder()
            .domain("x", 0, 1)
            .domain("t", 0, 1)
            .unknowns("u")
            .let("k", p -> 1 + p[0])
            .let("f", p -> p[0] * Math.exp(-p[1]) * Math.sin(p[0]))
            .equation("u_t = k*u_xx + f")
            .neumann("u", Location.at("x", 0), p -> -Math.exp(-p[1]))
            .robin(
                "u", 2, Location.at("x", 1), p -> Math.exp(-p[1]) * (Math.cos(1) + 2 * Math.sin(1)))
            .initial("u", p -> Math.sin(p[0]))
            .exact("u", "exp(-t)*sin(x)")
            .tolerance(1e-9)
            .build();
    assertMeetsTolerance(ULMUS.solve(problem).report(), 1e-9);
  }

  @Test
  void unresolvedPeakInJavaFunctionPreventsConvergence() {
    Problem problem =
        Problem.builder()
            .domain("x", 0, 1)
            .domain("y", 0, 1)
            .unknowns("u")
            .let("f", p -> Math.hypot(p[0] - 0.31, p[1] - 0.62) < 0.005 ? 1e4 : 0)
            .equation("-lap(u) = f")
            .condition("u = 1 on boundary")
            .build();
    assertThat(
            ULMUS
                .solve(problem, FitSettings.defaults().with("max_hidden_dim", 300))
                .report()
                .status())
        .isEqualTo(Status.NOT_CONVERGED);
  }

  @Test
  void convergesWithIdenticallyZeroUnknown() {
    Problem problem =
        Problem.builder()
            .domain("t", 0, 2)
            .unknowns("u", "v")
            .equation("u_t = v - u")
            .equation("v_t = -v")
            .condition("u = 1 on t = 0")
            .condition("v = 0 on t = 0")
            .exact("u", "exp(-t)")
            .build();
    assertMeetsTolerance(ULMUS.solve(problem).report(), 1e-6);
  }

  static List<Arguments> failuresWithReasonType() {
    String featureLimit = "fit.max_hidden_dim=400";
    return List.of(
        Arguments.of(
            createProblemFile(LINE, "u_xx = 1", "u = 0 on x = 0; 2*u = 0 on x = 0"),
            TerminationReason.NullSpace.class),
        Arguments.of(
            createProblemFile("t: [0, 1]", "u_t = 200*(u - 1)", "u = 1 + 1e-13 on t = 0"),
            TerminationReason.UnstableGrowth.class),
        Arguments.of(
            createProblemFile(SQUARE, "lap(u) = 1", "u = 0 on boundary; dn(u) = 0 on x = 0"),
            TerminationReason.SurplusConditions.class),
        Arguments.of(
            createProblemFile(
                SQUARE, "lap(u) = 1", "u = 0 on outer", "region=domain - ball([0.5, 0.5], 0.02)"),
            TerminationReason.MissingBoundaryConditions.class),
        Arguments.of(
            createProblemFile(LINE, "u_xx + 4*exp(u) = 0", "u = 0 on boundary"),
            TerminationReason.ContinuationFailure.class),
        Arguments.of(
            createProblemFile(
                SQUARE,
                "lap(u) = 1",
                "u = 0 on boundary",
                "tolerance=1e-10",
                "fit.max_megabytes=5"),
            TerminationReason.MemoryLimit.class),
        Arguments.of(
            createProblemFile(SQUARE, "lap(u) = cos(pi*x)", "dn(u) = 0 on boundary"),
            TerminationReason.NullSpace.class),
        Arguments.of(
            createProblemFile(SPACE_TIME, "u_t = u_xx", "u = 1 on boundary"),
            TerminationReason.MissingAxisConditions.class),
        Arguments.of(
            createProblemFile(SPACE_TIME, "u_t = u_xx", "u = 1 on boundary", "fit.hidden_dim=100"),
            TerminationReason.MissingAxisConditions.class),
        Arguments.of(
            createProblemFile(SQUARE, "lap(u) + 13*pi^2*u = 0", "u = 0 on boundary"),
            TerminationReason.NullSpace.class),
        Arguments.of(
            createProblemFile(SQUARE, "lap(u) = 1", "dn(u) = 0 on boundary"),
            TerminationReason.IncompatibleSources.class),
        Arguments.of(
            createProblemFile(LINE, "u_xx + pi^2*u = 1", "u = 0 on boundary"),
            TerminationReason.IncompatibleSources.class),
        Arguments.of(
            createProblemFile(
                LINE,
                "u_xx = 0",
                "u = x on boundary; u = 0.501 on x = 0.5",
                "tolerance=1e-3",
                featureLimit),
            TerminationReason.Stagnation.class),
        Arguments.of(
            createProblemFile(
                SQUARE,
                "lap(u) = 1e8*exp(-1e8*(x - 0.3)^2)*exp(-1e8*(y - 0.6)^2)",
                "u = x on boundary",
                featureLimit),
            TerminationReason.FeatureLimit.class),
        Arguments.of(
            createProblemFile(
                SQUARE,
                "lap(u) = if(0.3 < x < 0.3001 and abs(y - 0.6) < 1e-4, 1e8, 0)",
                "u = x on boundary",
                featureLimit),
            TerminationReason.FeatureLimit.class),
        Arguments.of(
            createProblemFile(
                SQUARE, "lap(u) = 1", "u = 0 on boundary", "tolerance=1e-9", featureLimit),
            TerminationReason.FeatureLimit.class),
        Arguments.of(
            createProblemFile(LINE, "u_xx = sin(x)", "u = 0 on boundary", "tolerance=1e-17"),
            TerminationReason.RoundingLimit.class));
  }

  @ParameterizedTest
  @MethodSource("failuresWithReasonType")
  void reportsFailureReason(ProblemFile file, Class<? extends TerminationReason> expectedType) {
    assertThat(collectFailureReasons(file)).hasOnlyElementsOfType(expectedType);
  }

  static List<Arguments> failuresWithReasonValues() {
    return List.of(
        Arguments.of(
            createProblemFile(LINE, "1e-6*u_xx - u_x = -1", "u = 0 on x = 0"),
            new TerminationReason.MissingAxisConditions("x", 2, 1)),
        Arguments.of(
            createProblemFile(
                SPACE_TIME, "u_t = 1e-5*u_xx", "u = sin(pi*x) on t = 0", "fit.hidden_dim=100"),
            new TerminationReason.MissingAxisConditions("x", 2, 0)),
        Arguments.of(
            createProblemFile(SQUARE, "lap(u) = 1", "u = 0 on boundary", "fit.max_seconds=1e-6"),
            new TerminationReason.Timeout(1e-6)));
  }

  @ParameterizedTest
  @MethodSource("failuresWithReasonValues")
  void reportsFailureReasonWithValues(ProblemFile file, TerminationReason expected) {
    assertThat(collectFailureReasons(file)).containsOnly(expected);
  }

  /** Solves with three seeds, and asserts that none converges. */
  private static List<TerminationReason> collectFailureReasons(ProblemFile file) {
    List<Report> reports =
        IntStream.rangeClosed(1, 3)
            .mapToObj(seed -> ULMUS.solve(file.problem(), file.settings().seed(seed)).report())
            .toList();
    assertThat(reports).extracting(Report::status).containsOnly(Status.NOT_CONVERGED);
    return reports.stream().map(Report::reason).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          diff(if(sin(9*x) < 0.5, 1, 9)*u_x, x) = 0 | An interface must be a plane or a shape
          diff(if(x < 0.5, 1, 9)*u_x, x, 2) = 0     | Only a flux may jump
          u_xx = log(x - 0.5)                       | log(x - 0.5) is not a finite number at x =
          """)
  void rejectsUnsupportedOrUndefinedEquation(String equation, String message) {
    assertThatThrownBy(() -> solve(createProblemFile(LINE, equation, "u = x on boundary")))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(equation, message);
  }

  @Test
  void exactSolutionDoesNotAffectFit() {
    ProblemFile withoutExact = createProblemFile(LINE, "u_xx = exp(x)", "u = 0 on boundary");
    Model withWrongExact =
        ULMUS.solve(
            createProblemFile(LINE, "u_xx = exp(x)", "u = 0 on boundary", "exact.u=1").problem());
    assertThat(withWrongExact.features().basis().parameters())
        .isDeepEqualTo(ULMUS.solve(withoutExact.problem()).features().basis().parameters());
    assertThat(withWrongExact.report().accuracy().error().orElseThrow()).isGreaterThan(1);
  }

  @Test
  void resultIsIndependentOfThreadCountAndBackend() {
    Problem problem =
        createProblemFile(SQUARE, "lap(u) = -13*sin(3*x + 2*y)", "u = sin(3*x + 2*y) on boundary")
            .problem();
    FitSettings fixed =
        FitSettings.defaults().hiddenDim(150).features("sobol").activation("sin").weightScale(3);
    double[] values =
        Stream.of(fixed, fixed, fixed.threads(1), fixed.device("reference"))
            .parallel()
            .mapToDouble(settings -> ULMUS.solve(problem, settings).predictAt(0.3, 0.6)[0])
            .toArray();
    assertThat(values)
        .containsExactly(
            new double[] {values[3], values[3], values[3], Math.sin(2.1)}, within(1e-10));
  }
}
