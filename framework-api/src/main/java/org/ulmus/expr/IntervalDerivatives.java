package org.ulmus.expr;

import static org.ulmus.expr.IntervalArithmetic.ONE;
import static org.ulmus.expr.IntervalArithmetic.ZERO;
import static org.ulmus.expr.IntervalArithmetic.add;
import static org.ulmus.expr.IntervalArithmetic.apply;
import static org.ulmus.expr.IntervalArithmetic.invert;
import static org.ulmus.expr.IntervalArithmetic.multiply;
import static org.ulmus.expr.IntervalArithmetic.negate;
import static org.ulmus.expr.IntervalArithmetic.square;

/**
 * Encloses the partial derivatives of each {@link Op}. At a kink they contain both one-sided
 * derivatives. Where the operation may be discontinuous or undefined they are unbounded, which
 * disables the mean-value form.
 */
final class IntervalDerivatives {
  private static final Interval ERF_FACTOR =
      new Interval(1.128379167095512, 1.128379167095513); // 2/√π

  private IntervalDerivatives() {}

  /** Encloses the derivative of f = op(a, b, ...) with respect to the operand at {@code index}. */
  static Interval enclosePartial(Op op, int index, Interval a, Interval b, Interval f) {
    boolean first = index == 0;
    Interval partial =
        switch (op) {
          case CONSTANT, COORDINATE, VARIABLE, UNKNOWN, SAMPLED -> throw new AssertionError(op);
          case ADD -> ONE;
          case SUBTRACT -> first ? ONE : Interval.of(-1);
          case MULTIPLY -> first ? b : a;
          case DIVIDE ->
              b.contains(0) ? Interval.ENTIRE : first ? invert(b) : negate(multiply(f, invert(b)));
          case POWER -> enclosePowerPartial(first, a, b, f);
          case NEGATE -> Interval.of(-1);
          case LESS, LESS_EQUAL, AND, OR, NOT, JUMP -> f.getWidth() == 0 ? ZERO : Interval.ENTIRE;
          case IF ->
              a.contains(0) && !a.isZero()
                  ? (first ? Interval.ENTIRE : new Interval(0, 1))
                  : index == (a.isZero() ? 2 : 1) ? ONE : ZERO;
          case SIN -> apply(Op.COS, a);
          case COS -> negate(apply(Op.SIN, a));
          case TAN -> Double.isFinite(f.getWidth()) ? add(ONE, square(f)) : Interval.ENTIRE;
          case ASIN ->
              a.getMaxMagnitude() > 1
                  ? Interval.ENTIRE
                  : invert(apply(Op.SQRT, add(ONE, negate(square(a)))));
          case ACOS -> negate(enclosePartial(Op.ASIN, index, a, b, f));
          case ATAN -> invert(add(ONE, square(a)));
          case ATAN2 ->
              IntervalArithmetic.crossesBranchCut(a, b)
                  ? Interval.ENTIRE
                  : multiply(first ? b : negate(a), invert(add(square(a), square(b))));
          case SINH -> apply(Op.COSH, a);
          case COSH -> apply(Op.SINH, a);
          case TANH -> square(invert(apply(Op.COSH, a)));
          case EXP -> f;
          case LOG -> a.low() < 0 ? Interval.ENTIRE : invert(a);
          case SQRT -> a.low() < 0 ? Interval.ENTIRE : invert(add(f, f));
          case ABS -> a.low() >= 0 ? ONE : new Interval(-1, a.high() <= 0 ? -1 : 1);
          case MIN -> first ? encloseSelection(a, b) : encloseSelection(b, a);
          case MAX -> first ? encloseSelection(b, a) : encloseSelection(a, b);
          case ERF -> multiply(ERF_FACTOR, apply(Op.EXP, negate(square(a))));
          case SIGMOID -> multiply(f, apply(Op.SIGMOID, negate(a)));
          case SOFTPLUS -> apply(Op.SIGMOID, a);
        };
    return partial.isEmpty() ? Interval.ENTIRE : partial;
  }

  private static Interval enclosePowerPartial(boolean first, Interval a, Interval b, Interval f) {
    boolean isInteger = IntervalArithmetic.isInteger(b);
    if ((a.low() < 0 && !(first && isInteger)) || (a.contains(0) && b.low() <= 0)) {
      return Interval.ENTIRE;
    }
    Interval reducedExponent = isInteger ? Interval.of(b.low() - 1) : add(b, Interval.of(-1));
    return first
        ? multiply(b, apply(Op.POWER, a, reducedExponent, a))
        : multiply(f, apply(Op.LOG, a));
  }

  /** Encloses the derivative of min(a, b) with respect to a. */
  private static Interval encloseSelection(Interval a, Interval b) {
    return a.high() < b.low() ? ONE : a.low() > b.high() ? ZERO : new Interval(0, 1);
  }
}
