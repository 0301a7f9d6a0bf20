package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ulmus.io.ColumnSelection;
import org.ulmus.io.Json;
import org.ulmus.io.TableFile;

/** The {@code fit} and {@code score} commands. */
class FitAndScoreCommandsTest {
  private static final double NOISE = 0.05;

  @TempDir Path tempDirectory;

  /**
   * Writes badly scaled inputs, a noisy target with a large offset, an exact target, and a label
   * column.
   */
  private Path writeTable(String name, int rowCount, long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    StringBuilder text = new StringBuilder("run,wind speed (m/s),Gap,heat,=load\n");
    for (int i = 0; i < rowCount; i++) {
      double speed = random.nextDouble(1000);
      double gap = random.nextDouble(1e-3);
      text.append(
          String.format(
              Locale.ROOT,
              "r%d,%s,%s,%s,%s%n",
              i,
              speed,
              gap,
              300 + Math.sin(speed / 80) * Math.cos(2000 * gap) + NOISE * random.nextGaussian(),
              speed * gap));
    }
    return Files.writeString(tempDirectory.resolve(name), text);
  }

  @Test
  void defaultFitReachesNoiseLevelOfEachTarget() throws IOException {
    Path model = tempDirectory.resolve("model.ulm");
    CommandResult result =
        CommandResult.runInProcess(
            "fit",
            writeTable("runs.csv", 2000, 1),
            "--target",
            "heat",
            "=load",
            "--save",
            model,
            "--json");
    Json scores = result.parseJson().get("scores");
    assertThat(scores.get("held_out/heat").get("rmse").asDouble())
        .isCloseTo(NOISE, within(NOISE / 8));
    assertThat(scores.get("held_out/=load").get("relative_l2").asDouble()).isLessThan(1e-6);
    assertThat(result.parseJson().get("points").asInt()).isEqualTo(1600);
    assertThat(result.err()).contains("not inputs: run");

    Path testTable = writeTable("fresh.csv", 1000, 2);
    assertThat(
            CommandResult.runInProcess("score", model, testTable, "--json")
                .parseJson()
                .get("outputs")
                .get("heat")
                .get("rmse")
                .asDouble())
        .isCloseTo(NOISE, within(NOISE / 8));
    assertThat(CommandResult.runInProcess("predict", model, "--at", testTable).out())
        .startsWith("wind speed,Gap,heat,'=load\n");
  }

  @Test
  void predictiveIntervalHasNominalCoverage() throws IOException {
    Path testTable = writeTable("fresh.csv", 2000, 2);
    Json report =
        CommandResult.runInProcess(
                "fit",
                writeTable("runs.csv", 600, 1),
                "--target",
                "heat",
                "--input",
                "wind speed",
                "gap",
                "--set",
                "fit.solver=bayesian",
                "--at",
                testTable,
                "--json")
            .parseJson();
    assertThat(report.get("columns").asList(Json::asString)).endsWith("heat", "heat_std");
    List<List<Double>> rows = report.get("values").asList(row -> row.asList(Json::asDouble));
    double[][] observed =
        TableFile.read(testTable, ColumnSelection.ofRequired(List.of("heat"), List.of()));
    assertThat(
            IntStream.range(0, observed.length)
                    .filter(i ->
                        Math.abs(observed[i][0] - rows.get(i).get(2)) < 1.96 * rows.get(i).get(3))
                    .count()
                / 2000.0)
        .isBetween(0.92, 0.98);
  }

  @Test
  void warnsOfIgnoredDataAndExtrapolation() throws IOException {
    Path table =
        Files.writeString(
            tempDirectory.resolve("log.csv"),
            "Unnamed: 0;Datum;p;T (in);T (out);lift force (N)\n"
                + IntStream.range(0, 40)
                    .mapToObj(i ->
                        i
                            + ";01.03.2024;5;"
                            + i % 7
                            + ";"
                            + i % 5
                            + ";"
                            + (i == 3 ? "" : i % 7 + ",5")
                            + "\n")
                    .collect(Collectors.joining()));
    Path extrapolationPoints =
        Files.writeString(tempDirectory.resolve("far.csv"), "T (in),T (out)\n2,2\n99,1\n");
    CommandResult result =
        CommandResult.runInProcess(
            "fit",
            table,
            "--target",
            "lift force (N)",
            "--at",
            extrapolationPoints,
            "--eval",
            "2*T_in_",
            "--json");
    assertThat(result.parseJson().get("columns").asList(Json::asString))
        .containsExactly("T (in)", "T (out)", "lift force (N)", "2*T_in_");
    assertThat(
            result
                .parseJson()
                .get("values")
                .asList(row -> row.asList(Json::asDouble))
                .get(0)
                .get(2))
        .isCloseTo(2.5, within(1e-3));
    assertThat(result.err())
        .contains(
            "not inputs: Datum",
            "not inputs: p",
            "1 of 40 rows have a missing value",
            "1 of 2 points are beyond");
  }

