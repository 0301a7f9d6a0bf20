package org.ulmus.problem;

import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Parser;
import org.ulmus.expr.Scope;
import org.ulmus.expr.Tokens;
import org.ulmus.geometry.Shape;
import org.ulmus.input.NameSuggestions;

/** The two sides of {@code LEFT = RIGHT} or {@code LEFT = RIGHT on LOCATION}, parsed from text. */
record ParsedEquation(Expr left, Expr right, @Nullable Location parseLocation) {
  static ParsedEquation parseEquation(String text, Scope scope) {
    return parseStatement(text, scope, null);
  }

  static ParsedEquation parseCondition(String text, Scope scope, Map<String, Shape> shapes) {
    return parseStatement(text, scope, shapes);
  }

  /** Parses a condition with its location, or an equation if {@code shapes} is null. */
  private static ParsedEquation parseStatement(
      String text, Scope scope, @Nullable Map<String, Shape> shapes) {
    Tokens tokens = new Tokens(text);
    Expr left = Parser.parse(tokens, scope);
    tokens.expect("=", "Write LEFT = RIGHT, with a single '='.");
    Expr right = Parser.parse(tokens, scope);
    Location location = null;
    if (shapes != null) {
      tokens.expect(
          "on", "Specify the location of the condition, as in 'on boundary' or 'on x = 0'.");
      location = parseFilteredLocation(tokens, scope, shapes);
    }
    tokens.expect(
        "",
        tokens.peek().equals("on") ? "An equation with a location belongs under conditions." : "");
    return new ParsedEquation(left, right, location);
  }

  /** Parses an expression, which becomes the left-hand side, and an optional location. */
  static ParsedEquation parseQuantity(String text, Scope scope, Map<String, Shape> shapes) {
    Tokens tokens = new Tokens(text);
    Expr expr = Parser.parse(tokens, scope);
    // "on domain" means the domain's boundary in a condition, but its interior in an integral.
    Location location =
        tokens.accept("on") && !tokens.accept("domain") && !tokens.accept("region")
            ? parseFilteredLocation(tokens, scope, shapes)
            : null;
    tokens.expect("", "Write EXPRESSION, or EXPRESSION on LOCATION.");
    return new ParsedEquation(expr, Expr.ZERO, location);
  }

  private static Location parseFilteredLocation(
      Tokens tokens, Scope scope, Map<String, Shape> shapes) {
    Location unfiltered = parseLocation(tokens, scope, shapes);
    if (!tokens.accept("where")) {
      return unfiltered;
    }
    int start = tokens.getOffset();
    Expr filter = Parser.parse(tokens, scope);
    if (tokens.peek().equals("=") || tokens.peek().equals("==")) {
      throw tokens.createUnexpectedTokenError(
          "a comparison by < or >", "Specify a plane as the location itself, as in 'on x = 0'.");
    }
    return tokens.withErrorOffset(start, () -> unfiltered.where(filter));
  }

  private static Location parseLocation(Tokens tokens, Scope scope, Map<String, Shape> shapes) {
    if (!scope.names().containsKey(tokens.peek())) {
      if (tokens.accept("boundary")) {
        return Location.boundary();
      }
      if (tokens.accept("outer")) {
        return Location.outer();
      }
      if (shapes.containsKey(tokens.peek()) || ShapeReader.isReserved(tokens.peek())) {
        return Location.on(new ShapeReader(tokens, scope, shapes).parseShape());
      }
    }
    Location location = null;
    do {
      int start = tokens.getOffset();
      String name = tokens.peek();
      if (!Expr.coordinate(name).equals(scope.names().get(name))) {
        throw tokens.createUnexpectedTokenError(
            "'boundary', a shape's name or a plane such as 'x = 0'",
            NameSuggestions.findNearest(
                    name,
                    Stream.concat(Stream.of("boundary", "outer"), shapes.keySet().stream())
                        .toList())
                .map(suggestion -> "Did you mean '" + suggestion + "'?")
                .orElse(""));
      }
      tokens.next();
      tokens.expect("=", "A plane is written like x = 0.");
      int valueStart = tokens.getOffset();
      Expr value = Parser.parse(tokens, scope);
      if (!value.isConstant()) {
        throw tokens.createError(
            valueStart,
            "The position of a plane must be a finite constant. Separate intersecting planes with"
                + " commas, as in 'x = 0, y = 1'.");
      }
      Location previous = location;
      location =
          previous == null
              ? Location.at(name, value.value())
              : tokens.withErrorOffset(start, () -> previous.and(name, value.value()));
    } while (tokens.accept(","));
    return location;
  }
}
