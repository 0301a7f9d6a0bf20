package org.ulmus.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.ulmus.expr.Enclosure;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Interval;
import org.ulmus.expr.IntervalEvaluator;
import org.ulmus.expr.Op;
import org.ulmus.forms.Derivative;
import org.ulmus.geometry.regions.Integrand;
import org.ulmus.input.InputException;
import org.ulmus.model.solution.Solution;
import org.ulmus.space.KernelCache;

/** An expression of a solution, its derivatives and the coordinates. */
final class DerivedField {

  private final Solution solution;
  private final Expr expr;
  private final List<Derivative> derivatives;
  private final Evaluator evaluator;
  private final List<Expr> pointSymbols;

  DerivedField(Solution solution, Expr expr, boolean withNormal) {
    this.solution = solution;
    this.expr = expr;
    List<Expr> fields = expr.find(Op.UNKNOWN);
    pointSymbols =
        withNormal
            ? solution.getDomain().coordinatesAndNormal()
            : solution.getDomain().coordinates();
    if (!withNormal && expr.nodes().stream().anyMatch(solution.getDomain().normal()::contains)) {
      throw new InputException(
          "dn in "
              + expr
              + " requires a boundary normal, which evaluation points do not have. Use a derivative"
              + " such as u_x.");
    }

    derivatives = Derivative.of(fields, solution.outputs());
    evaluator = new Evaluator(expr, Stream.concat(pointSymbols.stream(), fields.stream()).toList());
  }

  /** Returns the value at each point, or NaN where the solution is undefined. */
  double[] evaluate(KernelCache kernels, double[][] points) {
    return evaluate(points, evaluateFields(kernels, points));
  }

  private double[][] evaluateFields(KernelCache kernels, double[][] points) {
    return derivatives.isEmpty() || points.length == 0
        ? new double[0][]
        : solution.evaluate(kernels, derivatives, points);
  }

  private double[] evaluate(double[][] points, double[][] fields) {
    double[] values = new double[points.length];
    Arrays.setAll(
        values,
        i ->
            solution.isDefinedAt(points[i])
                ? evaluator.evaluate(createArguments(points[i], pointSymbols.size(), fields, i))
                : Double.NaN);
    return values;
  }

  /**
   * Returns {@code entryCount} entries of {@code point}, followed by each field's value at {@code
   * index}.
   */
  static double[] createArguments(double[] point, int entryCount, double[][] fields, int index) {
    double[] arguments = Arrays.copyOf(point, entryCount + fields.length);
    for (int j = 0; j < fields.length; j++) {
      arguments[entryCount + j] = fields[j][index];
    }
    return arguments;
  }

  /**
   * Returns a function that evaluates the expression, and propagates the errors of {@code estimate}
   * through it in interval arithmetic.
   */
  Function<double[][], Integrand.Samples> propagateErrors(
      KernelCache kernels, PointwiseErrorEstimate estimate) {
    // Known subexpressions are exact arguments, because a Java function has no enclosure.
    List<Expr> known =
        findKnownSubexpressions().stream().filter(node -> !node.isConstant()).toList();
    List<Evaluator> knownEvaluators =
        known.stream().map(node -> new Evaluator(node, pointSymbols)).toList();
    Map<Expr, Expr> variables = new LinkedHashMap<>();
    known.forEach(node -> variables.put(node, Expr.variable("$known" + variables.size())));
    IntervalEvaluator enclosure =
        IntervalEvaluator.of(
            expr.substitute(variables),
            Stream.concat(variables.values().stream(), expr.find(Op.UNKNOWN).stream()).toList());
    return points -> {
      double[][] fields = evaluateFields(kernels, points);
      double[][] fieldErrors = estimate.estimateErrors(derivatives, points);
      double[] values = evaluate(points, fields);
      double[] errors = new double[points.length];
      for (int i = 0; i < points.length; i++) {
        List<Interval> arguments = new ArrayList<>();
        for (Evaluator knownEvaluator : knownEvaluators) {
          arguments.add(Interval.of(knownEvaluator.evaluate(points[i])));
        }
        for (int j = 0; j < fields.length; j++) {
          arguments.add(
              new Interval(fields[j][i] - fieldErrors[j][i], fields[j][i] + fieldErrors[j][i]));
        }
        Interval range =
            enclosure
                .evaluate(
                    new Interval[0],
                    arguments.stream()
                        .map(argument -> new Enclosure(argument, argument, List.of()))
                        .toList())
                .range();
        errors[i] = Math.max(range.high() - values[i], values[i] - range.low());
      }
      return new Integrand.Samples(values, errors);
    };
  }

  /** Returns the maximal subexpressions that contain no unknown. */
  List<Expr> findKnownSubexpressions() {
    return isKnown(expr)
        ? List.of(expr)
        : expr.nodes().stream()
            .filter(node -> !isKnown(node))
            .flatMap(node -> node.operands().stream())
            .filter(DerivedField::isKnown)
            .distinct()
            .toList();
  }

  static boolean isKnown(Expr subexpression) {
    return subexpression.find(Op.UNKNOWN).isEmpty();
  }
}
