package org.ulmus.problem;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Parser;
import org.ulmus.expr.Scope;
import org.ulmus.expr.Tokens;
import org.ulmus.geometry.Shape;
import org.ulmus.input.InputException;
import org.ulmus.input.NameSuggestions;

/**
 * Parses a shape: boxes, balls, polygons and names, combined with +, - and &amp;, which has the
 * highest precedence.
 */
final class ShapeReader {
  private static final int MAX_NESTING_DEPTH = 100;
  private static final List<String> BUILT_IN = List.of("domain", "box", "ball", "polygon");

  private final Tokens tokens;
  private final Scope scope;
  private final Map<String, Shape> shapes;
  private int nestingDepth;

  ShapeReader(Tokens tokens, Scope scope, Map<String, Shape> shapes) {
    this.tokens = tokens;
    this.scope = scope;
    this.shapes = shapes;
  }

  static boolean isReserved(String name) {
    return BUILT_IN.contains(name) || name.equals("boundary") || name.equals("outer");
  }

  Shape parseShape() {
    if (++nestingDepth > MAX_NESTING_DEPTH) {
      throw tokens.createError(
          tokens.getOffset(),
          "The shape is nested more than "
              + MAX_NESTING_DEPTH
              + " levels deep. Define its parts under shapes.");
    }
    Shape shape = parseIntersection();
    while (tokens.peek().equals("+") || tokens.peek().equals("-")) {
      shape =
          tokens.next().equals("+")
              ? shape.union(parseIntersection())
              : shape.minus(parseIntersection());
    }
    nestingDepth--;
    return shape;
  }

  private Shape parseIntersection() {
    Shape shape = parseAtom();
    while (tokens.accept("&")) {
      shape = shape.intersection(parseAtom());
    }
    return shape;
  }

  private Shape parseAtom() {
    int start = tokens.getOffset();
    if (tokens.accept("(")) {
      return expectClosingParenthesis(parseShape());
    }
    if (!tokens.isAtName()) {
      throw tokens.createUnexpectedTokenError(
          "a shape", "Write box(LOW, HIGH), ball(CENTER, RADIUS) or polygon(VERTEX, ...).");
    }
    String name = tokens.next();
    if (!BUILT_IN.contains(name)) {
      return Optional.ofNullable(shapes.get(name))
          .orElseThrow(() ->
              tokens.createError(
                  start,
                  "'"
                      + name
                      + "' is not a shape. "
                      + NameSuggestions.suggest(
                          name,
                          Stream.concat(shapes.keySet().stream(), BUILT_IN.stream()).toList())));
    }
    if (name.equals("domain")) {
      return Shape.domain();
    }
    tokens.expect("(", "");
    List<double[]> arguments = new ArrayList<>();
    do {
      arguments.add(parsePoint());
    } while (tokens.accept(","));
    return expectClosingParenthesis(
        tokens.withErrorOffset(start, () -> createPrimitive(name, arguments)));
  }

  private Shape expectClosingParenthesis(Shape shape) {
    tokens.expect(")", "Close the parenthesis.");
    return shape;
  }

  private static Shape createPrimitive(String name, List<double[]> arguments) {
    if (name.equals("polygon")) {
      return Shape.polygon(arguments.toArray(double[][]::new));
    }
    if (arguments.size() != 2 || (name.equals("ball") && arguments.get(1).length != 1)) {
      throw new InputException(
          name.equals("box")
              ? "A box takes two corners, as in box([0, 0], [2, 1])."
              : "A ball takes a center and a radius, as in ball([0, 0], 1).");
    }
    return name.equals("box")
        ? Shape.box(arguments.get(0), arguments.get(1))
        : Shape.ball(arguments.get(0), arguments.get(1)[0]);
  }

  private double[] parsePoint() {
    if (!tokens.accept("[")) {
      return new double[] {parseNumber()};
    }
    DoubleStream.Builder entries = DoubleStream.builder();
    do {
      entries.add(parseNumber());
    } while (tokens.accept(","));
    tokens.expect("]", "Close the square bracket.");
    return entries.build().toArray();
  }

  private double parseNumber() {
    int start = tokens.getOffset();
    Expr value = Parser.parse(tokens, scope);
    if (!value.isConstant()) {
      throw tokens.createError(start, "A shape's arguments must be finite constants.");
    }
    return value.value();
  }
}
