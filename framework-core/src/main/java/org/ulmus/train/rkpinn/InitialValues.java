package org.ulmus.train.rkpinn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.Face;
import org.ulmus.input.InputException;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.problem.Constraint;
import org.ulmus.problem.Location;
import org.ulmus.problem.Problem;
import org.ulmus.problem.Samples;
import org.ulmus.train.TrainSettings;

/**
 * The targets of the initial penalty: at each point, every unknown's value and then its gradient.
 */
final class InitialValues {
  /**
   * The finite-difference step as a fraction of the axis width. It balances fourth-order truncation
   * error against rounding.
   */
  private static final double RELATIVE_STEP = 3e-4;

  private InitialValues() {}

  /**
   * Returns points at the initial time, each followed by its targets, or none if an unknown has no
   * initial value.
   */
  static double[][] samplePoints(
      EvolutionProblem evolutionProblem,
      TrainSettings settings,
      int pointCount,
      RandomGenerator random) {
    if (settings.initialSamples().isPresent()) {
      return fromSamples(evolutionProblem, settings.initialSamples().get());
    }
    if (!evolutionProblem.initialValues.keySet().containsAll(evolutionProblem.unknowns)) {
      return new double[0][];
    }
    List<ToDoubleFunction<double[]>> targets = new ArrayList<>();
    for (Expr unknown : evolutionProblem.unknowns) {
      Expr value = Objects.requireNonNull(evolutionProblem.initialValues.get(unknown));
      Evaluator function = new Evaluator(value, evolutionProblem.domain.coordinates());
      targets.add(function::evaluate);
      for (int axis : evolutionProblem.getSpaceAxes()) {
        if (!value.find(Op.SAMPLED).isEmpty()) {
          targets.add(point ->
              computeCentralDifference(
                  function,
                  point,
                  axis,
                  RELATIVE_STEP * evolutionProblem.domain.axes().get(axis).width()));
          continue;
        }
        Expr derivative = value.diff(evolutionProblem.domain.coordinates().get(axis));
        targets.add(new Evaluator(derivative, evolutionProblem.domain.coordinates())::evaluate);
      }
    }
    Face initialFace =
        Face.ofInterior(evolutionProblem.domain)
            .withFixedCoordinate(evolutionProblem.timeAxis, evolutionProblem.getTimeSpan().low());
    return Arrays.stream(
            initialFace.samplePoints(
                settings.sampler(), initialFace.getFreeAxes().length == 0 ? 1 : pointCount, random))
        .map(point ->
            DoubleStream.concat(
                    Arrays.stream(point),
                    targets.stream().mapToDouble(target -> target.applyAsDouble(point)))
                .toArray())
        .toArray(double[][]::new);
  }

  /** Returns an initial condition for each unknown, whose values interpolate {@code samples}. */
  static List<Constraint> createConditions(EvolutionProblem evolutionProblem, Samples samples) {
    double[][] columns = Arrays2D.transpose(fromSamples(evolutionProblem, samples));
    int spaceAxis = 1 - evolutionProblem.timeAxis;
    Problem problem = evolutionProblem.problem;
    Location start = Location.at(Box.TIME, evolutionProblem.getTimeSpan().low());
    return IntStream.range(0, evolutionProblem.unknowns.size())
        .mapToObj(k -> {
          Expr unknown = evolutionProblem.unknowns.get(k);
          HermiteInterpolant interpolant =
              new HermiteInterpolant(columns[spaceAxis], columns[2 + 2 * k], columns[3 + 2 * k]);
          return new Constraint(
              unknown + " = samples on " + start,
              unknown.minus(
                  Expr.sampled("samples", point -> interpolant.evaluate(point[spaceAxis]))),
              start.findSurfaces(problem.region(), problem::boundary),
              Optional.of(start));
        })
        .toList();
  }

  private static double computeCentralDifference(
      Evaluator function, double[] point, int axis, double step) {
    DoubleUnaryOperator evaluateAtOffset =
        offset -> {
          double[] offsetPoint = point.clone();
          offsetPoint[axis] += offset * step;
          return function.evaluate(offsetPoint);
        };
    return (8 * (evaluateAtOffset.applyAsDouble(1) - evaluateAtOffset.applyAsDouble(-1))
            - (evaluateAtOffset.applyAsDouble(2) - evaluateAtOffset.applyAsDouble(-2)))
        / (12 * step);
  }

  /** Derivatives are those of the polynomial that interpolates the nearest five samples. */
  private static double[][] fromSamples(EvolutionProblem evolutionProblem, Samples samples) {
    int unknownCount = evolutionProblem.unknowns.size();
    if (evolutionProblem.domain.dimensions() != 2
        || samples.input(0).length != 1
        || samples.output(0).length != unknownCount
        || !evolutionProblem.initialValues.isEmpty()) {
      throw new InputException(
          "Initial samples require 1 space dimension, 1 input, "
              + unknownCount
              + " outputs and no initial condition, but the counts are "
              + (evolutionProblem.domain.dimensions() - 1)
              + ", "
              + samples.input(0).length
              + ", "
              + samples.output(0).length
              + " and "
              + evolutionProblem.initialValues.size()
              + ". In more dimensions, give a function.");
    }
    int[] sortedIndices =
        IntStream.range(0, samples.count())
            .boxed()
            .sorted(Comparator.comparingDouble(i -> samples.input(i)[0]))
            .mapToInt(i -> i)
            .toArray();
    double[] x = Arrays.stream(sortedIndices).mapToDouble(i -> samples.input(i)[0]).toArray();
    if (x.length < 2 || Arrays.stream(x).distinct().count() < x.length) {
      throw new InputException(
          "Initial samples require at least 2 positions and no duplicates, but have "
              + x.length
              + " positions, of which "
              + Arrays.stream(x).distinct().count()
              + " are distinct.");
    }
    int stencilSize = Math.min(5, x.length);
    double[][] points = new double[x.length][2 + 2 * unknownCount];
    for (int i = 0; i < x.length; i++) {
      int firstIndex = Math.max(0, Math.min(x.length - stencilSize, i - stencilSize / 2));
      double[] weights =
          TimeScheme.computeDerivativeWeights(
              Arrays.copyOfRange(x, firstIndex, firstIndex + stencilSize), i - firstIndex);
      points[i][evolutionProblem.timeAxis] = evolutionProblem.getTimeSpan().low();
      points[i][1 - evolutionProblem.timeAxis] = x[i];
      for (int k = 0; k < unknownCount; k++) {
        points[i][2 + 2 * k] = samples.output(sortedIndices[i])[k];
        for (int j = 0; j < stencilSize; j++) {
          points[i][3 + 2 * k] += weights[j] * samples.output(sortedIndices[firstIndex + j])[k];
        }
      }
    }
    return points;
  }
}
