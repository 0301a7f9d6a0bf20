package org.ulmus.spi;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;

/** Counts an activation's continuous derivatives, by comparing them across each breakpoint. */
final class Smoothness {
  private static final Expr Z = Expr.variable("z");
  private static final int MAX_CHECKED_ORDER = 8;
  private static final double SCAN_RADIUS = 64;
  private static final int SCAN_INTERVAL_COUNT = 1024;

  /** The distance from a breakpoint at which the one-sided derivatives are evaluated. */
  private static final double BREAKPOINT_OFFSET = 1e-12;

  private Smoothness() {}

  static int countContinuousDerivatives(Activation activation) {
    Expr derivative = activation.apply(Z);
    List<Double> breakpoints = new ArrayList<>();
    for (Expr node : derivative.nodes()) {
      findSwitchingFunction(node).ifPresent(function -> addZeros(function, breakpoints));
    }
    if (breakpoints.isEmpty()) {
      return Activation.SMOOTH;
    }
    for (int order = 0; order <= MAX_CHECKED_ORDER; order++) {
      Evaluator function = new Evaluator(derivative, List.of(Z));
      if (!breakpoints.stream().allMatch(breakpoint -> isContinuous(function, breakpoint))) {
        return order - 1;
      }
      derivative = derivative.diff(Z);
    }
    return MAX_CHECKED_ORDER;
  }

  /** Returns the function at whose zeros this node is not smooth, if there is one. */
  private static Optional<Expr> findSwitchingFunction(Expr node) {
    List<Expr> operands = node.operands();
    return switch (node.op()) {
      case LESS, LESS_EQUAL, MIN, MAX -> Optional.of(operands.get(0).minus(operands.get(1)));
      case ABS, SQRT -> Optional.of(operands.get(0));
      case POWER -> Optional.of(operands.get(0)).filter(base -> !isInteger(operands.get(1)));
      default -> Optional.empty();
    };
  }

  private static boolean isInteger(Expr exponent) {
    return exponent.isConstant() && exponent.value() == Math.rint(exponent.value());
  }

  private static void addZeros(Expr expr, List<Double> zeros) {
    Evaluator function = new Evaluator(expr, List.of(Z));
    double step = 2 * SCAN_RADIUS / SCAN_INTERVAL_COUNT;
    for (int i = 0; i < SCAN_INTERVAL_COUNT; i++) {
      double low = -SCAN_RADIUS + i * step;
      double high = low + step;
      double sign = Math.signum(function.evaluate(low));
      double highSign = Math.signum(function.evaluate(high));
      if (sign != highSign) {
        while (high - low > BREAKPOINT_OFFSET / 16) {
          double middle = (low + high) / 2;
          if (Math.signum(function.evaluate(middle)) == sign) {
            low = middle;
          } else {
            high = middle;
          }
        }
        zeros.add(sign == 0 ? low : high);
      }
    }
  }

  private static boolean isContinuous(Evaluator function, double breakpoint) {
    double jump =
        Math.abs(
            function.evaluate(breakpoint + BREAKPOINT_OFFSET)
                - function.evaluate(breakpoint - BREAKPOINT_OFFSET));
    double localMagnitude =
        Math.abs(function.evaluate(breakpoint + 0.5))
            + Math.abs(function.evaluate(breakpoint - 0.5));
    // A pole of even order has equal values on both sides, so check the one-sided variation too.
    double oneSidedVariation =
        Math.abs(
            function.evaluate(breakpoint + BREAKPOINT_OFFSET)
                - function.evaluate(breakpoint + 2 * BREAKPOINT_OFFSET));
    return Math.max(jump, oneSidedVariation) <= 1e-5 * (1 + localMagnitude);
  }
}
