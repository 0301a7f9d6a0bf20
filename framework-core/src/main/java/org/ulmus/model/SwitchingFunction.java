package org.ulmus.model;

import java.util.List;
import java.util.stream.Stream;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;

/**
 * A function of the solution near whose zeros an integrand changes abruptly.
 *
 * @param expr the function
 * @param isSharp whether the integrand has a jump or a kink at a zero; otherwise it varies where
 *     the function is of order 1
 */
record SwitchingFunction(Expr expr, boolean isSharp) {
  /** Lower powers form no narrow peaks. */
  private static final int STEEP_EXPONENT = 8;

  /** Returns the switching functions of {@code integrand} that depend on the solution. */
  static List<SwitchingFunction> findAll(Expr integrand) {
    return integrand.nodes().stream()
        .flatMap(node -> {
          List<Expr> operands = node.operands();
          return switch (node.op()) {
            case LESS, LESS_EQUAL, AND, OR ->
                Stream.of(new SwitchingFunction(createMargin(node), true));
            case MIN, MAX ->
                Stream.of(new SwitchingFunction(operands.get(1).minus(operands.get(0)), true));
            case ABS, ATAN2 -> Stream.of(new SwitchingFunction(operands.get(0), true));
            case EXP, TANH, ERF, SIGMOID, SOFTPLUS, ATAN, COSH ->
                Stream.of(new SwitchingFunction(operands.get(0), false));
            case POWER ->
                operands.get(1).isConstant() && Math.abs(operands.get(1).value()) > STEEP_EXPONENT
                    ? Stream.of(
                        new SwitchingFunction(
                            operands.get(0).pow(2).minus(1).times(operands.get(1).value() / 2),
                            false))
                    : Stream.<SwitchingFunction>empty();
            default -> Stream.<SwitchingFunction>empty();
          };
        })
        .filter(function -> !function.expr.find(Op.UNKNOWN).isEmpty())
        .distinct()
        .toList();
  }

  /**
   * Returns a function that is positive where {@code condition} is true, so that even a small
   * intersection of conditions contains a maximum.
   */
  private static Expr createMargin(Expr condition) {
    List<Expr> operands = condition.operands();
    return switch (condition.op()) {
      case LESS, LESS_EQUAL -> operands.get(1).minus(operands.get(0));
      case AND -> Expr.of(Op.MIN, createMargin(operands.get(0)), createMargin(operands.get(1)));
      case OR -> createMargin(operands.get(0)).max(createMargin(operands.get(1)));
      case NOT -> createMargin(operands.get(0)).negate();
      default -> condition.abs();
    };
  }

  /**
   * Returns the values at which to split a quadrature: for a smooth function, until exp saturates
   * in float64.
   */
  List<Double> getLevels() {
    return isSharp ? List.of(0.0) : List.of(-36.0, -4.0, 4.0, 36.0);
  }
}
