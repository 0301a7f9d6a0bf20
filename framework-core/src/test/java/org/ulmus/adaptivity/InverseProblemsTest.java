package org.ulmus.adaptivity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import benchmarks.Intervals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.analysis.solvers.BrentSolver;
import org.apache.commons.math3.stat.regression.SimpleRegression;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.SolverAssertions;
import org.ulmus.files.ProblemFile;
import org.ulmus.input.InputException;
import org.ulmus.model.Model;
import org.ulmus.model.ParameterEstimation;
import org.ulmus.model.Report;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;
import org.ulmus.problem.Problem;
import org.ulmus.problem.Samples;

/** Parameters and fields from data, against closed forms and textbook regression. */
class InverseProblemsTest {
  private static final String HEAT =
      "{domain: {x: [0, 1], t: [0, 1]}, unknowns: u, conditions: [u = 0 on boundary, u = sin(pi*x)"
          + " on t = 0], data: data.csv, ";

  @TempDir Path tempDirectory;

  private Model solve(String text, String table) throws IOException {
    Files.writeString(tempDirectory.resolve("data.csv"), table);
    return SolverAssertions.ULMUS.solve(
        ProblemFile.read(Files.writeString(tempDirectory.resolve("problem.yaml"), text)).problem());
  }

  private static String formatTable(String header, int rowCount, IntFunction<double[]> row) {
    return header
        + IntStream.range(0, rowCount)
            .mapToObj(row)
            .map(cells ->
                Arrays.stream(cells)
                    .mapToObj(cell -> Double.isNaN(cell) ? "" : Double.toString(cell))
                    .collect(Collectors.joining(",", "\n", "")))
            .collect(Collectors.joining());
  }

  private static ParameterEstimation.Parameter getEstimate(Model model, String name) {
    return model.report().inference().parameters().get(name);
  }

  private static String createTemperatureTable() {
    Samples samples = Intervals.createProblem(0, true).measurements().get(0).samples();
    return formatTable(
        "x,t,u",
        samples.count(),
        i -> new double[] {samples.input(i)[0], samples.input(i)[1], samples.output(i)[0]});
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void estimateMatchesMaximumLikelihood(int seed) {
    Problem problem = Intervals.createProblem(seed, true);
    Samples samples = problem.measurements().get(0).samples();
    ToDoubleBiFunction<Double, Integer> value =
        (kappa, i) ->
            Math.exp(-kappa * Math.PI * Math.PI * samples.input(i)[1])
                * Math.sin(Math.PI * samples.input(i)[0]);
    ToDoubleBiFunction<Double, Integer> derivative =
        (kappa, i) -> -Math.PI * Math.PI * samples.input(i)[1] * value.applyAsDouble(kappa, i);
    double expected =
        new BrentSolver(1e-13)
            .solve(
                99,
                kappa ->
                    IntStream.range(0, samples.count())
                        .mapToDouble(i ->
                            (value.applyAsDouble(kappa, i) - samples.output(i)[0])
                                * derivative.applyAsDouble(kappa, i))
                        .sum(),
                0.1,
                0.2);
    double error =
        0.01
            / Math.sqrt(
                IntStream.range(0, samples.count())
                    .mapToDouble(i -> Math.pow(derivative.applyAsDouble(expected, i), 2))
                    .sum());
    Model model = SolverAssertions.ULMUS.solve(problem);
    assertThat(model.report().status()).isEqualTo(Status.CONVERGED);
    assertThat(getEstimate(model, "kappa").value()).isCloseTo(expected, within(1e-7));
    assertThat(getEstimate(model, "kappa").standardError()).isCloseTo(error, within(error / 100));
  }

  @Test
  void matchesLinearRegressionWithoutConditionsOrNoiseLevel() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    double[] observed =
        IntStream.range(0, 12).mapToDouble(i -> 5 + 0.3 * i + random.nextGaussian() / 10).toArray();
    SimpleRegression regression = new SimpleRegression();
    IntStream.range(0, 12).forEach(i -> regression.addData(i, observed[i]));
    Model model =
        solve(
            "{domain: {t: [0, 11]}, unknowns: u, parameters: {v: 0}, equations: u_t = v, data:"
                + " data.csv}",
            formatTable("t,u", 12, i -> new double[] {i, observed[i]}));
    assertThat(model.report().status()).as(model.report().message()).isEqualTo(Status.CONVERGED);
    assertThat(getEstimate(model, "v").value()).isCloseTo(regression.getSlope(), within(1e-7));
    assertThat(getEstimate(model, "v").standardError())
        .isCloseTo(regression.getSlopeStdErr(), within(1e-5));
  }

