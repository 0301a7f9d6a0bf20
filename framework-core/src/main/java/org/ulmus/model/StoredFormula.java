package org.ulmus.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.io.Json;

/**
 * Serializes a formula as a list of nodes such as {@code multiply 0 3}, which refer to their
 * operands by index. Unlike text, this preserves shared subexpressions and the order of operations.
 */
final class StoredFormula {
  private StoredFormula() {}

  /** Leaves are stored as indices into {@code coordinates} or {@code parameters}. */
  static List<String> write(Expr formula, List<Expr> coordinates, List<Expr> parameters) {
    Map<Expr, Integer> nodeIndices = new HashMap<>();
    List<String> stored = new ArrayList<>();
    for (Expr node : formula.nodes()) {
      nodeIndices.put(node, stored.size());
      stored.add(
          switch (node.op()) {
            case CONSTANT -> "constant " + node.value();
            case COORDINATE -> "coordinate " + coordinates.indexOf(node);
            case VARIABLE, UNKNOWN -> "parameter " + parameters.indexOf(node);
            default ->
                node.op().name().toLowerCase(Locale.ROOT)
                    + node.operands().stream()
                        .map(operand -> " " + nodeIndices.get(operand))
                        .collect(Collectors.joining());
          });
    }
    return stored;
  }

  static Expr read(Json stored, IntFunction<Expr> coordinate, IntFunction<Expr> parameter) {
    List<Expr> nodes = new ArrayList<>();
    for (List<String> tokens : stored.asList(node -> List.of(node.asString().split(" ", -1)))) {
      nodes.add(
          switch (tokens.get(0)) {
            case "constant" -> Expr.constant(Double.parseDouble(tokens.get(1)));
            case "coordinate" -> coordinate.apply(Integer.parseInt(tokens.get(1)));
            case "parameter" -> parameter.apply(Integer.parseInt(tokens.get(1)));
            default ->
                Expr.of(
                    Op.valueOf(tokens.get(0).toUpperCase(Locale.ROOT)),
                    tokens.stream()
                        .skip(1)
                        .map(Integer::parseInt)
                        .map(nodes::get)
                        .toArray(Expr[]::new));
          });
    }
    return nodes.get(nodes.size() - 1);
  }
}
