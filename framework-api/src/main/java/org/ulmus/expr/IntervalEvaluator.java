package org.ulmus.expr;

import static org.ulmus.expr.IntervalArithmetic.add;
import static org.ulmus.expr.IntervalArithmetic.multiply;
import static org.ulmus.expr.IntervalArithmetic.multiplyBounds;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Bounds an expression over a box, in interval arithmetic with outward rounding. Each node's range
 * is intersected with its mean-value form f(c) + ∇f(X) · (X - c), whose overestimate is quadratic
 * in the width of the box X with center c (Neumaier, Interval Methods for Systems of Equations,
 * 1990). A Java function is unbounded. Thread-safe.
 */
public final class IntervalEvaluator {
  private final Expr[] nodes;
  private final int[] operandIndices;

  private IntervalEvaluator(Expr[] nodes, int[] operandIndices) {
    this.nodes = nodes;
    this.operandIndices = operandIndices;
  }

  /** Returns an evaluator of {@code expr} as a function of the leaves in {@code arguments}. */
  public static IntervalEvaluator of(Expr expr, List<Expr> arguments) {
    Evaluator evaluator = new Evaluator(expr, arguments);
    return new IntervalEvaluator(evaluator.nodes, evaluator.operandIndices);
  }

  /** Encloses the expression where each argument is in its interval of {@code box}. */
  public Enclosure evaluate(Interval... box) {
    return evaluateNodes(box).getLast();
  }

  /**
   * Encloses the expression where its arguments are functions of other parameters.
   *
   * @param box the range of each parameter
   * @param arguments the enclosure of each argument over {@code box}
   */
  public Enclosure evaluate(Interval[] box, List<Enclosure> arguments) {
    return evaluateNodes(box, arguments).getLast();
  }

  /** Encloses each of the expression's {@link Expr#nodes() nodes}, in their order. */
  public List<Enclosure> evaluateNodes(Interval... box) {
    List<Enclosure> arguments = new ArrayList<>();
    for (int i = 0; i < box.length; i++) {
      List<Interval> gradient =
          new ArrayList<>(Collections.nCopies(box.length, IntervalArithmetic.ZERO));
      gradient.set(i, IntervalArithmetic.ONE);
      arguments.add(new Enclosure(box[i], getCenter(box[i]), gradient));
    }
    return evaluateNodes(box, arguments);
  }

  private List<Enclosure> evaluateNodes(Interval[] box, List<Enclosure> arguments) {
    Interval[] offsets = new Interval[box.length];
    for (int i = 0; i < box.length; i++) {
      offsets[i] = add(box[i], IntervalArithmetic.negate(getCenter(box[i])));
    }
    List<Interval> zeros = Collections.nCopies(box.length, IntervalArithmetic.ZERO);
    Enclosure[] enclosures = new Enclosure[nodes.length];
    for (int n = 0; n < nodes.length; n++) {
      enclosures[n] =
          switch (nodes[n].op()) {
            case CONSTANT ->
                new Enclosure(Interval.of(nodes[n].value()), Interval.of(nodes[n].value()), zeros);
            case SAMPLED ->
                new Enclosure(
                    Interval.ENTIRE,
                    Interval.ENTIRE,
                    Collections.nCopies(box.length, Interval.ENTIRE));
            case COORDINATE, VARIABLE, UNKNOWN -> arguments.get(operandIndices[3 * n]);
            default -> encloseOperation(n, enclosures, offsets);
          };
    }
    return Arrays.asList(enclosures);
  }

  private static Interval getCenter(Interval range) {
    return Interval.of(range.low() / 2 + range.high() / 2);
  }

  private Enclosure encloseOperation(int n, Enclosure[] enclosures, Interval[] offsets) {
    Op op = nodes[n].op();
    Enclosure a = enclosures[operandIndices[3 * n]];
    Enclosure b = enclosures[operandIndices[3 * n + 1]];
    Enclosure c = enclosures[operandIndices[3 * n + 2]];
    Interval range =
        op == Op.MULTIPLY && operandIndices[3 * n] == operandIndices[3 * n + 1]
            ? IntervalArithmetic.square(a.range())
            : IntervalArithmetic.apply(op, a.range(), b.range(), c.range());
    Interval center = IntervalArithmetic.apply(op, a.center(), b.center(), c.center());
    Interval[] gradient = new Interval[offsets.length];
    Arrays.fill(gradient, IntervalArithmetic.ZERO);
    for (int k = 0; k < op.arity(); k++) {
      int operand = operandIndices[3 * n + k];
      if (nodes[operand].isConstant()) {
        continue;
      }
      Interval partial = IntervalDerivatives.enclosePartial(op, k, a.range(), b.range(), range);
      for (int i = 0; i < gradient.length; i++) {
        // An operand can be discontinuous along an axis only if its derivative is not exactly 0.
        gradient[i] = add(gradient[i], multiply(partial, enclosures[operand].gradient().get(i)));
      }
    }
    Interval meanValueForm = center;
    for (int i = 0; i < gradient.length; i++) {
      meanValueForm = add(meanValueForm, multiply(gradient[i], offsets[i]));
    }
    return new Enclosure(
        center.isEmpty() ? range : range.intersect(meanValueForm), center, Arrays.asList(gradient));
  }

  /**
   * Bounds, for each node, how much the expression varies in the box because that node does. The
   * bound is 0 in a branch that is not taken, and small where another factor is. One reverse sweep
   * accumulates Lipschitz constants.
   *
   * @param enclosures the result of {@link #evaluateNodes}
   */
  public double[] boundContributions(List<Enclosure> enclosures) {
    double[] contributions = new double[nodes.length];
    double[] sensitivities = new double[nodes.length];
    contributions[nodes.length - 1] = Double.POSITIVE_INFINITY;
    sensitivities[nodes.length - 1] = 1;
    for (int n = nodes.length - 1; n >= 0; n--) {
      Interval range = enclosures.get(n).range();
      // A node contributes no more than the nodes that use it, whose sum has accumulated here.
      contributions[n] =
          Math.min(contributions[n], multiplyBounds(sensitivities[n], range.getWidth()));
      for (int k = 0; k < nodes[n].op().arity() && contributions[n] > 0; k++) {
        int operand = operandIndices[3 * n + k];
        Interval partial =
            IntervalDerivatives.enclosePartial(
                nodes[n].op(),
                k,
                enclosures.get(operandIndices[3 * n]).range(),
                enclosures.get(operandIndices[3 * n + 1]).range(),
                range);
        sensitivities[operand] += multiplyBounds(sensitivities[n], partial.getMaxMagnitude());
        contributions[operand] += partial.isZero() ? 0 : contributions[n];
      }
    }
    return contributions;
  }
}
