package org.ulmus.expr;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.ulmus.input.InputException;
import org.ulmus.input.NameSuggestions;

/**
 * A recursive-descent expression parser. From lowest to highest precedence: {@code or}, {@code
 * and}, {@code not}, comparisons, sums, products, unary signs, powers.
 */
public final class Parser {
  private static final int MAX_NESTING_DEPTH = 100;
  private static final int MAX_DERIVATIVE_ORDER = 16;
  private static final Set<String> KEYWORDS = Set.of("and", "or", "not", "on", "where");
  private static final Set<String> COMPARISONS = Set.of("<", "<=", ">", ">=");
  private static final Map<String, Op> FUNCTIONS =
      Arrays.stream(Op.values())
          .filter(Op::isFunction)
          .collect(Collectors.toUnmodifiableMap(Op::symbol, op -> op));

  private final Tokens tokens;
  private final Scope scope;
  private int nestingDepth;

  private Parser(Tokens tokens, Scope scope) {
    this.tokens = tokens;
    this.scope = scope;
  }

  /** Parses all of {@code text} as one expression. */
  public static Expr parse(String text, Scope scope) {
    Tokens tokens = new Tokens(text);
    Expr expr = parse(tokens, scope);
    tokens.expect("", tokens.peek().equals(",") ? "Use a decimal point, as in 0.5." : "");
    return expr;
  }

  /** Parses one expression of a longer statement, and stops at the first token after it. */
  public static Expr parse(Tokens tokens, Scope scope) {
    return new Parser(tokens, scope).parseDisjunction();
  }

  /** Parses a constant expression, such as {@code 2*pi}, and returns its finite value. */
  public static double parseNumber(String text, Scope scope) {
    Expr expr = parse(text, scope);
    if (!expr.isConstant()) {
      throw new InputException(
          "'" + text + "' must be a finite number, or an expression of constants.");
    }
    return expr.value();
  }

  /** Throws unless {@code name} is a valid identifier and is not reserved. */
  public static void checkName(String name) {
    Tokens tokens = new Tokens(name);
    if (!tokens.isAtName() || !tokens.peek().equals(name)) {
      throw new InputException(
          "'"
              + name
              + "' is not a valid name. Expected a letter, followed by letters, digits or '_'.");
    }
    if (KEYWORDS.contains(name) || name.equals("pi")) {
      throw new InputException("'" + name + "' is a reserved word. Choose another name.");
    }
  }

  static void checkOrder(double order) {
    if (order != Math.rint(order) || order < 0 || order > MAX_DERIVATIVE_ORDER) {
      throw new InputException(
          "The order of a derivative must be an integer from 0 to " + MAX_DERIVATIVE_ORDER + ".");
    }
  }

  private Expr parseDisjunction() {
    Expr expr = parseConjunction();
    while (tokens.accept("or")) {
      expr = Expr.of(Op.OR, expr, parseConjunction());
    }
    return expr;
  }

  private Expr parseConjunction() {
    Expr expr = parseNegation();
    while (tokens.accept("and")) {
      expr = Expr.of(Op.AND, expr, parseNegation());
    }
    return expr;
  }

  private Expr parseNegation() {
    return tokens.accept("not")
        ? Expr.of(Op.NOT, parseNested(this::parseNegation))
        : parseComparison();
  }

  /** Parses a comparison chain: {@code 0 < x < 1} means {@code 0 < x and x < 1}. */
  private Expr parseComparison() {
    Expr left = parseSum();
    Expr chain = null;
    while (COMPARISONS.contains(tokens.peek())) {
      String operator = tokens.next();
      Expr right = parseSum();
      Op op = operator.endsWith("=") ? Op.LESS_EQUAL : Op.LESS;
      Expr comparison =
          operator.startsWith("<") ? Expr.of(op, left, right) : Expr.of(op, right, left);
      chain = chain == null ? comparison : Expr.of(Op.AND, chain, comparison);
      left = right;
    }
    return chain == null ? left : chain;
  }

  private Expr parseSum() {
    Expr expr = parseProduct();
    while (tokens.peek().equals("+") || tokens.peek().equals("-")) {
      expr = Expr.of(tokens.next().equals("+") ? Op.ADD : Op.SUBTRACT, expr, parseProduct());
    }
    return expr;
  }

  private Expr parseProduct() {
    Expr expr = parseUnary();
    while (tokens.peek().equals("*") || tokens.peek().equals("/")) {
      expr = Expr.of(tokens.next().equals("*") ? Op.MULTIPLY : Op.DIVIDE, expr, parseUnary());
    }
    if (tokens.isAtNumber()
        || tokens.peek().equals("(")
        || (tokens.isAtName() && !KEYWORDS.contains(tokens.peek()))) {
      throw tokens.createUnexpectedTokenError(
          "an operator", "Multiplication requires '*', as in 2*x.");
    }
    if (tokens.peek().equals("'")) {
      throw tokens.createUnexpectedTokenError("an operator", "Write derivatives as u_x or u_xx.");
    }
    return expr;
  }

