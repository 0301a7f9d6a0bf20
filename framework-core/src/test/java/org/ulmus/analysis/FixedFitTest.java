package org.ulmus.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.ulmus.Ulmus;
import org.ulmus.fit.FitSettings;
import org.ulmus.geometry.Sampler;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.input.InputException;
import org.ulmus.model.Metric;
import org.ulmus.model.Model;
import org.ulmus.model.Report;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.problem.Dataset;
import org.ulmus.problem.Problem;
import org.ulmus.problem.ProblemBuilder;
import org.ulmus.problem.Samples;

/** Fits of fixed size through the Java API. */
class FixedFitTest {
  private static final FitSettings SMALL = FitSettings.defaults().hiddenDim(40).device("reference");
  private static final double[][] TEST_POINTS = {{0.123}, {0.5}, {0.871}};

  private final Ulmus ulmus = Ulmus.open();

  @AfterEach
  void close() {
    ulmus.close();
  }

  private static ProblemBuilder createOscillatorBuilder() {
    return Problem.builder()
        .domain("x", 0, 1)
        .unknowns("u")
        .equation("u_xx + 4*u = 0")
        .exact("u", "sin(2*x)");
  }

  private static Problem createWellPosedProblem() {
    return createOscillatorBuilder().condition("u = sin(2*x) on boundary").build();
  }

  private static Samples createSamples(int count, long seed, DoubleFunction<double[]> function) {
    double[] x = new SplittableRandom(seed).doubles(count).toArray();
    return new Samples(
        Arrays2D.toColumn(x), Arrays.stream(x).mapToObj(function).toArray(double[][]::new));
  }

  private static Dataset createDataset(int count, DoubleFunction<double[]> function) {
    Samples samples = createSamples(count, 1, function);
    return Dataset.of(samples.inputs(), samples.outputs());
  }

  @ParameterizedTest
  @CsvSource({"qr, 1e-11", "rrqr, 1e-10", "ridge, 1e-5", "tikhonov, 1e-5", "bayesian, 1e-3"})
  void everySolverMeetsErrorBound(String solver, double maxError) {
    Report report = ulmus.solve(createWellPosedProblem(), SMALL.solver(solver)).report();
    assertThat(report.status()).isEqualTo(Status.FITTED);
    assertThat(report.accuracy().errorEstimate()).isEmpty();
    assertThat(report.accuracy().error().orElseThrow()).isLessThan(maxError);
    assertThat(report.effort().backend()).isEqualTo("reference");
  }

  @ParameterizedTest
  @CsvSource({"qr, 1e-9", "rrqr, 1e-9", "ridge, 1e-5", "tikhonov, 1e-5", "bayesian, 2e-3"})
  void offsetDoesNotIncreaseError(String solver, double maxError) {
    for (double offset : new double[] {20, 293.15, -101325}) {
      Problem problem =
          Problem.builder()
              .domain("x", 0, 1)
              .unknowns("u")
              .equation("u_xx + 4*(u - (" + offset + ")) = 0")
              .condition("u = " + offset + " + sin(2*x) on boundary")
              .build();
      Model model = ulmus.solve(problem, SMALL.solver(solver));
      assertThat(model.report().status()).isEqualTo(Status.FITTED);
      assertThat(model.predictAt(0.5)[0]).isCloseTo(offset + Math.sin(1), within(maxError));
      RealMatrix product =
          new Array2DRowRealMatrix(model.features().values(TEST_POINTS))
              .multiply(new Array2DRowRealMatrix(model.weights()));
      assertThat(product.getRow(1)).containsExactly(model.predictAt(0.5), within(1e-9));
    }
  }

  @ParameterizedTest
  @CsvSource({"20, 1e-2", "293, 1e-3", "293, 1e-5"})
  void rejectsFitThatMissesNarrowSource(double offset, double width) {
    Problem problem =
        Problem.builder()
            .domain("x", 0, 1)
            .unknowns("u")
            .equation("-u_xx = 1 + exp(-((x - 0.37)/" + width + ")^2)/" + width)
            .condition("u = " + offset + " on boundary")
            .build();
    assertThat(ulmus.solve(problem, SMALL).report().reason())
        .isInstanceOf(TerminationReason.ResidualTooLarge.class);
  }

  @Test
  void expiredDeadlineEndsWithTimeout() {
    assertThat(
            ulmus
                .solve(createWellPosedProblem(), SMALL.with("max_seconds", 1e-9))
                .report()
                .reason())
        .isInstanceOf(TerminationReason.Timeout.class);
  }

