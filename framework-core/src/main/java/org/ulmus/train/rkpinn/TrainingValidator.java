package org.ulmus.train.rkpinn;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.ulmus.compute.Device;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.geometry.regions.Face;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;
import org.ulmus.network.Network;
import org.ulmus.network.NetworkProgram;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.ErrorScale;
import org.ulmus.numerics.Vectors;
import org.ulmus.train.Loss;
import org.ulmus.train.TrainSettings;

/** Evaluates the residuals of a trained network at validation points. */
final class TrainingValidator {

  /** A boundary coefficient below this fraction of its interior RMS value is treated as zero. */
  private static final double ZERO_THRESHOLD = 1e-3;

  private static final int VALIDATION_POINT_COUNT = 256;
  private static final int FACE_POINT_COUNT = 16;

  private final Device device;
  private final EvolutionProblem evolutionProblem;
  private final Network network;
  private final RandomGenerator random;
  private final Optional<TerminationReason> deficit;
  private final double[] variations;
  private final double[] termMagnitudes;
  private double initialResidual;

  /** The maximum relative residual, in continuous time, of the equations and conditions. */
  final double residual;

  TrainingValidator(
      Device device,
      EvolutionProblem evolutionProblem,
      TrainSettings settings,
      LossBuilder lossBuilder,
      Network network,
      RandomGenerator random) {
    this.device = device;
    this.evolutionProblem = evolutionProblem;
    this.network = network;
    this.random = random;
    termMagnitudes = new double[evolutionProblem.unknowns.size()];
    variations = new double[termMagnitudes.length];
    double maxResidual;
    try (Objective boundaryObjective =
        new Objective(device, network.architecture(), lossBuilder.createBoundaryTerms(), random)) {
      maxResidual = Math.sqrt(boundaryObjective.computeLoss(network.toParameterArray()).total());
    }
    double[][] initialPoints =
        InitialValues.samplePoints(
            evolutionProblem,
            settings.withSampler(StandardSampler.SOBOL),
            VALIDATION_POINT_COUNT / 4,
            random);
    double[][] initialValues = network.evaluate(device, initialPoints);
    for (int k = 0; k < initialValues.length; k++) {
      Expr u = network.formulas().get(k);
      double[][] interiorValues =
          evaluate(
              Face.ofInterior(evolutionProblem.domain),
              VALIDATION_POINT_COUNT,
              u,
              u.diff(Expr.coordinate(Box.TIME)),
              substituteSolution(evolutionProblem.rates.get(k)));
      int column = (k + 1) * evolutionProblem.domain.dimensions();
      double[] expected =
          Arrays.stream(initialPoints).mapToDouble(point -> point[column]).toArray();
      variations[k] =
          computeVariation(
              DoubleStream.concat(Arrays.stream(interiorValues[0]), Arrays.stream(expected))
                  .toArray());
      termMagnitudes[k] =
          Math.max(
                  Vectors.computeRms(interiorValues[1]),
                  variations[k] / evolutionProblem.getTimeSpan().width())
              + Vectors.computeRms(interiorValues[2]);
      maxResidual =
          Math.max(
              maxResidual,
              Vectors.computeRelativeError(
                  Vectors.computeRms(Vectors.subtract(interiorValues[1], interiorValues[2])),
                  termMagnitudes[k]));
      initialResidual =
          Math.max(
              initialResidual,
              Vectors.computeRelativeError(
                  Vectors.computeRms(Vectors.subtract(initialValues[k], expected)), variations[k]));
    }
    residual = Math.max(maxResidual, initialResidual);
    deficit =
        Arrays.stream(evolutionProblem.getSpaceAxes())
            .boxed()
            .flatMap(axis -> Stream.of(findDeficit(axis, -1), findDeficit(axis, 1)))
            .flatMap(Optional::stream)
            .findFirst();
  }

  /**
   * Measures variation about the mean, so that an offset, such as 273 in a temperature, does not
   * reduce the relative residual.
   */
  private double computeVariation(double[] values) {
    double mean = Arrays.stream(values).sum() / values.length;
    return ErrorScale.limitRange(
        Math.abs(mean),
        2 * Vectors.computeRms(Arrays.stream(values).map(value -> value - mean).toArray()),
        evolutionProblem.problem.tolerance());
  }

