package org.ulmus.expr;

/** The operation of an {@link Expr} node. Boolean values are represented by 1 and 0. */
public enum Op {
  /** A number. */
  CONSTANT("", 0),
  /** A space or time coordinate. Unknowns and sampled functions depend on every coordinate. */
  COORDINATE("", 0),
  /** Any other named quantity. */
  VARIABLE("", 0),
  /** An unknown function, or one of its partial derivatives. */
  UNKNOWN("", 0),
  /** A Java function of the coordinates, which can be evaluated but not differentiated. */
  SAMPLED("", 0),
  ADD("+", 2),
  SUBTRACT("-", 2),
  MULTIPLY("*", 2),
  DIVIDE("/", 2),
  POWER("^", 2),
  NEGATE("-", 1),
  LESS("<", 2),
  LESS_EQUAL("<=", 2),
  AND("and", 2),
  OR("or", 2),
  NOT("not", 1),
  IF("if", 3),
  SIN("sin", 1),
  COS("cos", 1),
  TAN("tan", 1),
  ASIN("asin", 1),
  ACOS("acos", 1),
  ATAN("atan", 1),
  ATAN2("atan2", 2),
  SINH("sinh", 1),
  COSH("cosh", 1),
  TANH("tanh", 1),
  EXP("exp", 1),
  LOG("log", 1),
  SQRT("sqrt", 1),
  ABS("abs", 1),
  MIN("min", 2),
  MAX("max", 2),
  ERF("erf", 1),
  SIGMOID("sigmoid", 1),
  SOFTPLUS("softplus", 1),
  /**
   * The Dirac delta from differentiating across a discontinuity. Its operands are the
   * differentiated expression and the coordinate. It evaluates to 0, its value almost everywhere,
   * but stays in the graph so that the discontinuity remains detectable.
   */
  JUMP("jump", 2);

  private final String symbol;
  private final int arity;

  Op(String symbol, int arity) {
    this.symbol = symbol;
    this.arity = arity;
  }

  /** Returns the operator symbol or function name in the expression syntax. */
  public String symbol() {
    return symbol;
  }

  /** Returns the number of operands. */
  public int arity() {
    return arity;
  }

  /** Returns whether the result is Boolean. */
  public boolean isLogical() {
    return compareTo(LESS) >= 0 && compareTo(NOT) <= 0;
  }

  /** Returns whether the syntax of this operation is {@code symbol(operands)}. */
  boolean isFunction() {
    return compareTo(IF) >= 0 && this != JUMP;
  }

  /**
   * Computes the operation, which every backend must match. Operands beyond the arity are ignored.
   */
  public double apply(double a, double b, double c) {
    return switch (this) {
      case CONSTANT, COORDINATE, VARIABLE, UNKNOWN, SAMPLED ->
          throw new IllegalStateException(this + " is a leaf, not an operation");
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      case POWER -> Math.pow(a, b);
      case NEGATE -> -a;
      case LESS -> toTruthValue(a < b, a, b);
      case LESS_EQUAL -> toTruthValue(a <= b, a, b);
      // Short-circuit evaluation ignores a NaN in b, as in "x > 0 and log(x) < 1".
      case AND -> a == 0 ? 0 : toTruthValue(b != 0, a, b);
      case OR -> Math.abs(a) > 0 ? 1 : toTruthValue(b != 0, a, b);
      case NOT -> toTruthValue(a == 0, a, 0);
      case IF -> Double.isNaN(a) ? a : a != 0 ? b : c;
      case SIN -> Math.sin(a);
      case COS -> Math.cos(a);
      case TAN -> Math.tan(a);
      case ASIN -> Math.asin(a);
      case ACOS -> Math.acos(a);
      case ATAN -> Math.atan(a);
      case ATAN2 -> Math.atan2(a, b);
      case SINH -> Math.sinh(a);
      case COSH -> Math.cosh(a);
      case TANH -> Math.tanh(a);
      case EXP -> Math.exp(a);
      case LOG -> Math.log(a);
      case SQRT -> Math.sqrt(a);
      case ABS -> Math.abs(a);
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case ERF -> ErrorFunction.erf(a);
      case SIGMOID -> 1 / (1 + Math.exp(-a));
      case SOFTPLUS -> Math.max(a, 0) + Math.log1p(Math.exp(-Math.abs(a)));
      case JUMP -> 0;
    };
  }

  /**
   * Returns {@code result} as 1 or 0, or NaN if an operand is NaN, so that a NaN cannot silently
   * select a branch.
   */
  private static double toTruthValue(boolean result, double a, double b) {
    if (Double.isNaN(a) || Double.isNaN(b)) {
      return Double.NaN;
    }
    return result ? 1 : 0;
  }
}
