package org.ulmus.train.rkpinn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.ulmus.compute.Deadline;
import org.ulmus.compute.Device;
import org.ulmus.context.TerminationMessages;
import org.ulmus.discovery.SelectedDevice;
import org.ulmus.input.InputException;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.model.ParameterEstimation;
import org.ulmus.model.Report;
import org.ulmus.model.TerminationReason;
import org.ulmus.model.solution.ExactError;
import org.ulmus.model.solution.Solution;
import org.ulmus.network.Network;
import org.ulmus.train.TrainingStep;

/** One complete training and its validation. */
final class TrainingRun {
  /**
   * The square root of the target loss, divided by the tolerance. On stable problems, the square
   * root of the loss exceeds the error.
   */
  private static final double TOLERANCE_SAFETY_FACTOR = 0.5;

  private static final int MAX_HORIZONS = 18;
  private static final int STEPS_PER_HORIZON = 30;

  final ResolvedTrainSettings resolvedSettings;
  Solution solution;
  TrainingValidator validator;

  private final Device device;
  private final EvolutionProblem evolutionProblem;
  private final Deadline deadline;
  private final Consumer<TrainingStep> listener;
  private final RandomGenerator random;
  private final Ansatz ansatz;
  private final LossBuilder lossBuilder;
  private final double[][] initialPoints;
  private final List<Double> lossHistory = new ArrayList<>();
  private OptimizerLoop optimizerLoop;
  private int conditionPointCount;
  private boolean interrupted;

  /**
   * Trains on the entire time span or, if {@code causal}, first on an increasing number of slabs.
   * That tracks a growing solution from its initial values; otherwise the later slabs could
   * converge to a steady state and dominate the initial term.
   */
  TrainingRun(
      Device device,
      EvolutionProblem evolutionProblem,
      ResolvedTrainSettings resolvedSettings,
      boolean causal,
      Deadline deadline,
      Consumer<TrainingStep> listener) {
    this.deadline = deadline;
    this.listener = listener;
    this.device = device;
    this.evolutionProblem = evolutionProblem;
    this.resolvedSettings = resolvedSettings;
    random = new SplittableRandom(resolvedSettings.settings.seed());
    initialPoints =
        InitialValues.samplePoints(
            evolutionProblem,
            resolvedSettings.settings,
            Math.max(128, 2 * resolvedSettings.pointsPerSlab),
            random);
    if (initialPoints.length == 0 && resolvedSettings.initialWeight > 0) {
      throw new InputException(
          "Training needs an initial value for each of "
              + evolutionProblem.problem.unknowns()
              + ". Add a condition such as 'u = 0 on t = 0'.");
    }
    ansatz = new Ansatz(evolutionProblem, initialPoints);
    lossBuilder = new LossBuilder(evolutionProblem, resolvedSettings, ansatz);
    double[] initialParameters =
        resolvedSettings
            .findResumedNetwork()
            .map(Network::toParameterArray)
            .orElseGet(() -> resolvedSettings.architecture.sampleInitialParameters(random));
    int horizonCount = causal ? Math.min(MAX_HORIZONS, resolvedSettings.getSlabCount()) : 1;
    double targetLoss = Math.pow(TOLERANCE_SAFETY_FACTOR * evolutionProblem.problem.tolerance(), 2);
    for (int horizon = 1; horizon < horizonCount && deadline.getRemainingSeconds() > 0; horizon++) {
      try (Objective objective =
          createObjective(horizon * resolvedSettings.getSlabCount() / horizonCount)) {
        initialParameters =
            runOptimizer(objective, initialParameters, STEPS_PER_HORIZON, targetLoss, _ -> {})
                .parameters;
      }
    }
    trainAndValidate(initialParameters, targetLoss);
  }

  /**
   * Continues training to the loss at which the error would meet the tolerance, if it is
   * proportional to the residuals.
   */
  void reduceError(double errorEstimate) {
    trainAndValidate(
        optimizerLoop.parameters,
        optimizerLoop.loss.total()
            * Math.pow(
                TOLERANCE_SAFETY_FACTOR * evolutionProblem.problem.tolerance() / errorEstimate, 2));
  }

  private void trainAndValidate(double[] initialParameters, double targetLoss) {
    int previousStepCount = Math.max(0, lossHistory.size() - 1);
    try (Objective objective = createObjective(resolvedSettings.getSlabCount())) {
      optimizerLoop =
          runOptimizer(
              objective,
              initialParameters,
              resolvedSettings.maxStepCount - previousStepCount,
              targetLoss,
              step ->
                  listener.accept(
                      new TrainingStep(
                          previousStepCount + step.step(),
                          resolvedSettings.maxStepCount,
                          step.loss())));
      conditionPointCount = objective.getSampleCounts().skip(1).sum();
    }
    appendHistory(lossHistory, optimizerLoop.lossHistory);
    // Clears the interrupt flag so that the checkpoint can be validated. The caller restores it.
    interrupted =
        Thread.interrupted() || optimizerLoop.stopReason == OptimizerLoop.StopReason.INTERRUPTED;
    Network network =
        new Network(
            resolvedSettings.architecture,
            Arrays.stream(optimizerLoop.parameters).boxed().toList(),
            ansatz.formulas);
    try (var _ = Profiler.enter(Phase.ESTIMATION)) {
      validator =
          new TrainingValidator(
              device, evolutionProblem, resolvedSettings.settings, lossBuilder, network, random);
    }
    solution = new Solution.Trained(evolutionProblem.problem.unknowns(), network);
  }