  @ParameterizedTest
  @EnumSource
  void everySamplerMeetsErrorBound(StandardSampler sampler) {
    assertThat(
            ulmus
                .solve(createWellPosedProblem(), SMALL.sampler(sampler))
                .report()
                .accuracy()
                .error()
                .orElseThrow())
        .isLessThan(1e-9);
  }

  @Test
  void usesCustomSamplerAndPointCounts() {
    AtomicInteger callCount = new AtomicInteger();
    Sampler countingSampler =
        (box, count, random) ->
            () -> new double[] {box.axes().get(0).at((callCount.getAndIncrement() + 0.5) / count)};
    Report report =
        ulmus
            .solve(createWellPosedProblem(), SMALL.sampler(countingSampler).points(77, 10))
            .report();
    assertThat(callCount).hasValue(77);
    assertThat(report.sizes()).isEqualTo(new Report.Sizes(1, 40, 77, 2, OptionalInt.empty()));
  }

  @Test
  void regressesSeveralOutputsAndScoresEachSplit() {
    DoubleFunction<double[]> function = x -> new double[] {Math.sin(3 * x), 100 * x * x};
    Dataset data =
        createDataset(300, function)
            .withValidation(createSamples(50, 2, function))
            .withTest(createSamples(50, 3, x -> new double[] {Math.sin(3 * x) + 2, 100 * x * x}));
    Model model = ulmus.fit(data, FitSettings.defaults());
    assertThat(model.predictAt(0.5)).containsExactly(function.apply(0.5), within(1e-3));
    assertThat(model.provenance().settings())
        .containsEntry("fit.solver", "ridge")
        .containsEntry("fit.activation", "tanh")
        .containsEntry("seed", "42");
    assertThat(model.report().scores().get("validation").get(Metric.RELATIVE_L2)).isLessThan(1e-4);
    assertThat(model.report().scores().get("test").get(Metric.MAE)).isCloseTo(1, within(1e-3));
    RealMatrix product =
        new Array2DRowRealMatrix(model.features().values(TEST_POINTS))
            .multiply(new Array2DRowRealMatrix(model.weights()));
    assertThat(product.getRow(1)).containsExactly(model.predictAt(0.5), within(1e-9));
    assertThat(model.weights().length).isEqualTo(200);
  }

  @Test
  void dataReplaceConditions() {
    Model model =
        ulmus.fit(
            createDataset(2, x -> new double[] {Math.sin(2 * x)}),
            createOscillatorBuilder().build(),
            SMALL);
    assertThat(model.report().accuracy().error().orElseThrow()).isLessThan(1e-8);
  }

  @Test
  void noisyDataDoNotBiasWellPosedProblem() {
    SplittableRandom noise = new SplittableRandom(7);
    Report report =
        ulmus
            .fit(
                createDataset(300, x -> new double[] {noise.nextGaussian(Math.sin(2 * x), 0.3)}),
                createWellPosedProblem(),
                SMALL)
            .report();
    assertThat(report.status()).isEqualTo(Status.FITTED);
    assertThat(report.accuracy().error().orElseThrow()).isLessThan(1e-4);
  }

  @Test
  void dataConstrainEachUnknownOfSystem() {
    Problem rotation =
        Problem.builder()
            .domain("t", 0, 1)
            .unknowns("u", "v")
            .equation("u_t = v")
            .equation("v_t = -u")
            .build();
    Model model =
        ulmus.fit(createDataset(1, t -> new double[] {Math.sin(t), Math.cos(t)}), rotation, SMALL);
    assertThat(model.predictAt(0.25))
        .containsExactly(new double[] {Math.sin(0.25), Math.cos(0.25)}, within(1e-9));
  }

  @Test
  void standardDeviationMatchesPosteriorCovariance() {
    Dataset data = createDataset(30, x -> new double[] {x, -x}).withWeight(25);
    Model model =
        ulmus.fit(
            data,
            FitSettings.defaults().hiddenDim(8).solver("bayesian").with("prior_precision", 0.5));
    RealMatrix features =
        new Array2DRowRealMatrix(model.features().values(data.training().inputs()));
    RealMatrix precision =
        features
            .transpose()
            .multiply(features)
            .scalarMultiply(25)
            .add(MatrixUtils.createRealIdentityMatrix(8).scalarMultiply(0.5));
    assertThat(
            new Array2DRowRealMatrix(model.posterior().orElseThrow().precision())
                .subtract(precision)
                .getNorm())
        .isLessThan(1e-10);
    RealMatrix testFeatures = new Array2DRowRealMatrix(model.features().values(TEST_POINTS));
    RealMatrix covariance =
        testFeatures.multiply(
            new LUDecomposition(precision).getSolver().solve(testFeatures.transpose()));
    for (int i = 0; i < TEST_POINTS.length; i++) {
      double expected = Math.sqrt(covariance.getEntry(i, i));
      assertThat(model.standardDeviation(TEST_POINTS)[i])
          .containsExactly(new double[] {expected, expected}, within(1e-12));
    }
    assertThatThrownBy(() -> ulmus.fit(data, SMALL).standardDeviation(TEST_POINTS))
        .hasMessageContaining("bayesian");
  }

