package org.ulmus.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.Ulmus;
import org.ulmus.fit.FitSettings;
import org.ulmus.model.Metric;
import org.ulmus.model.Model;
import org.ulmus.model.TerminationReason;
import org.ulmus.numerics.Arrays2D;

/** The selection of a regression's size, scale and posterior. */
class RegressionTest {
  private static final FitSettings DEFAULTS = FitSettings.defaults();
  private static final FitSettings BAYESIAN = DEFAULTS.solver("bayesian");
  private static final double NOISE = 0.05;

  private final Ulmus ulmus = Ulmus.open();

  @TempDir Path tempDirectory;

  @AfterEach
  void close() {
    ulmus.close();
  }

  private static double[][] createGrid(int rowCount) {
    return IntStream.range(0, rowCount)
        .mapToObj(i -> new double[] {i / (rowCount - 1.0)})
        .toArray(double[][]::new);
  }

  private static double[][] createReplicates() {
    return IntStream.range(0, 30)
        .mapToObj(i -> new double[] {Math.floorDiv(i, 6) + 1})
        .toArray(double[][]::new);
  }

  private Model fitTable(
      double[][] points, ToDoubleFunction<double[]> function, double noise, FitSettings settings)
      throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    StringBuilder text = new StringBuilder();
    IntStream.range(0, points[0].length).forEach(axis -> text.append('x').append(axis).append(','));
    text.append("y\n");
    for (double[] point : points) {
      Arrays.stream(point).forEach(input -> text.append(input).append(','));
      text.append(function.applyAsDouble(point) + noise * random.nextGaussian()).append('\n');
    }
    return ulmus.fit(
        Files.writeString(tempDirectory.resolve("table.csv"), text),
        List.of(),
        List.of("y"),
        settings);
  }

  private static double getHeldOutRmse(Model model) {
    return model.report().scores().get("held_out").get(Metric.RMSE);
  }

  private static double computeSeasonalValue(double[] point) {
    return 300 + 50 * point[0] * point[0] + Math.sin(2 * Math.PI * 60 * point[0]);
  }

  @Test
  void growsBasisToResolveSeasonalTerm() throws IOException {
    Model model = fitTable(createGrid(700), RegressionTest::computeSeasonalValue, NOISE, DEFAULTS);
    assertThat(getHeldOutRmse(model)).isLessThan(2 * NOISE);
    assertThat(model.weights().length).isGreaterThan(200);
    assertThat(model.report().notes()).isEmpty();
  }

  @Test
  void warnsIfLargestBasisUnderfits() throws IOException {
    Model model =
        fitTable(
            createGrid(700),
            RegressionTest::computeSeasonalValue,
            NOISE,
            DEFAULTS.with("max_hidden_dim", 50));
    assertThat(model.weights().length).isEqualTo(50);
    assertThat(model.report().notes()).singleElement().asString().contains("fit.max_hidden_dim");
  }

  @Test
  void resolvesSeasonalTermInOneOfSeveralInputs() throws IOException {
    SplittableRandom random = new SplittableRandom(2);
    double[][] points =
        Stream.generate(() -> random.doubles(3).toArray()).limit(1000).toArray(double[][]::new);
    Model model =
        fitTable(points, x -> 5 * x[0] * x[2] + Math.sin(2 * Math.PI * 20 * x[1]), NOISE, DEFAULTS);
    assertThat(getHeldOutRmse(model)).isLessThan(1.5 * NOISE);
  }

  @Test
  void offsetDoesNotChangeSelection() throws IOException {
    Model plain = fitTable(createGrid(200), x -> Math.sin(6 * x[0]), NOISE, DEFAULTS);
    Model shifted = fitTable(createGrid(200), x -> 1e9 + Math.sin(6 * x[0]), NOISE, DEFAULTS);
    assertThat(shifted.weights().length).isEqualTo(plain.weights().length).isEqualTo(200);
    assertThat(shifted.predictAt(0.3)[0] - 1e9).isCloseTo(plain.predictAt(0.3)[0], within(1e-5));
  }

  @Test
  void deviationCoversErrorBetweenExactReplicates() throws IOException {
    Model model = fitTable(createReplicates(), x -> x[0] * x[0], 0, BAYESIAN);
    double deviation = model.standardDeviation(new double[][] {{4.5}})[0][0];
    assertThat(model.predictAt(4.5)[0]).isCloseTo(20.25, within(3 * deviation));
    assertThat(deviation).isLessThan(1);
  }

  /**
   * The test points are in a gap of a quarter of the range, or midway between ten replicated
   * inputs.
   */
  @Test
  void deviationIsCalibratedBetweenSamples() throws IOException {
    List<Double> zScores = new ArrayList<>();
    for (int seed = 0; seed < 12; seed++) {
      boolean hasGap = seed % 2 == 0;
      double noise = seed % 4 < 2 ? 0.03 : 0;
      SplittableRandom random = new SplittableRandom(seed);
      double frequency = random.nextDouble(3, 12);
      double phase = random.nextDouble(6);
      ToDoubleFunction<double[]> function =
          x -> 300 + Math.sin(frequency * x[0] + phase) + 0.4 * Math.sin(2.3 * frequency * x[0]);
      DoubleStream inputs =
          hasGap
              ? random.doubles(80, 0, 0.75).map(x -> x < 0.4 ? x : x + 0.25)
              : IntStream.range(0, 80).mapToDouble(i -> i % 10 / 9.0);
      Model model = fitTable(Arrays2D.toColumn(inputs.toArray()), function, noise, BAYESIAN);
      for (int i = 0; i < 9; i++) {
        double[] point = {hasGap ? 0.4 + 0.25 * (i + 0.5) / 9 : (i + 0.5) / 9};
        zScores.add(
            Math.abs(model.predictAt(point)[0] - function.applyAsDouble(point))
                / model.standardDeviation(new double[][] {point})[0][0]);
      }
    }
    assertThat(zScores.stream().filter(zScore -> zScore < 3).count() / (double) zScores.size())
        .isGreaterThan(0.95);
    assertThat(Collections.max(zScores)).isGreaterThan(0.5);
  }

  @ParameterizedTest
  @CsvSource({"solver, qr", "ridge_lambda, 0"})
  void unregularizedFitInterpolatesMeansOfReplicates(String key, String value) throws IOException {
    Model model = fitTable(createReplicates(), x -> x[0] * x[0], NOISE, DEFAULTS.with(key, value));
    assertThat(model.predictAt(2.5)[0]).isCloseTo(6.25, within(0.5));
  }

  @Test
  void interpolatesTwoRows() throws IOException {
    Model model = fitTable(createGrid(2), x -> 1 + 2 * x[0], 0, DEFAULTS);
    assertThat(model.predictAt(0)[0]).isCloseTo(1, within(1e-9));
    assertThat(model.predictAt(0.25)[0]).isCloseTo(1.5, within(0.1));
  }

  @Test
  void timeoutIncludesReadingTable() throws IOException {
    Model model = fitTable(createGrid(5000), x -> x[0], 0, DEFAULTS.with("max_seconds", 1e-9));
    assertThat(model.report().reason()).isInstanceOf(TerminationReason.Timeout.class);
    assertThat(model.domain().names()).containsExactly("x0");
    assertThat(model.domain().axis(0).high()).isLessThan(1);
  }

  @Test
  void autocorrelationSeparatesSignalFromNoise() {
    SplittableRandom random = new SplittableRandom(3);
    double[][] points =
        Stream.generate(() -> random.doubles(2).toArray()).limit(500).toArray(double[][]::new);
    double[] noise = DoubleStream.generate(random::nextGaussian).limit(points.length).toArray();
    double[] signal = Arrays.stream(points).mapToDouble(x -> Math.sin(20 * x[1])).toArray();
    assertThat(ResidualAutocorrelation.computeZScore(points, List.of(noise)))
        .isLessThan(ResidualAutocorrelation.CRITICAL_Z_SCORE);
    assertThat(ResidualAutocorrelation.computeZScore(points, List.of(noise, signal)))
        .isGreaterThan(10);
  }
}
