package org.ulmus.expr;

/**
 * The interval extension of each {@link Op} (Moore, Kearfott and Cloud, Introduction to Interval
 * Analysis, 2009). A result contains every value that the operation takes where it is defined,
 * apart from underflow.
 */
final class IntervalArithmetic {
  static final Interval ZERO = Interval.of(0);
  static final Interval ONE = Interval.of(1);

  private static final Interval BOOLEAN = new Interval(0, 1);
  private static final Interval UNIT = new Interval(-1, 1);
  private static final Interval NON_NEGATIVE = new Interval(0, Double.POSITIVE_INFINITY);

  /** The relative outward rounding of arithmetic, which is at least 1 ulp. */
  private static final double ARITHMETIC_ERROR = 0x1p-52;

  /** That of the elementary functions, which are accurate to 2.5 ulp. */
  private static final double FUNCTION_ERROR = 0x1p-50;

  private IntervalArithmetic() {}

  /** Encloses {@code op} on intervals. Operands beyond the arity are ignored. */
  static Interval apply(Op op, Interval a, Interval b, Interval c) {
    if (op == Op.JUMP) {
      return ZERO;
    }
    // Math.pow(NaN, 0) is 1.
    if (op == Op.POWER && a.isEmpty() && b.contains(0)) {
      return ONE;
    }
    boolean needsSecond = op.arity() == 2 && op != Op.AND && op != Op.OR;
    if (a.isEmpty() || (needsSecond && b.isEmpty())) {
      return Interval.EMPTY;
    }
    return switch (op) {
      case CONSTANT, COORDINATE, VARIABLE, UNKNOWN, SAMPLED, JUMP -> throw new AssertionError(op);
      case ADD -> add(a, b);
      case SUBTRACT -> add(a, negate(b));
      case MULTIPLY -> multiply(a, b);
      case DIVIDE -> multiply(a, invert(b));
      case POWER -> raise(a, b);
      case NEGATE -> negate(a);
      case LESS -> a.high() < b.low() ? ONE : a.low() >= b.high() ? ZERO : BOOLEAN;
      case LESS_EQUAL -> a.high() <= b.low() ? ONE : a.low() > b.high() ? ZERO : BOOLEAN;
      case AND -> select(a, select(b, ONE, ZERO), ZERO);
      case OR -> select(a, ONE, select(b, ONE, ZERO));
      case NOT -> select(a, ZERO, ONE);
      case IF -> select(a, b, c);
      case SIN -> encloseSinusoid(op, a, Math.PI / 2);
      case COS -> encloseSinusoid(op, a, 0);
      case TAN -> containsPhase(a, Math.PI / 2, Math.PI) ? Interval.ENTIRE : encloseMonotone(op, a);
      case ASIN, ACOS -> encloseMonotone(op, a.intersect(UNIT));
      case LOG, SQRT -> encloseMonotone(op, a.intersect(NON_NEGATIVE));
      case ATAN, SINH, EXP, SOFTPLUS -> encloseMonotone(op, a);
      case TANH, ERF, SIGMOID -> encloseMonotone(op, a).intersect(UNIT);
      case COSH -> encloseMonotone(op, abs(a));
      case ATAN2 ->
          crossesBranchCut(a, b)
              ? roundOutward(-Math.PI, Math.PI, FUNCTION_ERROR)
              : encloseCorners(op, a, b);
      case ABS -> abs(a);
      case MIN -> new Interval(Math.min(a.low(), b.low()), Math.min(a.high(), b.high()));
      case MAX -> new Interval(Math.max(a.low(), b.low()), Math.max(a.high(), b.high()));
    };
  }

  static Interval apply(Op op, Interval a) {
    return apply(op, a, a, a);
  }

  static Interval negate(Interval a) {
    return new Interval(-a.high(), -a.low());
  }

  static Interval add(Interval a, Interval b) {
    if (a.isEmpty() || b.isEmpty()) {
      return Interval.EMPTY;
    }
    return a.isZero()
        ? b
        : b.isZero() ? a : roundOutward(a.low() + b.low(), a.high() + b.high(), ARITHMETIC_ERROR);
  }

  static Interval multiply(Interval a, Interval b) {
    if (a.isEmpty() || b.isEmpty()) {
      return Interval.EMPTY;
    }
    double p = multiplyBounds(a.low(), b.low());
    double q = multiplyBounds(a.low(), b.high());
    double r = multiplyBounds(a.high(), b.low());
    double s = multiplyBounds(a.high(), b.high());
    return roundOutward(
        Math.min(Math.min(p, q), Math.min(r, s)),
        Math.max(Math.max(p, q), Math.max(r, s)),
        ARITHMETIC_ERROR);
  }