  @ParameterizedTest
  @CsvSource({"1e-9, 1", "1e9, 1e6", "1, 1e-6", "1, 1e5"})
  void estimateIsIndependentOfUnitsAndInitialGuess(double unit, double initialGuess)
      throws IOException {
    Model model =
        solve(
            HEAT + "parameters: {k: " + initialGuess + "}, equations: u_t = k/" + unit + "*u_xx}",
            createTemperatureTable());
    assertThat(model.report().status()).as(model.report().message()).isEqualTo(Status.CONVERGED);
    assertThat(getEstimate(model, "k").value() / unit).isCloseTo(0.13, within(0.003));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a*b*u_xx", "a*u_xx - b*u"})
  void reportsUnidentifiableParameters(String rate) throws IOException {
    Model model =
        solve(
            HEAT + "parameters: {a: 1, b: 2}, equations: u_t = " + rate + "}",
            createTemperatureTable());
    assertThat(model.report().status()).isEqualTo(Status.NOT_CONVERGED);
    assertThat(model.report().reason())
        .isEqualTo(new TerminationReason.UnidentifiableParameters(List.of("a", "b")));
    model.save(tempDirectory.resolve("model.ulm"));
    assertThat(
            getEstimate(SolverAssertions.ULMUS.load(tempDirectory.resolve("model.ulm")), "a")
                .standardError())
        .isInfinite();
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-2, 1e-6})
  void noiseDoesNotBiasGrowingSolution(double tolerance) throws IOException {
    SplittableRandom random = new SplittableRandom(2);
    double[] observed =
        IntStream.rangeClosed(1, 40)
            .mapToDouble(i -> Math.exp(0.3 * i) + 1000 * random.nextGaussian())
            .toArray();
    double expected =
        new BrentSolver(1e-13)
            .solve(
                99,
                k ->
                    IntStream.rangeClosed(1, 40)
                        .mapToDouble(
                            i -> (Math.exp(k * i / 4) - observed[i - 1]) * i * Math.exp(k * i / 4))
                        .sum(),
                1.1,
                1.3);
    double error =
        1000
            / Math.sqrt(
                IntStream.rangeClosed(1, 40)
                    .mapToDouble(i -> Math.pow(i / 4.0 * Math.exp(expected * i / 4), 2))
                    .sum());
    Model model =
        solve(
            "{domain: {t: [0, 10]}, unknowns: u, parameters: {k: 1}, equations: u_t = k*u,"
                + " conditions: u = 1 on t = 0, data: {file: data.csv, noise: 1000}, tolerance: "
                + tolerance
                + "}",
            formatTable("t,u", 40, i -> new double[] {(i + 1) / 4.0, observed[i]}));
    assertThat(model.predictAt(10)[0] / Math.exp(10 * expected)).isCloseTo(1, within(tolerance));
    assertThat(getEstimate(model, "k").standardError()).isCloseTo(error, within(error / 10));
  }

  @Test
  void estimatesStiffnessFromGuessSixOrdersTooSmall() throws IOException {
    SplittableRandom random = new SplittableRandom(4);
    Model model =
        solve(
            "{domain: {x: [0, 1]}, unknowns: u, parameters: {EI: 1}, equations: EI*u_xxxx = 1000,"
                + " conditions: [u = 0 on x = 0, u_x = 0 on x = 0, u_xx = 0 on x = 1, u_xxx = 0 on"
                + " x = 1], data: {file: data.csv, noise: 1e-6}}",
            formatTable(
                "x,u",
                11,
                i ->
                    new double[] {
                      i / 10.0,
                      i * i * (600 - 40 * i + i * i) / 4.8e8 + 1e-6 * random.nextGaussian()
                    }));
    assertThat(model.report().status()).as(model.report().message()).isEqualTo(Status.CONVERGED);
    assertThat(getEstimate(model, "EI").value())
        .isCloseTo(2e6, within(3 * getEstimate(model, "EI").standardError()));
  }

