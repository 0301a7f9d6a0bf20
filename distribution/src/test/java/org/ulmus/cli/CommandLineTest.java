package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.io.Json;

class CommandLineTest {
  @TempDir Path tempDirectory;

  private Path problem;
  private Path points;

  @BeforeEach
  void writeFiles() throws IOException {
    problem =
        Files.writeString(
            tempDirectory.resolve("beam.yaml"),
            """
            domain: {x: [0, 2]}
            unknowns: [u]
            let: {q: 2}
            equations:
              - u_xx = -q
            conditions:
              - u = 0 on boundary
            exact: {u: q*x*(2 - x)/2}
            """);
    points =
        Files.writeString(tempDirectory.resolve("points.csv"), "x\n1\n2.5\n2.0000000000000004\n");
  }

  @Test
  void savedModelPredictsSameValuesAsSolve() throws IOException {
    Path solved = tempDirectory.resolve("solved.csv");
    Path model = tempDirectory.resolve("beam.ulm");
    CommandResult result =
        CommandResult.runInProcess(
            "solve",
            problem,
            "--json",
            "--set",
            "let.q=6",
            "--repeat",
            3,
            "--at",
            points,
            "--out",
            solved,
            "--save",
            model);
    assertThat(result.exitCode()).isZero();
    Json report = result.parseJson();
    assertThat(report.get("status").asString()).isEqualTo("converged");
    assertThat(report.get("backend").asString()).isEqualTo("simd");
    assertThat(report.get("error").asDouble()).isLessThan(1e-6);
    assertThat(report.get("runs").asList(Json::asDouble))
        .hasSize(3)
        .allMatch(seconds -> seconds > 0);
    assertThat(report.getKeys())
        .contains(
            "error_estimate", "residual", "seconds", "hidden_dim", "points", "boundary_points");
    assertThat(result.err()).contains("1 of 3 points are outside");

    List<String> lines = Files.readAllLines(solved);
    assertThat(lines.get(0)).isEqualTo("x,u");
    assertThat(Double.parseDouble(lines.get(1).substring("1.0,".length())))
        .isCloseTo(3, within(1e-6));
    assertThat(lines.get(2)).isEqualTo("2.5,");
    assertThat(lines.get(3)).doesNotEndWith(",");
    assertThat(CommandResult.runInProcess("predict", model, "--at", points).out())
        .isEqualTo(Files.readString(solved));
    assertThat(
            CommandResult.runInProcess("predict", model, "--at", points, "--json")
                .parseJson()
                .get("values")
                .asList(row -> row))
        .hasSize(3);
  }

  @Test
  void jsonReportHasReasonAndPhaseTimings() throws IOException {
    Json report = CommandResult.runInProcess("solve", problem, "--json").parseJson();
    Json timings = report.get("timings");
    List<String> phases = List.of("setup", "assembly", "factorization", "estimation", "refinement");

    assertThat(report.get("reason").asString()).isEqualTo("converged");
    assertThat(timings.getKeys()).containsAll(phases).contains("output").hasSize(phases.size() + 1);
    assertThat(timings.getKeys()).allMatch(key -> timings.get(key).asDouble() >= 0);
    assertThat(phases.stream().mapToDouble(phase -> timings.get(phase).asDouble()).sum())
        .isCloseTo(report.get("seconds").asDouble(), within(1e-12));
  }

  @Test
  void nonConvergedSolveReportsReasonAndSavesModel() throws IOException {
    CommandResult result =
        CommandResult.runInProcess(
            "solve",
            problem,
            "--json",
            "--set",
            "tolerance=1e-18",
            "--save",
            tempDirectory.resolve("best.ulm"));
    assertThat(result.exitCode()).isEqualTo(3);
    assertThat(result.parseJson().get("status").asString()).isEqualTo("not_converged");
    assertThat(result.parseJson().get("reason").asString()).isEqualTo("rounding_limit");
    assertThat(result.err()).contains(result.parseJson().get("message").asString());
    assertThat(
            CommandResult.runInProcess("predict", tempDirectory.resolve("best.ulm"), "--at", points)
                .err())
        .contains("did not converge");
  }