  private Expr parseUnary() {
    if (tokens.accept("-")) {
      return parseNested(this::parseUnary).negate();
    }
    if (tokens.accept("+")) {
      return parseNested(this::parseUnary);
    }
    Expr base = parseAtom();
    return tokens.accept("^") || tokens.accept("**")
        ? base.pow(parseNested(this::parseUnary))
        : base;
  }

  private Expr parseAtom() {
    int start = tokens.getOffset();
    if (tokens.isAtNumber()) {
      double value = Double.parseDouble(tokens.next());
      if (Double.isInfinite(value)) {
        throw tokens.createError(start, "This number is too large. The maximum is about 1.8e308.");
      }
      return Expr.constant(value);
    }
    if (tokens.accept("(")) {
      Expr inner = parseNested(this::parseDisjunction);
      tokens.expect(")", "Close the parenthesis.");
      return inner;
    }
    if (!tokens.isAtName() || KEYWORDS.contains(tokens.peek())) {
      throw tokens.createUnexpectedTokenError("a number, a name or '('", "");
    }
    String name = tokens.next();
    if (tokens.accept("(")) {
      return parseCall(name, start);
    }
    if (isFunction(name) && !scope.names().containsKey(name)) {
      throw tokens.createError(start, "'" + name + "' is a function. Write " + name + "(...).");
    }
    return tokens.withErrorOffset(start, () -> scope.resolve(name));
  }

  private boolean isFunction(String name) {
    return FUNCTIONS.containsKey(name)
        || scope.operators().containsKey(name)
        || name.equals("diff");
  }

  private Expr parseCall(String name, int start) {
    Function<Tokens, Expr> reader = scope.readers().get(name);
    if (reader != null) {
      Expr result = reader.apply(tokens);
      tokens.expect(")", "Close the parenthesis of " + name + "(...).");
      return result;
    }
    if (!isFunction(name)) {
      throw tokens.createError(
          start, "'" + name + "' is not a function. " + createUnknownFunctionHint(name));
    }
    List<Expr> arguments = new ArrayList<>();
    do {
      arguments.add(parseNested(this::parseDisjunction));
    } while (tokens.accept(","));
    tokens.expect(")", "Close the parenthesis of " + name + "(...).");
    return tokens.withErrorOffset(start, () -> applyFunction(name, arguments));
  }

  private String createUnknownFunctionHint(String name) {
    if (scope.names().containsKey(name)) {
      return "Write it with no arguments, or put '*' before the parenthesis.";
    }
    Set<String> functions = new TreeSet<>(FUNCTIONS.keySet());
    functions.addAll(scope.operators().keySet());
    functions.add("diff");
    return name.equals("ln")
        ? "The natural logarithm is log."
        : NameSuggestions.suggest(name, functions);
  }

  private Expr applyFunction(String name, List<Expr> arguments) {
    if (name.equals("diff")) {
      return applyDiff(arguments);
    }
    Op op = FUNCTIONS.get(name);
    if ((op == Op.MIN || op == Op.MAX) && arguments.size() > 2) {
      return arguments.stream().reduce((a, b) -> applyFunction(name, List.of(a, b))).orElseThrow();
    }
    int arity = op == null ? 1 : op.arity();
    if (arguments.size() != arity) {
      throw new InputException(
          name
              + " takes "
              + arity
              + (arity == 1 ? " argument" : " arguments")
              + ", not "
              + arguments.size()
              + ".");
    }
    return op != null
        ? Expr.of(op, arguments.toArray(Expr[]::new))
        : Objects.requireNonNull(scope.operators().get(name)).apply(arguments.get(0));
  }

  private static Expr applyDiff(List<Expr> arguments) {
    if (arguments.size() < 2 || arguments.size() > 3 || arguments.get(1).op() != Op.COORDINATE) {
      throw new InputException(
          "Write diff(EXPRESSION, COORDINATE) or diff(EXPRESSION, COORDINATE, ORDER).");
    }
    Expr order = arguments.size() == 3 ? arguments.get(2) : Expr.ONE;
    checkOrder(order.isConstant() ? order.value() : -1);
    return arguments.get(0).diff(arguments.get(1), (int) order.value());
  }

  private Expr parseNested(Supplier<Expr> rule) {
    if (++nestingDepth > MAX_NESTING_DEPTH) {
      throw tokens.createError(
          tokens.getOffset(),
          "The expression is nested more than "
              + MAX_NESTING_DEPTH
              + " levels deep. Define subexpressions under let.");
    }
    Expr expr = rule.get();
    nestingDepth--;
    return expr;
  }
}