  @Test
  void largeCurvaturePenaltyYieldsLeastSquaresLine() {
    double[] x = IntStream.rangeClosed(0, 20).mapToDouble(i -> i / 10.0 - 1).toArray();
    double[] squares = Arrays.stream(x).map(value -> value * value).toArray();
    Model model =
        ulmus.fit(
            Dataset.of(Arrays2D.toColumn(x), squares),
            SMALL.solver("tikhonov").with("penalty", "lap(u)").ridgeLambda(1e6));
    assertThat(model.predictAt(0.9)[0])
        .isCloseTo(Arrays.stream(squares).average().orElseThrow(), within(1e-5));
  }

  @Test
  void automaticFrequenciesResolveHighFrequencyTarget() {
    Dataset data = createDataset(400, x -> new double[] {Math.sin(40 * x)});
    FitSettings fourier = SMALL.features("fourier").solver("qr");
    double[] expected =
        Arrays.stream(TEST_POINTS).mapToDouble(point -> Math.sin(40 * point[0])).toArray();
    assertThat(ulmus.fit(data, fourier).score(TEST_POINTS, expected, Metric.MAX_ERROR))
        .isGreaterThan(1e-4);
    assertThat(
            ulmus
                .fit(data, fourier.with("freq_init", "auto"))
                .score(TEST_POINTS, expected, Metric.MAX_ERROR))
        .isLessThan(1e-7);
  }

  @Test
  void reportsLargeResidualAndMissingCondition() {
    Report underresolved = ulmus.solve(createWellPosedProblem(), SMALL.hiddenDim(2)).report();
    assertThat(underresolved.status()).isEqualTo(Status.NOT_CONVERGED);
    assertThat(underresolved.reason()).isInstanceOf(TerminationReason.ResidualTooLarge.class);
    Report underdetermined =
        ulmus
            .solve(
                createOscillatorBuilder().condition("u = 0 on x = 0").build(),
                SMALL.solver("ridge"))
            .report();
    assertThat(underdetermined.status()).isEqualTo(Status.NOT_CONVERGED);
    assertThat(underdetermined.reason())
        .isInstanceOf(TerminationReason.MissingAxisConditions.class);
  }

  @Test
  void rejectsNonSmoothActivationOnlyIfDerivativesAreRequired() {
    FitSettings nonSmooth = SMALL.activation("max(z, 0)");
    assertThatThrownBy(() -> ulmus.solve(createWellPosedProblem(), nonSmooth))
        .hasMessageContainingAll("max(z, 0)", "order 2");
    assertThat(
            ulmus.fit(createDataset(200, x -> new double[] {x * x}), nonSmooth).predictAt(0.5)[0])
        .isCloseTo(0.25, within(0.02));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          hiden_dim  | 5      | Did you mean 'hidden_dim'?
          hidden_dim | 2.5    | an integer
          hidden_dim | 0      | from 1 to
          w_scale    | -1     | greater than 0
          activation | absent | Choose from: gaussian, gelu
          activation | log(z) | not finite
          solver     | qrr    | Did you mean 'qr'?
          tableau    | gauss  | does not apply here
          """)
  void rejectsInvalidSettings(String key, String value, String message) {
    assertThatThrownBy(() -> ulmus.solve(createWellPosedProblem(), SMALL.with(key, value)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void reportsInapplicableSettings() {
    assertThat(ulmus.solve(createWellPosedProblem(), SMALL.ridgeLambda(1)).report().notes())
        .singleElement()
        .asString()
        .contains("ridge_lambda has no effect");
    assertThatThrownBy(
            () -> ulmus.solve(createWellPosedProblem(), FitSettings.defaults().solver("ridge")))
        .hasMessageContaining("needs fit.hidden_dim");
  }

  @Test
  void interruptCancelsSolve() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> ulmus.solve(createWellPosedProblem()))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }
}
