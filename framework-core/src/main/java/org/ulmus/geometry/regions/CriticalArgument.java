package org.ulmus.geometry.regions;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.ulmus.expr.Enclosure;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;

/**
 * The subexpression that controls a switch or a possible peak. A formula can only be narrow where
 * such an argument changes sign, or varies by much more than the scale of the function that is
 * applied to it.
 *
 * @param node the switch or peak
 * @param argument its operand, or the difference of its operands
 * @param kind how {@code node} depends on {@code argument}
 */
public record CriticalArgument(Expr node, Expr argument, Kind kind) {
  private static final int STEEP_EXPONENT = 50;
  private static final int MAX_BRANCH_COUNT = 256;

  /** How a node depends on its argument. */
  public enum Kind {
    /** Changes branch where the argument is 0. */
    SWITCH,
    /** Varies exponentially, on a scale of 1 in the argument. */
    EXPONENTIAL,
    /** Varies where the argument is of order 1, and has algebraic tails, which sampling detects. */
    TRANSITION,
    /** Is largest where the magnitude of the argument is smallest. */
    RECIPROCAL
  }

  /** Returns the critical arguments of {@code formulas} that are not constant. */
  public static List<CriticalArgument> findAll(List<Expr> formulas) {
    List<CriticalArgument> arguments = new ArrayList<>();
    Set<Expr> exponentials = new HashSet<>();
    for (Expr node : Expr.nodes(formulas)) {
      if (node.operands().isEmpty()) {
        continue;
      }
      Expr first = node.operands().getFirst();
      Expr last = node.operands().getLast();
      if (isExponential(node, exponentials)) {
        exponentials.add(node);
      }
      CriticalArgument critical =
          switch (node.op()) {
            case EXP, COSH, SINH, TANH, ERF, SIGMOID ->
                new CriticalArgument(node, first, Kind.EXPONENTIAL);
            case ATAN, SOFTPLUS -> new CriticalArgument(node, first, Kind.TRANSITION);
            case ABS -> new CriticalArgument(node, first, Kind.SWITCH);
            case LESS, LESS_EQUAL, MIN, MAX ->
                new CriticalArgument(node, first.minus(last), Kind.SWITCH);
            // Triangle and sawtooth waves, as in asin(sin(t)), atan(tan(t)) and atan2(sin(t),
            // cos(t)).
            case ASIN, ACOS ->
                first.op() == Op.SIN || first.op() == Op.COS
                    ? new CriticalArgument(
                        node,
                        Expr.of(
                            first.op() == Op.SIN ? Op.COS : Op.SIN, first.operands().getFirst()),
                        Kind.SWITCH)
                    : null;
            case TAN -> new CriticalArgument(node, first.cos(), Kind.SWITCH);
            case ATAN2 ->
                node.find(Op.UNKNOWN).isEmpty()
                    ? new CriticalArgument(node, first, Kind.SWITCH)
                    : null;
            case DIVIDE -> new CriticalArgument(node, last, Kind.RECIPROCAL);
            case POWER ->
                (last.isConstant() ? last.value() > STEEP_EXPONENT : first.isConstant())
                    ? new CriticalArgument(node, first.abs().log().times(last), Kind.EXPONENTIAL)
                    : last.isConstant() && last.value() < 0
                        ? new CriticalArgument(node, first, Kind.RECIPROCAL)
                        : null;
            default -> null;
          };
      if (critical != null
          && !critical.argument.isConstant()
          && !(critical.kind == Kind.RECIPROCAL && exponentials.contains(critical.argument))) {
        arguments.add(critical);
      }
    }
    return arguments;
  }

  /**
   * Returns the distinct forms of the argument for the outcomes of its comparisons. The list is
   * empty if it has no comparison, or too many.
   */
  List<Expr> findBranches() {
    List<Expr> branches = new ArrayList<>();
    Set<Expr> visited = new HashSet<>();
    Deque<Expr> pending = new ArrayDeque<>(List.of(argument));
    while (!pending.isEmpty() && visited.size() < 2 * MAX_BRANCH_COUNT) {
      Expr form = pending.removeFirst();
      if (visited.add(form)) {
        form.nodes().stream()
            .filter(part -> part.op() == Op.LESS || part.op() == Op.LESS_EQUAL)
            .findFirst()
            .ifPresentOrElse(
                comparison -> {
                  pending.add(form.substitute(Map.of(comparison, Expr.ZERO)));
                  pending.add(form.substitute(Map.of(comparison, Expr.ONE)));
                },
                () -> branches.add(form));
      }
    }
    return pending.isEmpty() && visited.size() > 1 ? branches : List.of();
  }

  /**
   * Returns whether {@code node} is a positive sum or product of exponentials, whose own arguments
   * then locate the peaks of its reciprocal.
   */
  private static boolean isExponential(Expr node, Set<Expr> exponentials) {
    return switch (node.op()) {
      case EXP, COSH -> true;
      case ADD, MULTIPLY, POWER ->
          node.operands().stream()
              .allMatch(operand ->
                  exponentials.contains(operand) || (operand.isConstant() && operand.value() > 0));
      default -> false;
    };
  }

  /** Returns whether {@code enclosure} is wider than its rounding error. */
  static boolean varies(Enclosure enclosure) {
    double roundingError = enclosure.center().getWidth();
    return enclosure.range().getWidth() > (Double.isFinite(roundingError) ? 4 * roundingError : 0);
  }

  /** Returns whether the function may take both signs, beyond rounding error. */
  static boolean mayChangeSign(Enclosure enclosure) {
    return enclosure.range().low() < 0 && enclosure.range().high() > 0 && varies(enclosure);
  }

  /**
   * Returns whether the function is strictly monotone along some axis, so that its zero set has no
   * closed component in the box.
   */
  static boolean isMonotone(Enclosure enclosure) {
    return enclosure.gradient().stream().anyMatch(derivative -> derivative.getMinMagnitude() > 0);
  }
}