  /** An infinite bound stands for finite values, so its product with 0 is 0. */
  static double multiplyBounds(double a, double b) {
    return a == 0 || b == 0 ? 0 : a * b;
  }

  static Interval invert(Interval a) {
    if (a.isEmpty()) {
      return a;
    }
    if (a.isZero() || (a.low() < 0 && a.high() > 0)) {
      return Interval.ENTIRE;
    }
    return roundOutward(
        a.high() == 0 ? Double.NEGATIVE_INFINITY : 1 / a.high(),
        a.low() == 0 ? Double.POSITIVE_INFINITY : 1 / a.low(),
        ARITHMETIC_ERROR);
  }

  static Interval square(Interval a) {
    return multiply(abs(a), abs(a));
  }

  static boolean isInteger(Interval a) {
    return a.low() == a.high() && a.low() == Math.rint(a.low());
  }

  /**
   * Returns whether the rectangle touches the ray y = 0, x &le; 0, where atan2 is discontinuous.
   */
  static boolean crossesBranchCut(Interval y, Interval x) {
    return y.contains(0) && x.low() <= 0;
  }

  private static Interval abs(Interval a) {
    return new Interval(a.getMinMagnitude(), a.getMaxMagnitude());
  }

  private static Interval select(Interval condition, Interval ifTrue, Interval ifFalse) {
    if (condition.isEmpty()) {
      return condition;
    }
    return condition.isZero() ? ifFalse : condition.contains(0) ? ifTrue.union(ifFalse) : ifTrue;
  }

  private static Interval raise(Interval base, Interval exponent) {
    if (isInteger(exponent)) {
      return exponent.low() < 0 && base.contains(0)
          ? invert(raise(base, negate(exponent)))
          : encloseCorners(Op.POWER, exponent.low() % 2 == 0 ? abs(base) : base, exponent);
    }
    if (base.low() < 0 && Math.floor(exponent.high()) >= exponent.low()) {
      // A negative base has a power, of either sign, at each integer exponent.
      return multiply(UNIT, encloseCorners(Op.POWER, abs(base), exponent));
    }
    return base.high() < 0
        ? Interval.EMPTY
        : encloseCorners(Op.POWER, base.intersect(NON_NEGATIVE), exponent);
  }

  /** Encloses a function that is monotone in each operand. */
  private static Interval encloseCorners(Op op, Interval a, Interval b) {
    double p = op.apply(a.low(), b.low(), 0);
    double q = op.apply(a.high(), b.low(), 0);
    double r = b.low() == b.high() ? p : op.apply(a.low(), b.high(), 0);
    double s = b.low() == b.high() ? q : op.apply(a.high(), b.high(), 0);
    return roundOutward(
        Math.min(Math.min(p, q), Math.min(r, s)),
        Math.max(Math.max(p, q), Math.max(r, s)),
        FUNCTION_ERROR);
  }

  private static Interval encloseMonotone(Op op, Interval a) {
    return a.isEmpty() ? a : encloseCorners(op, a, ZERO);
  }

  private static Interval encloseSinusoid(Op op, Interval a, double maximumPhase) {
    Interval ends = encloseMonotone(op, a).intersect(UNIT);
    return new Interval(
        containsPhase(a, maximumPhase + Math.PI, 2 * Math.PI) ? -1 : ends.low(),
        containsPhase(a, maximumPhase, 2 * Math.PI) ? 1 : ends.high());
  }

  /** Returns whether {@code a} may contain phase + k · period for an integer k. */
  private static boolean containsPhase(Interval a, double phase, double period) {
    double margin = FUNCTION_ERROR * (1 + a.getMaxMagnitude() / period);
    return !(Math.floor((a.high() - phase) / period + margin)
        < (a.low() - phase) / period - margin);
  }

  /**
   * Rounding is relative, so a bound keeps its sign, and 0 stays exact. A NaN bound becomes
   * infinite.
   */
  private static Interval roundOutward(double low, double high, double relativeError) {
    return new Interval(-roundUp(-low, relativeError), roundUp(high, relativeError));
  }

  private static double roundUp(double bound, double relativeError) {
    double finite = Math.max(bound, -Double.MAX_VALUE);
    return Double.isNaN(bound)
        ? Double.POSITIVE_INFINITY
        : finite + Math.abs(finite) * relativeError;
  }
}
