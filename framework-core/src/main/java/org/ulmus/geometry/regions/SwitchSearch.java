package org.ulmus.geometry.regions;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import org.ulmus.expr.Enclosure;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Interval;
import org.ulmus.expr.IntervalEvaluator;
import org.ulmus.numerics.Bisection;

/**
 * Finds points on both sides of each component of the zero set of a switching function of several
 * parameters.
 */
final class SwitchSearch {
  /** The distance of a point from the zero set, as a fraction of the line on which it was found. */
  private static final double RELATIVE_OFFSET = 1e-8;

  /**
   * A kinked function is never monotone across its kink. Below this fraction of the root box,
   * finding its zero set suffices.
   */
  private static final double KINK_BOX_FRACTION = 1.0 / 16;

  private final Expr formula;
  private final List<Expr> parameters;
  private final Interval[] root;

  SwitchSearch(Expr formula, List<Expr> parameters, Interval[] root) {
    this.formula = formula;
    this.parameters = parameters;
    this.root = root;
  }

  /**
   * Adds parameter values to {@code points}, and returns whether the search ended within its
   * budget.
   */
  boolean addPoints(List<double[]> points) {
    IntervalEvaluator encloser = IntervalEvaluator.of(formula, parameters);
    Evaluator evaluator = new Evaluator(formula, parameters);
    return BoxSearch.run(
            root,
            CriticalPointFinder.MAX_BOX_COUNT,
            box -> {
              Enclosure enclosure = encloser.evaluate(box);
              if (!CriticalArgument.mayChangeSign(enclosure)) {
                return BoxSearch.ACCEPT;
              }
              if (CriticalArgument.isMonotone(enclosure)) {
                addDiagonalPoints(evaluator, enclosure, box, points);
                return BoxSearch.ACCEPT;
              }
              int axis = PeakSearch.selectAxis(enclosure, box, root);
              return box[axis].getWidth() <= KINK_BOX_FRACTION * root[axis].getWidth()
                      && addLinePoints(box, axis, points)
                  ? BoxSearch.ACCEPT
                  : axis;
            })
        .pending()
        .isEmpty();
  }

  /** Bisects the diagonal along which the function increases. */
  private static void addDiagonalPoints(
      Evaluator evaluator, Enclosure enclosure, Interval[] box, List<double[]> points) {
    DoubleFunction<double[]> diagonal =
        fraction -> {
          double[] values = CriticalPointFinder.selectPoint(box);
          for (int i = 0; i < box.length; i++) {
            Interval derivative = enclosure.gradient().get(i);
            if (derivative.getMaxMagnitude() > 0) {
              values[i] =
                  BoxSearch.interpolate(
                      box[i], derivative.high() > -derivative.low() ? fraction : 1 - fraction);
            }
          }
          return values;
        };
    DoubleUnaryOperator function = fraction -> evaluator.evaluate(diagonal.apply(fraction));
    if (function.applyAsDouble(2 * RELATIVE_OFFSET) < 0
        != function.applyAsDouble(1 - 2 * RELATIVE_OFFSET) < 0) {
      double zero =
          Bisection.findSignChange(function, 2 * RELATIVE_OFFSET, 1 - 2 * RELATIVE_OFFSET);
      points.add(diagonal.apply(zero - RELATIVE_OFFSET));
      points.add(diagonal.apply(zero + RELATIVE_OFFSET));
    }
  }

  /**
   * Adds a point between each two sign changes on a line through the box, and returns whether there
   * were any.
   */
  private boolean addLinePoints(Interval[] box, int axis, List<double[]> points) {
    double[] values = CriticalPointFinder.selectPoint(box);
    Map<Expr, Expr> fixedValues = new HashMap<>();
    for (int i = 0; i < box.length; i++) {
      if (i != axis) {
        fixedValues.put(parameters.get(i), Expr.constant(values[i]));
      }
    }
    LineSearch line = LineSearch.of(formula.substitute(fixedValues), parameters.get(axis));
    List<Double> signChanges = line.findSignChanges(line.isolateSignChanges(box[axis]));
    if (signChanges.isEmpty()) {
      return false;
    }
    for (double position : CriticalPointFinder.selectWindowPoints(box[axis], signChanges)) {
      values[axis] = position;
      points.add(values.clone());
    }
    return true;
  }
}
