package org.ulmus.expr;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.ulmus.input.InputException;

/**
 * An immutable mathematical expression: a graph in which equal subexpressions are shared.
 *
 * <p>Constants are folded, and identity elements removed, as a graph is built. Two expressions are
 * equal when they have the same structure, up to the order of the operands of a sum or product.
 * Each method named for a function applies that function.
 */
public final class Expr {
  /** The constant 0. */
  public static final Expr ZERO = constant(0);

  /** The constant 1. */
  public static final Expr ONE = constant(1);

  private final Op op;
  private final List<Expr> operands;
  private final @Nullable Object content;
  private final Fingerprint fingerprint;

  private Expr(Op op, List<Expr> operands, @Nullable Object content, Fingerprint fingerprint) {
    this.op = op;
    this.operands = operands;
    this.content = content;
    this.fingerprint = fingerprint;
  }

  /** The data of a named leaf. */
  private record Symbol(
      String name, List<String> axes, @Nullable ToDoubleFunction<double[]> function) {}

  /** Returns a constant. */
  public static Expr constant(double value) {
    double normalized = value + 0.0; // normalizes -0.0 to 0.0
    return new Expr(
        Op.CONSTANT,
        List.of(),
        normalized,
        Fingerprint.EMPTY.append(Double.doubleToLongBits(normalized)));
  }

  /** Returns a space or time coordinate. */
  public static Expr coordinate(String name) {
    return createLeaf(Op.COORDINATE, name, List.of());
  }

  /** Returns a named quantity that does not depend on the coordinates. */
  public static Expr variable(String name) {
    return createLeaf(Op.VARIABLE, name, List.of());
  }

  /** Returns an unknown function of all the coordinates. */
  public static Expr unknown(String name) {
    return createLeaf(Op.UNKNOWN, name, List.of());
  }

  /**
   * Returns a known function of the coordinates, which it receives in the order of the domain. It
   * can serve as a source, a coefficient or a boundary value, but cannot be differentiated.
   */
  public static Expr sampled(String name, ToDoubleFunction<double[]> function) {
    return new Expr(
        Op.SAMPLED, List.of(), new Symbol(name, List.of(), function), Fingerprint.createUnique());
  }

  static Expr createLeaf(Op op, String name, List<String> axes) {
    Fingerprint digest = Fingerprint.of(op).append(name);
    for (String axis : axes) {
      digest = digest.append(axis);
    }
    return new Expr(op, List.of(), new Symbol(name, List.copyOf(axes), null), digest);
  }

  /** Returns {@code op} applied to {@code operands}, whose count must equal its arity. */
  public static Expr of(Op op, Expr... operands) {
    if (operands.length != op.arity() || op.arity() == 0) {
      throw new IllegalArgumentException(
          op + " cannot be applied to " + operands.length + " operands");
    }
    Expr simplified = Simplifier.simplify(op, operands);
    if (simplified != null) {
      return simplified;
    }
    Fingerprint digest = Fingerprint.of(op);
    if (op == Op.ADD || op == Op.MULTIPLY) {
      digest = digest.append(operands[0].fingerprint.combineUnordered(operands[1].fingerprint));
    } else {
      for (Expr operand : operands) {
        digest = digest.append(operand.fingerprint);
      }
    }
    return new Expr(op, List.of(operands), null, digest);
  }

  public Expr plus(Expr other) {
    return of(Op.ADD, this, other);
  }

  public Expr plus(double number) {
    return plus(constant(number));
  }

  public Expr minus(Expr other) {
    return of(Op.SUBTRACT, this, other);
  }

  public Expr minus(double number) {
    return minus(constant(number));
  }

  public Expr times(Expr other) {
    return of(Op.MULTIPLY, this, other);
  }

  public Expr times(double number) {
    return times(constant(number));
  }

  public Expr dividedBy(Expr other) {
    return of(Op.DIVIDE, this, other);
  }

  public Expr dividedBy(double number) {
    return dividedBy(constant(number));
  }

  public Expr pow(Expr exponent) {
    return of(Op.POWER, this, exponent);
  }

  public Expr pow(double exponent) {
    return pow(constant(exponent));
  }

  public Expr negate() {
    return of(Op.NEGATE, this);
  }

  public Expr sin() {
    return of(Op.SIN, this);
  }

  public Expr cos() {
    return of(Op.COS, this);
  }

  public Expr tanh() {
    return of(Op.TANH, this);
  }

  public Expr exp() {
    return of(Op.EXP, this);
  }

  public Expr log() {
    return of(Op.LOG, this);
  }

  public Expr sqrt() {
    return of(Op.SQRT, this);
  }

  public Expr abs() {
    return of(Op.ABS, this);
  }

  public Expr erf() {
    return of(Op.ERF, this);
  }

  public Expr sigmoid() {
    return of(Op.SIGMOID, this);
  }

  public Expr softplus() {
    return of(Op.SOFTPLUS, this);
  }

  public Expr max(Expr other) {
    return of(Op.MAX, this, other);
  }

  public Expr and(Expr other) {
    return of(Op.AND, this, other);
  }

  public Expr or(Expr other) {
    return of(Op.OR, this, other);
  }

  public Expr not() {
    return of(Op.NOT, this);
  }

  public Expr atMost(Expr other) {
    return of(Op.LESS_EQUAL, this, other);
  }

  public Expr lessThan(Expr other) {
    return of(Op.LESS, this, other);
  }

  /** Returns {@code ifTrue} where this condition is true, and {@code ifFalse} elsewhere. */
  public Expr select(Expr ifTrue, Expr ifFalse) {
    return of(Op.IF, this, ifTrue, ifFalse);
  }