  @Test
  void acceptsUnobservedUnknownsAndMissingValues() throws IOException {
    Model model =
        solve(
            "{domain: {t: [0, 6]}, unknowns: [a, b, c], parameters: {w: 1}, equations: [a_t = b,"
                + " b_t = -w*a, c_t = a], conditions: c = 0 on t = 0, data: [{file: data.csv}]}",
            formatTable(
                "Readings\nT,A,b",
                31,
                i ->
                    new double[] {
                      i / 5.0,
                      i % 3 == 0 ? Double.NaN : Math.cos(0.4 * i),
                      i % 3 == 0 ? -2 * Math.sin(0.4 * i) : Double.NaN
                    }));
    assertThat(model.report().status()).as(model.report().message()).isEqualTo(Status.CONVERGED);
    assertThat(getEstimate(model, "w").value()).isCloseTo(4, within(1e-6));
    assertThat(model.predictAt(5)[2]).isCloseTo(Math.sin(10) / 2, within(1e-6));
  }

  @Test
  void estimatesCoefficientField() throws IOException {
    Report report =
        solve(
                """
                domain: {x: [0, 1]}
                unknowns: [u, k]
                equations: diff(k*u_x, x) = diff((1 + x^2)*pi*cos(pi*x), x)
                conditions: [u = 0 on boundary, k = 1 on x = 0]
                data: data.csv
                exact: {k: 1 + x^2}
                """,
                formatTable("x,u", 41, i -> new double[] {i / 40.0, Math.sin(Math.PI * i / 40)}))
            .report();
    assertThat(report.status()).as(report.message()).isEqualTo(Status.CONVERGED);
    assertThat(report.accuracy().error().orElseThrow()).isLessThan(1e-6);
  }

  @ParameterizedTest
  @CsvSource({"10, NOT_CONVERGED", "120, CONVERGED"})
  void convergesWithoutConditionsOnlyWithSufficientData(int count, Status status)
      throws IOException {
    double[] coordinates = new SplittableRandom(3).doubles(2L * count).toArray();
    Report report =
        solve(
                "{domain: {x: [0, 1], y: [0, 1]}, unknowns: u, equations: lap(u) = 0, data:"
                    + " data.csv, exact: {u: exp(3*x)*cos(3*y)}}",
                formatTable(
                    "x,y,u",
                    count,
                    i ->
                        new double[] {
                          coordinates[i],
                          coordinates[count + i],
                          Math.exp(3 * coordinates[i]) * Math.cos(3 * coordinates[count + i])
                        }))
            .report();
    assertThat(report.status()).as(report.message()).isEqualTo(status);
    assertThat(report.accuracy().error().orElseThrow())
        .isLessThan(10 * report.accuracy().errorEstimate().orElseThrow());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          u_t = k*u_xx                | x,t,u;2,0.5,1     | data.csv: The measurement of u at x = 2
          u_t = k*u_xx                | x,t,heat;0.5,0.5,1 | no value under any of the headers u
          u_t = k*u_xx                | x,t,u;0.5,,1      | line 2, column t
          u_t = u_xx                  | x,t,u;0.5,0.5,1   | k appears in no equation
          'u_t = u_xx + if(x < k, 1, 0)' | x,t,u;0.5,0.5,1 | position depends on a parameter
          """)
  void reportsInvalidInputWithSourceLocation(String equation, String table, String message) {
    assertThatThrownBy(() ->
            solve(
                HEAT + "parameters: {k: 1}, equations: " + equation + "}",
                table.replace(';', '\n')))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("problem.yaml:1")
        .hasMessageContaining(message);
  }
}
