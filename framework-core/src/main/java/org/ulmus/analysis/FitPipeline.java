package org.ulmus.analysis;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.ulmus.adaptivity.AdaptiveSolver;
import org.ulmus.compute.Deadline;
import org.ulmus.compute.Device;
import org.ulmus.context.FitResult;
import org.ulmus.context.ResolvedSettings;
import org.ulmus.context.ResourceLimits;
import org.ulmus.context.SolveContext;
import org.ulmus.context.TerminationMessages;
import org.ulmus.discovery.SelectedDevice;
import org.ulmus.discovery.registry.Components;
import org.ulmus.discovery.registry.Devices;
import org.ulmus.features.Features;
import org.ulmus.fit.FitSettings;
import org.ulmus.fit.Progress;
import org.ulmus.forms.ComputationalDomain;
import org.ulmus.forms.FormSystem;
import org.ulmus.forms.LinearizedConstraint;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.CriticalPointFinder;
import org.ulmus.geometry.regions.Region;
import org.ulmus.input.InputException;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.io.Spool;
import org.ulmus.mesh.BasisOrder;
import org.ulmus.model.Metric;
import org.ulmus.model.Model;
import org.ulmus.model.Provenance;
import org.ulmus.model.Report;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;
import org.ulmus.model.solution.ExactError;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.problem.Dataset;
import org.ulmus.problem.Problem;
import org.ulmus.space.FeatureSpace;
import org.ulmus.spi.Basis;
import org.ulmus.spi.LeastSquares;
import org.ulmus.spi.Rows;
import org.ulmus.timestepping.TimeDiscretizationSelector;

/** Resolves the components of a fit, runs it, and builds its report. */
public final class FitPipeline {

  private static final int TIMEOUT_SCORE_SAMPLE_COUNT = 1000;

  private final Components components;
  private final Devices devices;
  private final Consumer<Progress> listener;

  /** Creates a pipeline that notifies {@code listener} after each iteration. */
  public FitPipeline(Components components, Devices devices, Consumer<Progress> listener) {
    this.components = components;
    this.devices = devices;
    this.listener = listener;
  }

  /** A result, with the method, the device and the random generator that produced it. */
  private record DriverRun(
      FitResult result, Report.Method method, SelectedDevice device, RandomGenerator random) {}

  /** Fits a problem, with or without data. With data, the fit has a fixed size. */
  public Model fit(Problem problem, Optional<Dataset> data, FitSettings settings) {
    return Profiler.profile(profiler ->
        fit(
            problem,
            data.map(set -> DatasetSplits.of(set, problem)),
            settings,
            List.of(),
            ResourceLimits.createDeadline(settings.options(), isAdaptive(data, settings)),
            profiler));
  }

  private static boolean isAdaptive(Optional<?> data, FitSettings settings) {
    return data.isEmpty() && !settings.options().has("hidden_dim");
  }

