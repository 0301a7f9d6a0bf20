package org.ulmus.expr;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.ulmus.input.InputException;
import org.ulmus.input.NameSuggestions;

/**
 * The symbol table for parsing expressions.
 *
 * @param names the coordinates, unknowns and definitions
 * @param operators unary functions in addition to the built-in ones, such as {@code lap}
 * @param readers functions with their own argument syntax, such as {@code inside}, which parses a
 *     shape
 */
public record Scope(
    Map<String, Expr> names,
    Map<String, UnaryOperator<Expr>> operators,
    Map<String, Function<Tokens, Expr>> readers) {
  /** The scope of a constant expression. */
  public static final Scope EMPTY = new Scope(Map.of(), Map.of(), Map.of());

  /** Copies the maps. */
  public Scope {
    names = Collections.unmodifiableMap(new LinkedHashMap<>(names));
    operators = Map.copyOf(operators);
    readers = Map.copyOf(readers);
  }

  /** Returns a scope with one more name. */
  public Scope with(String name, Expr expr) {
    Map<String, Expr> extended = new LinkedHashMap<>(names);
    extended.put(name, expr);
    return new Scope(extended, operators, readers);
  }

  /** Returns the expression for a defined name, of {@code pi}, or of a derivative such as u_xxt. */
  Expr resolve(String name) {
    Expr defined = names.get(name);
    if (defined != null) {
      return defined;
    }
    if (name.equals("pi")) {
      return Expr.constant(Math.PI);
    }
    for (int underscoreIndex = name.lastIndexOf('_');
        underscoreIndex > 0;
        underscoreIndex = name.lastIndexOf('_', underscoreIndex - 1)) {
      Expr base = names.get(name.substring(0, underscoreIndex));
      if (base != null && underscoreIndex + 1 < name.length()) {
        for (Expr axis : parseSubscript(name, underscoreIndex + 1)) {
          base = base.diff(axis);
        }
        return base;
      }
    }
    throw new InputException("'" + name + "' is not defined. " + createUndefinedNameHint(name));
  }

  private String createUndefinedNameHint(String name) {
    if (name.equals("e")) {
      return "Write exp(1) for Euler's number, or define it under let.";
    }
    List<String> known = Stream.concat(names.keySet().stream(), Stream.of("pi")).toList();
    return NameSuggestions.findNearest(name, known)
        .map(suggestion -> "Did you mean '" + suggestion + "'?")
        .orElse("Define it under let, before it is used. " + NameSuggestions.formatChoices(known));
  }

  /**
   * Splits the derivative subscript, which starts at index {@code start} of {@code name}, into
   * coordinates.
   */
  private List<Expr> parseSubscript(String name, int start) {
    List<Expr> coordinates =
        names.entrySet().stream()
            .filter(entry -> entry.getValue().equals(Expr.coordinate(entry.getKey())))
            .map(Map.Entry::getValue)
            .toList();
    // parseCounts[i] is the number of ways to split name.substring(i), capped at 2 (ambiguous).
    int[] parseCounts = new int[name.length() + 1];
    Expr[] firstAxis = new Expr[name.length()];
    parseCounts[name.length()] = 1;
    for (int i = name.length() - 1; i >= start; i--) {
      for (Expr axis : coordinates) {
        int next = i + axis.name().length();
        if (name.startsWith(axis.name(), i) && parseCounts[next] > 0) {
          parseCounts[i] = Math.min(2, parseCounts[i] + parseCounts[next]);
          firstAxis[i] = axis;
        }
      }
    }
    if (parseCounts[start] == 0) {
      throw new InputException(
          "'"
              + name
              + "' is not defined, and is not a derivative: '"
              + name.substring(start)
              + "' is not a sequence of the coordinates "
              + coordinates
              + ".");
    }
    if (parseCounts[start] > 1) {
      throw new InputException(
          "'"
              + name
              + "' is ambiguous: it matches more than one derivative. Write it with diff(...).");
    }
    List<Expr> axes = new ArrayList<>();
    for (int i = start; i < name.length(); i += firstAxis[i].name().length()) {
      axes.add(firstAxis[i]);
    }
    Parser.checkOrder(axes.size());
    return axes;
  }
}
