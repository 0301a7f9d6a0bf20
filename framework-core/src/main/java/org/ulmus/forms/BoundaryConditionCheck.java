package org.ulmus.forms;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.geometry.regions.TrimmedSurface;

/**
 * Finds boundary points with too few or too many conditions. The resulting null function may be too
 * steep for any refinement iteration to resolve, as around a small hole.
 */
public final class BoundaryConditionCheck {
  private static final int SAMPLE_COUNT = 200;

  /** A coefficient below this fraction of its RMS value is treated as zero. */
  private static final double ZERO_THRESHOLD = 1e-6;

  private static final int MAX_UNKNOWNS = 12;

  /**
   * A point with too few conditions; {@code surplus} is one with too many. Both are empty if both
   * kinds occur, or if a condition holds on an interior plane, since one condition may replace
   * another.
   */
  final Optional<ConditionMismatch.AtPoint> deficit;

  public final Optional<ConditionMismatch.AtPoint> surplus;

  private final List<ConditionMismatch.AtPoint> deficits = new ArrayList<>();
  private final List<ConditionMismatch.AtPoint> surpluses = new ArrayList<>();
  private final FormSystem system;
  private final List<Map<Expr, Evaluator>> coefficients = new ArrayList<>();

  public BoundaryConditionCheck(FormSystem system) {
    this.system = system;
    for (LinearizedConstraint equation : system.equations) {
      Map<Expr, Evaluator> evaluators = new LinkedHashMap<>();
      equation.linearized.coefficients.forEach(
          (field, coefficient) -> evaluators.put(field, equation.createEvaluator(coefficient)));
      coefficients.add(evaluators);
    }
    int dimensionCount = system.domain.dimensions();
    List<TrimmedSurface> conditionSurfaces =
        system.conditions.stream()
            .flatMap(condition -> condition.surfaces.stream())
            .filter(conditionSurface ->
                conditionSurface.getParameterBox().dimensions() == dimensionCount - 1)
            .toList();
    boolean hasInteriorCondition =
        conditionSurfaces.stream()
            .anyMatch(conditionSurface ->
                !conditionSurface.isBoundary()
                    && conditionSurface
                        .getFace()
                        .filter(face -> system.domain.isTime(face.getNormalAxis()))
                        .isEmpty());
    if (!hasInteriorCondition
        && system.equations.size() == system.unknowns.size()
        && system.unknowns.size() <= MAX_UNKNOWNS) {
      int sampleCount =
          dimensionCount == 1
              ? 1
              : conditionSurfaces.stream().allMatch(TrimmedSurface::isEntireFace)
                      && system.problem.region().isBox()
                  ? 2
                  : SAMPLE_COUNT;
      system.problem.boundary().forEach(surface -> checkSurface(surface, sampleCount));
    }
    deficit = deficits.stream().findFirst().filter(_ -> surpluses.isEmpty());
    surplus = surpluses.stream().findFirst().filter(_ -> deficits.isEmpty());
  }

  /**
   * Records mismatches on {@code boundarySurface}: equations of total order n along the normal
   * require n/2 conditions at each boundary point.
   */
  private void checkSurface(TrimmedSurface boundarySurface, int sampleCount) {
    Supplier<double[]> sampleSupplier =
        StandardSampler.SOBOL.sample(
            boundarySurface.getParameterBox(), sampleCount, new SplittableRandom(0));
    for (int i = 0; i < sampleCount; i++) {
      double[] surfaceParameters = sampleSupplier.get();
      double[] point = boundarySurface.evaluateIfInside(surfaceParameters);
      int order = point == null ? -1 : computeNormalOrder(point);
      if (point == null || order <= 0) {
        continue;
      }
      long givenCount =
          system.conditions.stream()
              .filter(condition ->
                  condition.surfaces.stream()
                      .anyMatch(
                          surface -> surface.containsPointOf(boundarySurface, surfaceParameters)))
              .count();
      if (givenCount < order / 2 || givenCount > (order + 1) / 2) {
        int requiredCount = givenCount < order / 2 ? order / 2 : (order + 1) / 2;
        (givenCount < requiredCount ? deficits : surpluses)
            .add(
                new ConditionMismatch.AtPoint(
                    system.nameCoordinates(point), requiredCount, (int) givenCount));
      }
    }
  }

  /**
   * Returns the degree of the equations' determinant along the normal; negative if they are
   * singular.
   */
  private int computeNormalOrder(double[] point) {
    int unknownCount = system.unknowns.size();
    int dimensionCount = system.domain.dimensions();
    // maxOrders[subset] is the maximum total order over all one-to-one assignments of the first
    // bitCount(subset) equations to the unknowns in subset.
    int[] maxOrders = new int[1 << unknownCount];
    Arrays.fill(maxOrders, 1, maxOrders.length, Integer.MIN_VALUE / 2);
    int[][] orders = new int[unknownCount][unknownCount];
    for (int i = 0; i < unknownCount; i++) {
      Arrays.fill(orders[i], -dimensionCount * 100);
      Map<List<Integer>, double[]> symbols = new HashMap<>();
      for (Map.Entry<Expr, Evaluator> term : coefficients.get(i).entrySet()) {
        Expr field = term.getKey();
        double value = term.getValue().evaluate(point);
        if (!Double.isFinite(value)) {
          return -1;
        }
        double direction =
            field.derivativeAxes().stream()
                .mapToDouble(axis -> point[dimensionCount + system.domain.names().indexOf(axis)])
                .reduce(1, (a, b) -> a * b);
        int k = system.unknowns.indexOf(field.name());
        double[] symbol =
            symbols.computeIfAbsent(List.of(k, field.derivativeAxes().size()), _ -> new double[2]);
        symbol[0] += value * direction;
        symbol[1] +=
            system.equations.get(i).rmsCoefficients.getOrDefault(field, 0.0) * Math.abs(direction);
        orders[i][k] = Math.max(orders[i][k], 0);
      }
      int[] equationOrders = orders[i];
      symbols.forEach((key, symbol) ->
          equationOrders[key.get(0)] =
              Math.max(
                  equationOrders[key.get(0)],
                  Math.abs(symbol[0]) > ZERO_THRESHOLD * symbol[1] ? key.get(1) : 0));
    }
    for (int subset = 1; subset < maxOrders.length; subset++) {
      for (int k = 0; k < unknownCount; k++) {
        if ((subset >> k & 1) == 1) {
          maxOrders[subset] =
              Math.max(
                  maxOrders[subset],
                  maxOrders[subset ^ 1 << k] + orders[Integer.bitCount(subset) - 1][k]);
        }
      }
    }
    return maxOrders[maxOrders.length - 1];
  }
}