  private Model fit(
      Problem problem,
      Optional<DatasetSplits> data,
      FitSettings settings,
      List<String> initialNotes,
      Deadline deadline,
      Profiler profiler) {
    boolean adaptive = isAdaptive(data, settings);
    if (!adaptive && !(problem.parameters().isEmpty() && problem.measurements().isEmpty())) {
      throw new InputException(
          "fit.hidden_dim or a Dataset cannot be combined with parameters or measurements, whose"
              + " weight is chosen during adaptive refinement. Remove hidden_dim or the Dataset.");
    }

    ResolvedSettings resolvedSettings =
        new ResolvedSettings(
            settings,
            components,
            adaptive,
            problem.equations().isEmpty() && problem.conditions().isEmpty() ? "ridge" : "qr");
    resolvedSettings.notes.addAll(initialNotes);
    // A driver that has a result by the deadline returns it. Otherwise there is only zero to
    // report.
    DriverRun run =
        deadline
            .tryRun(() -> runDriver(problem, data, settings, resolvedSettings, adaptive))
            .orElseGet(() ->
                new DriverRun(
                    FitResult.createEmpty(
                        data.map(set -> Region.of(set.inputs())).orElse(problem.region()),
                        data.map(DatasetSplits::outputs).orElse(problem.unknowns()),
                        new TerminationReason.Timeout(deadline.getMaxSeconds())),
                    selectMethod(problem, adaptive, false),
                    devices.selectDevice(settings.placement(), 0),
                    new SplittableRandom(settings.seed())));
    FitResult result = run.result();
    SelectedDevice selectedDevice = run.device();

    Report.Accuracy accuracy =
        new Report.Accuracy(
            result.errorEstimate(),
            result.residual(),
            ExactError.computeRelativeError(
                selectedDevice.device(), problem, result.solution(), run.random()));
    Map<String, Map<Metric, Double>> scores =
        data.map(set ->
                deadline
                    .tryRun(() -> set.computeScores(selectedDevice.device(), result.solution()))
                    .orElseGet(() -> {
                      resolvedSettings.notes.add(
                          "Because of the timeout, the scores are those of at most the first "
                              + TIMEOUT_SCORE_SAMPLE_COUNT
                              + " rows of each split.");
                      return set.truncate(TIMEOUT_SCORE_SAMPLE_COUNT)
                          .computeScores(selectedDevice.device(), result.solution());
                    }))
            .orElse(Map.of());
    scores.forEach((split, metrics) -> {
      if (result.reason().status() != Status.NOT_CONVERGED
          && split.startsWith("held_out")
          && metrics.getOrDefault(Metric.R2, 1.0) < 0) {
        resolvedSettings.notes.add(
            "On "
                + split
                + " the fit is worse than the mean (R2 < 0). Check the inputs, and look for"
                + " outliers.");
      }
    });
    List<String> notes =
        Stream.concat(resolvedSettings.notes.stream(), Stream.of(selectedDevice.performanceHint()))
            .filter(note -> !note.isEmpty())
            .toList();
    Report.Statistics statistics =
        new Report.Statistics(
            run.method(),
            selectedDevice.backend(),
            selectedDevice.device().describe(),
            result.iterationCount(),
            result.marching(),
            profiler.getOperationCount(),
            profiler.getTimings());
    Report report =
        new Report(
            result.reason(),
            TerminationMessages.describe(
                result.reason(),
                result.errorEstimate(),
                problem.tolerance(),
                result.marching().map(Report.Marching::endTime).orElse(OptionalDouble.empty())),
            accuracy,
            result.sizes(),
            statistics,
            result.inference(),
            scores,
            List.of(),
            notes);
    return new Model(
        result.solution(),
        problem.createDefinitions(result.inference().values()),
        report,
        Provenance.ofCurrentRuntime(problem.toString(), resolvedSettings.toProvenanceMap()),
        devices.createCpuDeviceFactory(settings.placement()));
  }

  private DriverRun runDriver(
      Problem problem,
      Optional<DatasetSplits> data,
      FitSettings settings,
      ResolvedSettings resolvedSettings,
      boolean adaptive) {
    TimeDiscretizationSelector timeSelector =
        new TimeDiscretizationSelector(problem, adaptive, settings.options(), components);
    FormSystem system =
        timeSelector.system.orElseGet(
            () -> new FormSystem(problem, ComputationalDomain.of(problem, adaptive)));
    if (data.isEmpty()) {
      system.requireEnoughEquations();
    }
    SolveContext context = new SolveContext(system, resolvedSettings, settings, devices);
    resolvedSettings.notes.addAll(timeSelector.notes);
    Report.Method method = selectMethod(problem, adaptive, timeSelector.system.isPresent());
    FitResult result =
        switch (method) {
          case MARCHING -> timeSelector.integrate(context, listener);
          case FIXED_SIZE -> runFixedSize(context, data);
          default -> new AdaptiveSolver(context, problem.tolerance(), listener).run();
        };
    for (LinearizedConstraint constraint : system.constraints) {
      // No estimate covers a switch or a peak that the search did not reach.
      if (constraint.isSearchIncomplete()) {
        result =
            result.withReason(
                new TerminationReason.SearchLimit(
                    constraint.text, CriticalPointFinder.MAX_BOX_COUNT));
      }
    }
    return new DriverRun(result, method, context.getSelectedDevice(), context.random);
  }