  /**
   * Returns the derivative with respect to {@code variable}: a coordinate, a variable, an unknown
   * or a derivative of an unknown.
   */
  public Expr diff(Expr variable) {
    return Differentiator.differentiate(this, variable);
  }

  /** Returns the derivative of the given order, which may be zero. */
  public Expr diff(Expr variable, int order) {
    if (order < 0) {
      throw new InputException(
          "The order of a derivative must be non-negative, but is " + order + ".");
    }
    Expr derivative = this;
    for (int i = 0; i < order; i++) {
      derivative = derivative.diff(variable);
    }
    return derivative;
  }

  /**
   * Returns the mixed partial derivative that differentiates once for each name in {@code
   * coordinates}.
   */
  public Expr diff(List<String> coordinates) {
    Expr derivative = this;
    for (String name : coordinates) {
      derivative = derivative.diff(coordinate(name));
    }
    return derivative;
  }

  /** Returns the sum of the second derivatives with respect to these coordinates. */
  public Expr laplacian(Expr... coordinates) {
    Expr sum = ZERO;
    for (Expr coordinate : coordinates) {
      sum = sum.plus(diff(coordinate, 2));
    }
    return sum;
  }

  /** Returns this with each subexpression that is a key of the map replaced by its value. */
  public Expr substitute(Map<Expr, Expr> replacements) {
    return rebuild(replacements, node -> node);
  }

  /**
   * Returns this with each unknown replaced by the formula for its name, and each derivative of an
   * unknown by the same derivative of that formula.
   */
  public Expr substituteUnknowns(Function<String, Expr> formulaOf) {
    Map<Expr, Expr> replacements = new HashMap<>();
    for (Expr field : find(Op.UNKNOWN)) {
      replacements.put(field, formulaOf.apply(field.name()).diff(field.derivativeAxes()));
    }
    return substitute(replacements);
  }

  /** Returns this with {@code rule} applied to each node, in post-order. */
  public Expr rewrite(UnaryOperator<Expr> rule) {
    return rebuild(Map.of(), rule);
  }

  private Expr rebuild(Map<Expr, Expr> replacements, UnaryOperator<Expr> rule) {
    Map<Expr, Expr> rebuilt = new HashMap<>(replacements);
    for (Expr node : nodes()) {
      Expr[] newOperands = new Expr[node.operands.size()];
      Arrays.setAll(newOperands, i -> Objects.requireNonNull(rebuilt.get(node.operands.get(i))));
      boolean unchanged = node.operands.equals(Arrays.asList(newOperands));
      rebuilt.computeIfAbsent(node, _ -> rule.apply(unchanged ? node : of(node.op, newOperands)));
    }
    return Objects.requireNonNull(rebuilt.get(this));
  }

  /** Returns the distinct nodes in topological order: operands first, and this node last. */
  public List<Expr> nodes() {
    return nodes(List.of(this));
  }

  /** Returns the distinct nodes of several graphs in topological order, operands first. */
  public static List<Expr> nodes(List<Expr> roots) {
    // Iterative, because a long sum is deep enough to overflow the call stack.
    Set<Expr> visited = new LinkedHashSet<>();
    Deque<Expr> pending = new ArrayDeque<>(roots);
    while (!pending.isEmpty()) {
      Expr node = pending.getFirst();
      int pendingCount = pending.size();
      for (int i = node.operands.size() - 1; i >= 0; i--) {
        if (!visited.contains(node.operands.get(i))) {
          pending.addFirst(node.operands.get(i));
        }
      }
      if (pending.size() == pendingCount) {
        visited.add(pending.removeFirst());
      }
    }
    return List.copyOf(visited);
  }

  /** Returns the distinct nodes that have this operation, such as every {@link Op#UNKNOWN}. */
  public List<Expr> find(Op operation) {
    return nodes().stream().filter(node -> node.op == operation).toList();
  }

  /** Returns this node's operation. */
  public Op op() {
    return op;
  }

  /** Returns this node's operands; a leaf has none. */
  public List<Expr> operands() {
    return operands;
  }

  /** Returns whether this node is a constant. */
  public boolean isConstant() {
    return op == Op.CONSTANT;
  }

  /** Returns the value of a constant. */
  public double value() {
    if (content instanceof Double number) {
      return number;
    }
    throw new IllegalStateException(this + " is not a constant");
  }

  /** Returns the name of a coordinate, variable, unknown or sampled function. */
  public String name() {
    return getSymbol().name();
  }

  /**
   * Returns the sorted coordinate names of an unknown's derivative, each repeated as often as its
   * order.
   */
  public List<String> derivativeAxes() {
    return getSymbol().axes();
  }

  /** Returns the value of a sampled function at a point. */
  public double sample(double[] point) {
    ToDoubleFunction<double[]> function =
        Objects.requireNonNull(getSymbol().function(), "not a sampled function");
    // A user's function need not be thread-safe.
    synchronized (getSymbol()) {
      return function.applyAsDouble(point);
    }
  }

  private Symbol getSymbol() {
    if (content instanceof Symbol symbol) {
      return symbol;
    }
    throw new IllegalStateException(this + " has no name");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Expr expr && fingerprint.equals(expr.fingerprint);
  }

  @Override
  public int hashCode() {
    return fingerprint.hashCode();
  }

  /** Returns the expression in problem file syntax, truncated if it is very long. */
  @Override
  public String toString() {
    return Printer.print(this);
  }
}