  @Test
  void everyCommandPrintsTableWarnings() throws IOException {
    Files.writeString(
        tempDirectory.resolve("t.csv"), "run,x,u\na,0.25,0.5\nb,0.5,1\nc,1,2\nTotal,1.75,3.5\n");
    Files.writeString(
        tempDirectory.resolve("p.yaml"),
        "{domain: {x: [0, 1]}, unknowns: u, equations: u_xx = 0, conditions: u = 0 on x = 0, data:"
            + " [{file: t.csv, noise: 0.01}]}");
    for (String command :
        List.of(
            "solve @/p.yaml --save @/m.ulm",
            "score @/m.ulm @/t.csv",
            "predict @/m.ulm --at @/t.csv",
            "fit @/t.csv --target u")) {
      CommandResult result = CommandResult.runLineInProcess(tempDirectory, command);
      assertThat(result.out() + result.err()).as(command).contains("t.csv: line 5");
    }
  }

  @Test
  void usesExplicitRidgeLambda() throws IOException {
    Json report =
        CommandResult.runInProcess(
                "fit",
                writeTable("runs.csv", 200, 1),
                "--target",
                "heat",
                "--set",
                "fit.ridge_lambda=1e12",
                "--json")
            .parseJson();
    assertThat(report.get("scores").get("training").get("r2").asDouble())
        .isCloseTo(0, within(1e-3));
  }

  @Test
  void scoresValidRowsAndCountsSkippedRows() throws IOException {
    Path model = tempDirectory.resolve("line.ulm");
    TestSolver.solve(
            "{domain: {x: [0, 1]}, unknowns: u, equations: u_xx = 0, conditions: u = x on"
                + " boundary}")
        .save(model);
    Path table =
        Files.writeString(tempDirectory.resolve("seen.csv"), "x,u\n0,0.3\n1,0.6\n0.5,\n2,2\n");
    CommandResult result = CommandResult.runInProcess("score", model, table, "--json");
    assertThat(result.parseJson().get("mae").asDouble()).isCloseTo(0.35, within(1e-9));
    assertThat(result.parseJson().get("r2").asDouble()).isCloseTo(1 - 0.25 / 0.045, within(1e-8));
    assertThat(result.err()).contains("1 of 4 rows are outside", "1 cells have no value");
    assertThat(
            Double.parseDouble(
                CommandResult.runInProcess("score", model, table, "--metric", "max_error").out()))
        .isCloseTo(0.4, within(1e-9));
  }

  @Test
  void warnsOfOscillationInUnregularizedFit(@TempDir Path directory) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    Files.write(
        directory.resolve("t.csv"),
        IntStream.range(-1, 300)
            .mapToObj(i ->
                i < 0
                    ? "x,y"
                    : (i % 6 + 1e-6 * random.nextDouble())
                        + ","
                        + (Math.sin(i % 6) + random.nextGaussian() / 30))
            .toList());

    assertThat(
            CommandResult.runLineInProcess(
                    directory, "fit @/t.csv --target y --set fit.solver=qr --json")
                .out())
        .contains("Between the samples");
    assertThat(
            CommandResult.runLineInProcess(
                    directory, "fit @/t.csv --target y --set fit.ridge_lambda=1e-3 --json")
                .out())
        .contains("fitted")
        .doesNotContain("Between the samples");
  }

  @Test
  void timeoutStillWritesModelValuesAndPlot() throws IOException {
    Path table = writeTable("runs.csv", 50, 1);
    Path model = tempDirectory.resolve("model.ulm");
    Path plot = tempDirectory.resolve("plot.svg");
    Json report =
        CommandResult.runInProcess(
                "fit",
                table,
                "--target",
                "heat",
                "--input",
                "gap",
                "--set",
                "fit.max_seconds=1e-9",
                "--save",
                model,
                "--at",
                table,
                "--plot",
                plot,
                "--json")
            .parseJson();
    assertThat(report.get("reason").asString()).isEqualTo("timeout");
    assertThat(report.get("values").asList(row -> row)).hasSize(50);
    assertThat(model).isNotEmptyFile();
    assertThat(plot).isNotEmptyFile();
  }
}