  private static FitResult runFixedSize(SolveContext context, Optional<DatasetSplits> data) {
    boolean isRegression = context.system.constraints.isEmpty();
    if (context.settings.tunesRegularization()
        && (!isRegression || data.orElseThrow().weight() != 1)) {
      throw new InputException(
          "Cross-validation requires unweighted data and no equations or conditions. Give"
              + " fit.ridge_lambda or fit.prior_precision as a number.");
    }
    return isRegression
        ? new Regression(context, data.orElseThrow()).run()
        : new FixedFit(context, data).run();
  }

  private static Report.Method selectMethod(
      Problem problem, boolean adaptive, boolean timeStepping) {
    if (!adaptive) {
      return Report.Method.FIXED_SIZE;
    }
    if (timeStepping) {
      return Report.Method.MARCHING;
    }
    return problem.domain().names().contains(Box.TIME)
        ? Report.Method.SPACE_TIME
        : Report.Method.PATCHES;
  }

  /** Throws if {@code settings} has an unknown key. */
  public void requireKnownKeys(FitSettings settings) {
    ResolvedSettings.requireKnownKeys(settings.options(), components);
  }

  /** Fits data alone. The inputs are named x1, x2, ..., and the outputs u, or u1, u2, .... */
  public Model regress(Dataset data, FitSettings settings) {
    List<DoubleSummaryStatistics> ranges =
        Arrays.stream(Arrays2D.transpose(data.training().inputs()))
            .map(column -> Arrays.stream(column).summaryStatistics())
            .toList();
    return fit(
        DatasetSplits.createRegressionProblem(ranges, data.training().output(0).length),
        Optional.of(data),
        settings);
  }

  /**
   * Fits the {@code targets} columns to {@code inputs}, or to all other columns if that is empty.
   */
  public Model regress(Path table, List<String> inputs, List<String> targets, FitSettings settings)
      throws IOException {
    FitSettings tuned =
        new ResolvedSettings(settings, components, false, "ridge").enableAutoTuning();
    Deadline deadline = ResourceLimits.createDeadline(settings.options(), false);
    try (Spool spool = new Spool()) {
      DataTable data = new DataTable(table, inputs, targets, settings.options(), spool, deadline);
      return components.runWithErrorTranslation(() ->
          Profiler.profile(profiler ->
              fit(data.problem, Optional.of(data.splits), tuned, data.notes, deadline, profiler)));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** Solves {@code rows} with the solver that {@code settings} names. */
  public LeastSquares solveLeastSquares(Rows rows, FitSettings settings) {
    Device device =
        devices
            .selectDevice(
                settings.placement(),
                2.0 * (double) rows.count() * rows.features() * rows.features())
            .device();
    return new ResolvedSettings(settings, components, false, "qr")
        .solve(device, rows)
        .orElseThrow(() ->
            new InputException(
                "The solver's weights are not finite. Choose units that keep values"
                    + " between 1e-100 and 1e100."));
  }

  /** Generates features on unscaled coordinates. */
  public Features generateFeatures(int dimensions, FitSettings settings) {
    Box unitBox = Box.EMPTY;
    do {
      unitBox = unitBox.with("x" + (unitBox.dimensions() + 1), -1, 1);
    } while (unitBox.dimensions() < dimensions);
    if (dimensions < 1) {
      throw new InputException("Features need at least one dimension, not " + dimensions + ".");
    }
    ResolvedSettings resolvedSettings = new ResolvedSettings(settings, components, false, "qr");
    // Without a problem, use the largest bandwidth that this feature count resolves.
    OptionalDouble scale =
        resolvedSettings.requiresScaleSearch()
            ? OptionalDouble.of(
                BasisOrder.createIsotropic(resolvedSettings.getHiddenDim(), dimensions)
                    .computeBandwidths(1e-9)[0])
            : OptionalDouble.empty();
    Basis basis =
        resolvedSettings.generateBasis(
            dimensions,
            resolvedSettings.getHiddenDim(),
            scale,
            new SplittableRandom(settings.seed()));
    return new Features(
        FeatureSpace.of(unitBox, basis, _ -> 1),
        devices.createCpuDeviceFactory(settings.placement()));
  }
}