  /**
   * A derivative of order n requires n/2 conditions on each face and, if n is odd, one more on an
   * inflow face. Its coefficient may depend on the solution, so this is checked after training.
   */
  private Optional<TerminationReason> findDeficit(int axis, int outwardSign) {
    Box.Axis range = evolutionProblem.domain.axes().get(axis);
    if (evolutionProblem.problem.periodic().contains(range.name())) {
      return Optional.empty();
    }
    double position = outwardSign < 0 ? range.low() : range.high();
    Expr x = evolutionProblem.domain.coordinates().get(axis);
    int requiredCount = 0;
    for (int k = 0; k < evolutionProblem.unknowns.size(); k++) {
      Expr unknown = evolutionProblem.unknowns.get(k);
      Expr rate = evolutionProblem.rates.get(k);
      int order = evolutionProblem.getOrder(unknown, axis);
      Expr coefficient = substituteSolution(rate.diff(unknown.diff(x, order)));
      if (order == 0 || coefficient.equals(Expr.ZERO)) {
        continue;
      }
      double[][] faceValues =
          evaluate(
              Face.ofInterior(evolutionProblem.domain).withFixedCoordinate(axis, position),
              FACE_POINT_COUNT,
              coefficient,
              substituteSolution(rate));
      double threshold =
          ZERO_THRESHOLD
              * Vectors.computeRms(
                  evaluate(Face.ofInterior(evolutionProblem.domain), FACE_POINT_COUNT, coefficient)[
                      0]);
      // Where the equation is singular, as at r = 0, boundedness replaces the condition.
      if (Arrays2D.isFinite(faceValues) && Vectors.computeMaxNorm(faceValues[0]) > threshold) {
        boolean coupled =
            evolutionProblem.unknowns.stream()
                .anyMatch(other ->
                    !other.equals(unknown) && !rate.diff(other.diff(x, order)).equals(Expr.ZERO));
        int inflowSign = outwardSign * (order % 4 == 1 ? 1 : -1);
        requiredCount +=
            order / 2
                + (order % 2 == 1
                        && !coupled
                        && Arrays.stream(faceValues[0])
                            .anyMatch(value -> inflowSign * value > threshold)
                    ? 1
                    : 0);
      }
    }
    long givenCount =
        evolutionProblem
            .streamBoundaryConditions()
            .filter(condition -> condition.axis() == axis && condition.position() == position)
            .count();
    return givenCount >= requiredCount
        ? Optional.empty()
        : Optional.of(
            new TerminationReason.MissingBoundaryConditions(
                Map.of(range.name(), position), requiredCount, (int) givenCount));
  }

  /**
   * Returns the maximum relative RMS residual of the equations at {@code points}, and of the
   * initial conditions at their positions in space.
   */
  double computeResidualAt(double[][] points) {
    double[][] initialPoints = Arrays.stream(points).map(double[]::clone).toArray(double[][]::new);
    for (double[] point : initialPoints) {
      point[evolutionProblem.timeAxis] = evolutionProblem.getTimeSpan().low();
    }
    double maxResidual = 0;
    for (int k = 0; k < variations.length; k++) {
      Expr u = evolutionProblem.unknowns.get(k);
      double equationNorm =
          computeRmsAt(
              points, u.diff(Expr.coordinate(Box.TIME)).minus(evolutionProblem.rates.get(k)));
      double initialNorm =
          computeRmsAt(initialPoints, u.minus(evolutionProblem.initialValues.getOrDefault(u, u)));
      maxResidual =
          Math.max(
              maxResidual,
              Math.max(
                  Vectors.computeRelativeError(equationNorm, termMagnitudes[k]),
                  Vectors.computeRelativeError(initialNorm, variations[k])));
    }
    return maxResidual;
  }

  private double computeRmsAt(double[][] points, Expr expr) {
    return Vectors.computeRms(
        new Network(network.architecture(), network.parameters(), List.of(substituteSolution(expr)))
            .evaluate(device, points)[0]);
  }

  private Expr substituteSolution(Expr expr) {
    return evolutionProblem.substituteUnknowns(network.formulas(), expr);
  }

  private double[][] evaluate(Face face, int pointCount, Expr... quantities) {
    return new NetworkProgram(device, network.architecture(), List.of(quantities), List.of())
        .evaluate(
            network.toParameterArray(),
            face.samplePoints(StandardSampler.SOBOL, pointCount, random));
  }

  /**
   * Returns whether the residual is too large because of the network, rather than missing
   * conditions or initial values that the loss does not penalize.
   */
  boolean isLimitedByNetwork(Loss loss) {
    return residual > Status.MAX_FITTED_RESIDUAL
        && deficit.isEmpty()
        && !(initialResidual > Status.MAX_FITTED_RESIDUAL && loss.total() < 1e-12);
  }

  TerminationReason determineReason(
      OptimizerLoop optimizerLoop, ResolvedTrainSettings resolvedSettings) {
    if (optimizerLoop.stopReason == OptimizerLoop.StopReason.NOT_FINITE) {
      return new TerminationReason.NonFiniteLoss(
          optimizerLoop.lossHistory.size(), findNonFiniteTerm(optimizerLoop.loss));
    }
    if (deficit.isPresent()) {
      return deficit.get();
    }
    if (initialResidual > Status.MAX_FITTED_RESIDUAL
        && (resolvedSettings.initialWeight == 0 || optimizerLoop.loss.initial() < 1e-6)) {
      return new TerminationReason.InitialValuesNotEnforced(
          initialResidual, resolvedSettings.initialWeight);
    }
    TerminationReason.OptimizerStop stop =
        switch (optimizerLoop.stopReason) {
          case LOSS_TARGET -> TerminationReason.OptimizerStop.LOSS_TARGET;
          case STEP_LIMIT -> TerminationReason.OptimizerStop.STEP_LIMIT;
          default -> TerminationReason.OptimizerStop.STAGNATION;
        };
    return residual <= Status.MAX_FITTED_RESIDUAL
        ? new TerminationReason.Trained(stop, optimizerLoop.loss.total())
        : new TerminationReason.ResidualTooLarge("", residual, suggestSetting(stop));
  }

  /** Returns the setting that limits the accuracy of a training that ended by {@code stop}. */
  static String suggestSetting(TerminationReason.OptimizerStop stop) {
    return switch (stop) {
      case LOSS_TARGET -> "train.n_x_train";
      case STEP_LIMIT -> "train.steps";
      case STAGNATION -> "train.width";
    };
  }

  private static String findNonFiniteTerm(Loss loss) {
    if (!Double.isFinite(loss.equations())) {
      return "equations";
    }
    return Double.isFinite(loss.initial()) ? "boundary conditions" : "initial values";
  }
}
