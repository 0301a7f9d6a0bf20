package org.ulmus.train.rkpinn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.geometry.regions.Face;
import org.ulmus.network.Architecture;
import org.ulmus.numerics.ErrorScale;
import org.ulmus.numerics.Vectors;

/**
 * Represents each unknown as lift + scale · bubble · network. The lift interpolates the Dirichlet
 * values and the bubble vanishes on their faces, so those conditions hold exactly; the scale makes
 * the network's output dimensionless.
 */
final class Ansatz {
  private static final int PROBE_POINT_COUNT = 64;

  final List<Expr> formulas = new ArrayList<>();
  final List<Expr> lifts = new ArrayList<>();
  final double[] scales;

  /** Each row of {@code initialPoints}, which may be empty, is a point followed by its targets. */
  Ansatz(EvolutionProblem evolutionProblem, double[][] initialPoints) {
    int unknownCount = evolutionProblem.unknowns.size();
    int dimensionCount = evolutionProblem.domain.dimensions();
    scales = new double[unknownCount];

    List<Expr> bubbles = new ArrayList<>();
    for (int k = 0; k < unknownCount; k++) {
      int column = dimensionCount + k * dimensionCount;
      Expr lift =
          Expr.constant(
              Arrays.stream(initialPoints).mapToDouble(point -> point[column]).average().orElse(0));
      Expr bubble = Expr.ONE;
      for (int axis : evolutionProblem.getSpaceAxes()) {
        Box.Axis range = evolutionProblem.domain.axes().get(axis);
        Expr x = evolutionProblem.domain.coordinates().get(axis);
        Expr fraction = x.minus(range.low()).dividedBy(range.width());
        Optional<EvolutionProblem.BoundaryCondition> low =
            evolutionProblem.findDirichletCondition(
                evolutionProblem.unknowns.get(k), axis, range.low());
        Optional<EvolutionProblem.BoundaryCondition> high =
            evolutionProblem.findDirichletCondition(
                evolutionProblem.unknowns.get(k), axis, range.high());
        // Correcting axis after axis is Gordon and Hall's transfinite interpolation.
        Expr previousLift = lift;
        Function<EvolutionProblem.BoundaryCondition, Expr> correction =
            condition ->
                condition
                    .expression()
                    .minus(previousLift.substitute(Map.of(x, Expr.constant(condition.position()))));
        if (low.isPresent() && high.isPresent()) {
          lift =
              lift.plus(Expr.ONE.minus(fraction).times(correction.apply(low.get())))
                  .plus(fraction.times(correction.apply(high.get())));
          bubble = bubble.times(fraction.times(Expr.ONE.minus(fraction)).times(4));
        } else {
          lift = lift.plus(low.or(() -> high).map(correction).orElse(Expr.ZERO));
          bubble =
              bubble.times(
                  low.isPresent()
                      ? fraction
                      : high.isPresent() ? Expr.ONE.minus(fraction) : Expr.ONE);
        }
      }
      Evaluator liftEvaluator = new Evaluator(lift, evolutionProblem.domain.coordinates());
      scales[k] =
          Vectors.computeMaxNorm(
              Arrays.stream(initialPoints)
                  .mapToDouble(point -> point[column] - liftEvaluator.evaluate(point))
                  .toArray());
      lifts.add(lift);
      bubbles.add(bubble);
    }
    // An unknown may be forced only through another, whose scale must then be computed first.
    for (int sweep = 0; sweep < unknownCount; sweep++) {
      for (int k = 0; k < unknownCount; k++) {
        double forcedMagnitude =
            sweep == 0 || scales[k] == 0 ? estimateForcedMagnitude(evolutionProblem, k) : 0;
        boolean negligible =
            scales[k]
                <= Math.max(
                    1e-3 * forcedMagnitude,
                    1e-9
                        * computeRms(
                            evolutionProblem,
                            Face.ofInterior(evolutionProblem.domain),
                            lifts.get(k)));
        scales[k] = negligible ? forcedMagnitude : scales[k];
      }
    }
    for (int k = 0; k < unknownCount; k++) {
      double liftMagnitude =
          ErrorScale.compute(
              sampleValues(
                  evolutionProblem, Face.ofInterior(evolutionProblem.domain), lifts.get(k)),
              evolutionProblem.problem.tolerance());
      scales[k] = scales[k] > 0 ? scales[k] : liftMagnitude > 0 ? liftMagnitude : 1;
      formulas.add(
          lifts
              .get(k)
              .plus(bubbles.get(k).times(scales[k]).times(Architecture.createOutputSymbol(k))));
    }
  }

  /**
   * Estimates the change in unknown {@code k} due to its sources, its boundary fluxes and the other
   * unknowns.
   */
  private double estimateForcedMagnitude(EvolutionProblem evolutionProblem, int k) {
    List<Expr> initialState =
        IntStream.range(0, lifts.size())
            .mapToObj(j ->
                evolutionProblem.initialValues.getOrDefault(
                    evolutionProblem.unknowns.get(j), lifts.get(j)))
            .toList();
    List<Expr> perturbedState =
        IntStream.range(0, lifts.size())
            .mapToObj(j -> lifts.get(j).plus(j == k ? 0 : scales[j]))
            .toList();
    double maxMagnitude = 0;
    for (List<Expr> state : List.of(lifts, initialState, perturbedState)) {
      if (Expr.nodes(state).stream().noneMatch(node -> node.op() == Op.SAMPLED)) {
        maxMagnitude =
            Math.max(
                maxMagnitude,
                evolutionProblem.getTimeSpan().width()
                    * computeRms(
                        evolutionProblem,
                        Face.ofInterior(evolutionProblem.domain),
                        evolutionProblem.substituteUnknowns(state, evolutionProblem.rates.get(k))));
      }
    }
    double[] unitScales = new double[lifts.size()];
    unitScales[k] = 1;
    for (EvolutionProblem.BoundaryCondition condition : evolutionProblem.penalizedConditions) {
      if (condition.expression().find(Op.UNKNOWN).stream()
          .anyMatch(field -> field.name().equals(evolutionProblem.unknowns.get(k).name()))) {
        maxMagnitude =
            Math.max(
                maxMagnitude,
                computeRms(
                        evolutionProblem,
                        condition.face(),
                        evolutionProblem.substituteUnknowns(lifts, condition.expression()))
                    / evolutionProblem.estimateTermMagnitude(condition, lifts, unitScales));
      }
    }
    return maxMagnitude;
  }

  private static double computeRms(EvolutionProblem evolutionProblem, Face face, Expr expr) {
    return Vectors.computeRms(sampleValues(evolutionProblem, face, expr));
  }

  private static double[] sampleValues(EvolutionProblem evolutionProblem, Face face, Expr expr) {
    Evaluator function = new Evaluator(expr, evolutionProblem.domain.coordinates());
    return Arrays.stream(
            face.samplePoints(StandardSampler.SOBOL, PROBE_POINT_COUNT, new SplittableRandom(0)))
        .mapToDouble(function::evaluate)
        .filter(Double::isFinite)
        .toArray();
  }
}