  /** A continuation starts with the loss of the parameters at which {@code history} ends. */
  private static void appendHistory(List<Double> history, List<Double> continuation) {
    history.addAll(continuation.stream().skip(history.isEmpty() ? 0 : 1).toList());
  }

  private Objective createObjective(int slabCount) {
    return new Objective(
        device,
        resolvedSettings.architecture,
        lossBuilder.createTerms(initialPoints, slabCount),
        random);
  }

  private OptimizerLoop runOptimizer(
      Objective objective,
      double[] initialParameters,
      int maxStepCount,
      double targetLoss,
      Consumer<TrainingStep> stepListener) {
    Supplier<Optimizer> optimizerFactory =
        () ->
            switch (resolvedSettings.optimizer) {
              case "adam" ->
                  new Adam(
                      objective,
                      initialParameters,
                      resolvedSettings.options.positive("learning_rate", 1e-3),
                      maxStepCount,
                      random);
              case "lbfgs" -> new Lbfgs(objective, initialParameters);
              default -> new LevenbergMarquardt(objective, initialParameters);
            };
    return new OptimizerLoop(
        optimizerFactory,
        initialParameters,
        maxStepCount,
        targetLoss,
        resolvedSettings.optimizer.equals("adam"),
        deadline,
        stepListener);
  }

  /** Returns the reason that an interrupt or a timeout gives, if either ended the run. */
  Optional<TerminationReason> findCancellation() {
    if (interrupted) {
      return Optional.of(new TerminationReason.Interrupted());
    }
    return optimizerLoop.stopReason == OptimizerLoop.StopReason.TIMEOUT
        ? Optional.of(new TerminationReason.Timeout(deadline.getMaxSeconds()))
        : Optional.empty();
  }

  /** Returns why the run ended, as far as the residuals show. */
  TerminationReason determineReason() {
    return findCancellation()
        .orElseGet(() -> validator.determineReason(optimizerLoop, resolvedSettings));
  }

  /**
   * Returns whether the run failed with the default optimizer and step limit, and a larger network
   * might succeed.
   */
  boolean shouldRetry() {
    return resolvedSettings.optimizer.equals("lm")
        && !resolvedSettings.options.has("steps")
        && resolvedSettings.findResumedNetwork().isEmpty()
        && resolvedSettings.initialWeight > 0
        && findCancellation().isEmpty()
        && optimizerLoop.stopReason != OptimizerLoop.StopReason.NOT_FINITE
        && validator.isLimitedByNetwork(optimizerLoop.loss);
  }

  Report createReport(
      ErrorController.Outcome outcome, SelectedDevice selectedDevice, Profiler profiler) {
    List<Double> history = new ArrayList<>();
    resolvedSettings
        .settings
        .start()
        .ifPresent(model -> history.addAll(model.report().lossHistory()));
    appendHistory(history, lossHistory);
    String unusedOptionNote =
        resolvedSettings.options.has("learning_rate") && !resolvedSettings.optimizer.equals("adam")
            ? "train.learning_rate has no effect with the optimizer "
                + resolvedSettings.optimizer
                + "."
            : "";
    return new Report(
        outcome.reason(),
        TerminationMessages.describeTraining(
            outcome.reason(), outcome.errorEstimate(), evolutionProblem.problem.tolerance()),
        new Report.Accuracy(
            outcome.errorEstimate(),
            OptionalDouble.of(validator.residual),
            ExactError.computeRelativeError(device, evolutionProblem.problem, solution, random)),
        new Report.Sizes(
            1,
            resolvedSettings.architecture.width(),
            resolvedSettings.getSlabCount() * resolvedSettings.pointsPerSlab,
            conditionPointCount,
            OptionalInt.empty()),
        new Report.Statistics(
            Report.Method.TRAINING,
            selectedDevice.backend(),
            device.describe(),
            Math.max(0, history.size() - 1),
            Optional.empty(),
            profiler.getOperationCount(),
            profiler.getTimings()),
        ParameterEstimation.NONE,
        Map.of(),
        history,
        Stream.of(selectedDevice.performanceHint(), unusedOptionNote)
            .filter(note -> !note.isEmpty())
            .toList());
  }
}
