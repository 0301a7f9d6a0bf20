package org.ulmus.geometry.regions;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Interval;
import org.ulmus.expr.IntervalEvaluator;
import org.ulmus.expr.Op;
import org.ulmus.geometry.Box;

/**
 * A function of a point that changes sign where a condition may change value.
 *
 * @param formula a formula of the coordinates and the normal of {@code domain}
 * @param function evaluates it, from the coordinates followed by the normal
 * @param axes the indices of the coordinates on which it depends
 */
public record LevelSet(
    Expr formula, Box domain, ToDoubleFunction<double[]> function, List<Integer> axes) {
  /**
   * Fractions of an interval with no simple ratio, at which a function is tested for being
   * constant.
   */
  private static final List<Double> PROBE_FRACTIONS = List.of(0.1273, 0.4671, 0.8539);

  /**
   * The rounding error of a surface's own center and radii, in rounding errors of an evaluation.
   */
  private static final double CONSTANT_TOLERANCE = 16;

  /**
   * A Java function has no enclosure, so a search of it ends as a uniform scan with this budget.
   */
  private static final int JAVA_FUNCTION_SAMPLE_COUNT = 63;

  /** Returns a level set for each comparison in a condition on the coordinates and the normal. */
  public static List<LevelSet> of(Expr condition, Box domain) {
    List<LevelSet> levelSets = new ArrayList<>();
    findComparisonDifferences(condition)
        .forEach(difference -> levelSets.add(ofFormula(difference, domain)));
    return levelSets;
  }

  private static LevelSet ofFormula(Expr formula, Box domain) {
    List<Integer> axes =
        formula.nodes().stream()
            .flatMap(leaf ->
                leaf.op() == Op.COORDINATE
                    ? Stream.of(domain.coordinates().indexOf(leaf))
                    : leaf.op().arity() == 0 && !leaf.isConstant()
                        ? IntStream.range(0, domain.dimensions()).boxed()
                        : Stream.empty())
            .toList();
    return new LevelSet(
        formula, domain, new Evaluator(formula, domain.coordinatesAndNormal())::evaluate, axes);
  }

  /**
   * Returns a level set for each comparison in {@code expr} that depends only on the coordinates
   * and the normal of {@code domain}.
   */
  public static List<LevelSet> findSpatialLevelSets(Expr expr, Box domain) {
    List<Expr> domainSymbols = domain.coordinatesAndNormal();
    return findComparisonDifferences(expr).stream()
        .filter(difference ->
            difference.nodes().stream()
                .allMatch(node ->
                    node.op().arity() > 0 || node.isConstant() || domainSymbols.contains(node)))
        .flatMap(difference -> of(difference.lessThan(Expr.ZERO), domain).stream())
        .toList();
  }

  /** Returns the left operand minus the right one for each comparison in {@code condition}. */
  static List<Expr> findComparisonDifferences(Expr condition) {
    return condition.nodes().stream()
        .filter(node -> node.op() == Op.LESS || node.op() == Op.LESS_EQUAL)
        .map(node -> node.operands().get(0).minus(node.operands().get(1)))
        .distinct()
        .toList();
  }

  static LevelSet ofPlane(Box domain, int axis, double coordinate) {
    return new LevelSet(
        domain.coordinates().get(axis).minus(coordinate),
        domain,
        point -> point[axis] - coordinate,
        List.of(axis));
  }

  /** Returns this with the coordinate at index {@code axis} replaced by {@code value}. */
  public LevelSet withFixedCoordinate(int axis, double value) {
    return ofFormula(
        formula.substitute(Map.of(domain.coordinates().get(axis), Expr.constant(value))), domain);
  }

  /**
   * Returns the values of {@code parameter} at which the function changes sign on {@code surface},
   * with the other parameters at {@code values}.
   */
  List<Double> findCrossings(TrimmedSurface surface, double[] values, int parameter) {
    Box.Axis axis = surface.getParameterBox().axis(parameter);
    Expr variable = Expr.coordinate(axis.name());
    List<Expr> parameters = new ArrayList<>();
    for (int j = 0; j < values.length; j++) {
      parameters.add(j == parameter ? variable : Expr.constant(values[j]));
    }
    Expr restricted =
        TrimmedSurface.restrictFormula(formula, domain, surface.createPointFormulas(parameters));
    if (restricted.isConstant()) {
      return List.of();
    }
    double[] lineValues = values.clone();
    boolean hasJavaFunction = !restricted.find(Op.SAMPLED).isEmpty();
    LineSearch line =
        new LineSearch(
            IntervalEvaluator.of(restricted, List.of(variable))::evaluate,
            value -> {
              lineValues[parameter] = value;
              return function.applyAsDouble(surface.evaluatePoint(lineValues));
            },
            hasJavaFunction ? JAVA_FUNCTION_SAMPLE_COUNT : CriticalPointFinder.MAX_BOX_COUNT);
    Interval range = new Interval(axis.low(), axis.high());
    return line.findSignChanges(
        hasJavaFunction
            ? line.isolateSignChanges(range)
            : isolateSignChanges(line, restricted, variable, range));
  }

  /**
   * Isolates the sign changes of {@code formula}, which may be constant by an identity that
   * enclosures cannot prove, as a circle's equation is on a concentric circle. Where it has no
   * switch and no peak it is analytic, so it is constant if it is so at generic points.
   */
  static LineSearch.Partition isolateSignChanges(
      LineSearch line, Expr formula, Expr variable, Interval range) {
    List<CriticalArgument> arguments = CriticalArgument.findAll(List.of(formula));
    if (arguments.stream().anyMatch(critical -> critical.kind() != CriticalArgument.Kind.SWITCH)) {
      return line.isolateSignChanges(range);
    }
    List<IntervalEvaluator> switches =
        arguments.stream()
            .map(critical -> IntervalEvaluator.of(critical.argument(), List.of(variable)))
            .toList();
    return line.partition(
        range,
        (interval, enclosure) ->
            LineSearch.isIsolated(enclosure)
                || (isConstant(line, interval, enclosure.center())
                    && switches.stream()
                        .noneMatch(argument ->
                            CriticalArgument.mayChangeSign(argument.evaluate(interval)))));
  }

  private static boolean isConstant(LineSearch line, Interval interval, Interval center) {
    double tolerance = CONSTANT_TOLERANCE * center.getWidth();
    for (double fraction : PROBE_FRACTIONS) {
      if (!(Math.abs(line.evaluate(BoxSearch.interpolate(interval, fraction)) - center.low())
              <= tolerance
          && tolerance < Double.POSITIVE_INFINITY)) {
        return false;
      }
    }
    return true;
  }
}
