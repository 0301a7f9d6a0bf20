package org.ulmus.expr;

import org.jspecify.annotations.Nullable;

/** Local algebraic simplification rules, which limit the growth of derivatives. */
final class Simplifier {
  private Simplifier() {}

  /** Returns a simpler equivalent of the operation, or null if there is none. */
  static @Nullable Expr simplify(Op op, Expr[] operands) {
    Expr a = operands[0];
    Expr b = operands[Math.min(1, operands.length - 1)];
    Expr c = operands[operands.length - 1];
    if (a.isConstant() && b.isConstant() && c.isConstant()) {
      double value = op.apply(a.value(), b.value(), c.value());
      // A non-finite constant such as log(0) is not folded, for the error message.
      return Double.isFinite(value) ? Expr.constant(value) : null;
    }
    return switch (op) {
      case ADD ->
          equalsConstant(a, 0) ? b : equalsConstant(b, 0) ? a : a.equals(b) ? a.times(2) : null;
      case SUBTRACT -> equalsConstant(b, 0) ? a : equalsConstant(a, 0) ? b.negate() : null;
      case MULTIPLY ->
          b.isConstant() ? simplifyScaling(b, a) : a.isConstant() ? simplifyScaling(a, b) : null;
      case DIVIDE -> equalsConstant(b, 1) || equalsConstant(a, 0) ? a : null;
      case POWER -> equalsConstant(b, 1) ? a : equalsConstant(b, 0) ? Expr.ONE : null;
      case NEGATE -> a.op() == Op.NEGATE ? a.operands().get(0) : null;
      case IF -> b.equals(c) ? b : a.isConstant() ? (equalsConstant(a, 0) ? c : b) : null;

      default -> null;
    };
  }

  private static @Nullable Expr simplifyScaling(Expr factor, Expr other) {
    if (equalsConstant(factor, 0)) {
      return factor;
    }
    if (equalsConstant(factor, 1)) {
      return other;
    }
    if (equalsConstant(factor, -1)) {
      return other.negate();
    }
    if (other.op() == Op.NEGATE) {
      return factor.negate().times(other.operands().get(0));
    }
    if (other.op() == Op.MULTIPLY) {
      for (int i = 0; i < 2; i++) {
        Expr inner = other.operands().get(i);
        if (inner.isConstant() && Double.isFinite(factor.value() * inner.value())) {
          return factor.times(inner).times(other.operands().get(1 - i));
        }
      }
    }
    return null;
  }

  private static boolean equalsConstant(Expr expr, double number) {
    return expr.isConstant() && expr.value() == number;
  }
}