  @Test
  void expressionErrorShowsLineAndCaret() throws IOException {
    Files.writeString(problem, Files.readString(problem).replace("-q", "-qq"));
    CommandResult result = CommandResult.runInProcess("solve", problem);
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err())
        .contains(
            "beam.yaml:5: 'qq' is not defined. Did you mean 'q'?\n    u_xx = -qq\n            ^");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          solve @/missing.yaml                             | no such file
          solve @                                          | This is a directory
          solve @/points.csv                               | not a problem file
          solve @/beam.yaml --out @/v.csv                  | Add --at
          solve @/beam.yaml --repeat 0                     | from 1 to
          solve @/beam.yaml --set train.widht=3            | Did you mean 'width'?
          train @/beam.yaml                                | Training requires a time coordinate
          solve @/beam.yaml --jsn                          | --jsn
          solve @/beam.yaml --set device=abacus              | no backend named 'abacus'
          solve @/beam.yaml --set fit.activation=relu      | 'relu' is not smooth enough
          solve @/beam.yaml --set fit.hidden_dim=40000     | Lower fit.hidden_dim
          predict @/beam.yaml --at @/points.csv            | not a valid Ulmus model
          predict @/m.ulm --at @/points.csv --set tolerance=1  | only device, threads
          plot @/m.ulm                                     | --out
          sovle                                            | Did you mean 'solve'?
          """)
  void invalidInputExitsWithCodeTwo(String line, String message) {
    CommandResult result = CommandResult.runLineInProcess(tempDirectory, line);
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(message).doesNotContain("\tat ");
  }

  @Test
  void solverInputErrorIsReportedAsJsonWithSourceLocation() throws IOException {
    Files.writeString(problem, Files.readString(problem).replace("-q", "log(x - 0.5)"));
    Json report = CommandResult.runInProcess("solve", problem, "--json").parseJson();
    assertThat(report.get("status").asString()).isEqualTo("bad_input");
    assertThat(report.get("message").asString()).contains("beam.yaml:5: 'u_xx = log(x - 0.5)'");
  }

  @Test
  void showsHelpAndVersion() {
    assertThat(CommandResult.runInProcess("--version").out())
        .matches("ulmus \\d+\\.\\d+\\.\\d+\\S*\\s*");
    assertThat(CommandResult.runInProcess("solve", "--help").out())
        .contains("--set", "--at", "--out", "--save", "--json", "--repeat");
  }

  @ParameterizedTest
  @ValueSource(strings = {"de-DE", "tr-TR", "ar-EG"})
  void outputIsIndependentOfLocale(String tag) throws IOException {
    Path upperCaseProblem =
        Files.writeString(
            tempDirectory.resolve("p.yaml"),
            "{DOMAIN: {x: [0, 1]}, unknowns: u, equations: u_xx = u^2, conditions: u = x on"
                + " boundary, FIT: {SAMPLER: LATIN_HYPERCUBE}}");
    Path values = tempDirectory.resolve("values.csv");
    Supplier<String> output =
        () ->
            (CommandResult.runInProcess(
                            "solve",
                            upperCaseProblem,
                            "--grid",
                            3,
                            "--out",
                            values,
                            "--integrate",
                            "x")
                        .out()
                    + CommandResult.runInProcess("solve", upperCaseProblem, "--grid", 1).err())
                .replaceAll(
                    "(?m)^(time|backend|error|residual).*\\d.*e-.*$|^(time|backend) .*$", "");
    String expected = output.get();
    Locale originalLocale = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag(tag));
    try {
      assertThat(output.get()).contains("converged", "0.5000000000").isEqualTo(expected);
    } finally {
      Locale.setDefault(originalLocale);
    }
  }

  @Test
  void gridIncludesEndpointsAndEvaluatedExpressions() throws IOException {
    Json report =
        CommandResult.runInProcess(
                "solve",
                "../examples/cooling-fin.yaml",
                "--grid",
                3,
                "--eval",
                "flux = -area*T_x",
                "--json")
            .parseJson();
    assertThat(report.get("columns").asList(Json::asString)).containsExactly("x", "T", "flux");
    List<List<Double>> rows = report.get("values").asList(row -> row.asList(Json::asDouble));
    assertThat(rows.stream().map(row -> row.get(0))).containsExactly(0.0, 0.025, 0.05);
    assertThat(rows.get(1).get(2)).isCloseTo(1600 * Math.pow(0.75, 3), within(1e-5));
  }

  @Test
  void completionScriptListsEveryCommand() {
    assertThat(CommandResult.runInProcess("completion").out())
        .contains("complete -F", "--integrate")
        .contains(Commands.NAMES);
  }
}
