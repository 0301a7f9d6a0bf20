package org.ulmus.expr;

import static org.ulmus.expr.Expr.ONE;
import static org.ulmus.expr.Expr.ZERO;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.ulmus.input.InputException;

/** Symbolic differentiation, in one traversal from the leaves to the root. */
final class Differentiator {
  private static final int MAX_NODES = 100_000;

  private Differentiator() {}

  static Expr differentiate(Expr root, Expr variable) {
    if (variable.op() != Op.COORDINATE
        && variable.op() != Op.VARIABLE
        && variable.op() != Op.UNKNOWN) {
      throw new InputException(
          "Cannot differentiate with respect to '"
              + variable
              + "': it must be a coordinate, a variable or an unknown.");
    }
    List<Expr> nodes = root.nodes();
    if (nodes.size() > MAX_NODES) {
      throw new InputException(
          "A derivative exceeds the limit of "
              + MAX_NODES
              + " nodes. Simplify the expression or lower the order.");
    }
    Map<Expr, Expr> derivatives = new HashMap<>();
    Expr derivative = ZERO;
    boolean hasJump = false;
    for (Expr node : nodes) {
      Expr[] operandDerivatives = new Expr[node.operands().size()];
      boolean dependsOnVariable = false;
      for (int i = 0; i < operandDerivatives.length; i++) {
        operandDerivatives[i] = derivatives.getOrDefault(node.operands().get(i), ZERO);
        dependsOnVariable |= !operandDerivatives[i].equals(ZERO);
      }
      derivative =
          operandDerivatives.length == 0
              ? differentiateLeaf(node, variable)
              : dependsOnVariable ? applyChainRule(node, operandDerivatives) : ZERO;
      derivatives.put(node, derivative);
      hasJump |= dependsOnVariable && (node.op().isLogical() || node.op() == Op.JUMP);
    }
    return hasJump && variable.op() == Op.COORDINATE
        ? derivative.plus(Expr.of(Op.JUMP, root, variable))
        : derivative;
  }

  private static Expr differentiateLeaf(Expr leaf, Expr variable) {
    if (variable.op() == Op.COORDINATE && leaf.op() == Op.UNKNOWN) {
      List<String> axes = new ArrayList<>(leaf.derivativeAxes());
      axes.add(variable.name());
      Collections.sort(axes);
      return Expr.createLeaf(Op.UNKNOWN, leaf.name(), axes);
    }
    if (variable.op() == Op.COORDINATE && leaf.op() == Op.SAMPLED) {
      throw new InputException(
          "'"
              + leaf.name()
              + "' is a Java function, so it cannot be differentiated. Give it as an expression, or"
              + " supply its derivative as a second function.");
    }
    return leaf.equals(variable) ? ONE : ZERO;
  }

  /** Applies the chain rule. Where possible, a rule reuses {@code f} as a common subexpression. */
  private static Expr applyChainRule(Expr f, Expr[] operandDerivatives) {
    List<Expr> operands = f.operands();
    Expr a = operands.get(0);
    Expr da = operandDerivatives[0];
    Expr b = operands.get(Math.min(1, operandDerivatives.length - 1));
    Expr db = operandDerivatives[Math.min(1, operandDerivatives.length - 1)];
    return switch (f.op()) {
      case CONSTANT, COORDINATE, VARIABLE, UNKNOWN, SAMPLED -> throw new AssertionError(f);
      case ADD -> da.plus(db);
      case SUBTRACT -> da.minus(db);
      case MULTIPLY -> da.times(b).plus(a.times(db));
      case DIVIDE -> da.minus(f.times(db)).dividedBy(b);
      case POWER -> b.times(a.pow(b.minus(1))).times(da).plus(f.times(a.log()).times(db));
      case NEGATE -> da.negate();
      case LESS, LESS_EQUAL, AND, OR, NOT, JUMP -> ZERO;
      case IF -> a.select(db, operandDerivatives[2]);
      case SIN -> a.cos().times(da);
      case COS -> a.sin().negate().times(da);
      case TAN -> ONE.plus(f.times(f)).times(da);
      case ASIN -> da.dividedBy(ONE.minus(a.times(a)).sqrt());
      case ACOS -> da.dividedBy(ONE.minus(a.times(a)).sqrt()).negate();
      case ATAN -> da.dividedBy(ONE.plus(a.times(a)));
      case ATAN2 -> b.times(da).minus(a.times(db)).dividedBy(a.times(a).plus(b.times(b)));
      case SINH -> Expr.of(Op.COSH, a).times(da);
      case COSH -> Expr.of(Op.SINH, a).times(da);
      case TANH -> ONE.minus(f.times(f)).times(da);
      case EXP -> f.times(da);
      case LOG -> da.dividedBy(a);
      case SQRT -> da.times(0.5).dividedBy(f);
      case ABS -> a.lessThan(ZERO).select(da.negate(), da);
      case MIN -> a.lessThan(b).select(da, db);
      case MAX -> b.lessThan(a).select(da, db);
      case ERF -> a.times(a).negate().exp().times(2 / Math.sqrt(Math.PI)).times(da);
      case SIGMOID -> f.times(ONE.minus(f)).times(da);
      case SOFTPLUS -> a.sigmoid().times(da);
    };
  }
}
