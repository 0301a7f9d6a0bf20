package org.ulmus.expr;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Formats an expression as text that {@link Parser} can parse. */
final class Printer {
  /**
   * Truncation length. With shared subexpressions, the text can be exponentially larger than the
   * graph.
   */
  private static final int MAX_CHARACTERS = 4000;

  private static final int SUM = 4;
  private static final int PRODUCT = 5;
  private static final int SIGN = 6;
  private static final int POWER = 7;
  private static final int ATOM = 8;

  private final Map<Expr, String> texts = new HashMap<>();

  private Printer() {}

  static String print(Expr root) {
    Printer printer = new Printer();
    String text = "";
    for (Expr node : root.nodes()) {
      text = printer.formatNode(node);
      if (text.length() > MAX_CHARACTERS) {
        text = text.substring(0, MAX_CHARACTERS) + "...";
      }
      printer.texts.put(node, text);
    }
    return text;
  }

  private String formatNode(Expr node) {
    String symbol = node.op().symbol();
    int precedence = getPrecedence(node);
    return switch (node.op()) {
      case CONSTANT -> formatNumber(node.value());
      case COORDINATE, VARIABLE, SAMPLED -> node.name();
      case UNKNOWN ->
          node.derivativeAxes().isEmpty()
              ? node.name()
              : node.name() + "_" + String.join("", node.derivativeAxes());
      case NEGATE -> symbol + formatOperand(node, 0, POWER);
      case NOT -> symbol + " " + formatOperand(node, 0, precedence);
      case POWER -> formatOperand(node, 0, ATOM) + symbol + formatOperand(node, 1, POWER);
      case MULTIPLY, DIVIDE ->
          formatOperand(node, 0, precedence) + symbol + formatOperand(node, 1, POWER);
      case ADD, SUBTRACT, AND, OR ->
          formatOperand(node, 0, precedence)
              + " "
              + symbol
              + " "
              + formatOperand(node, 1, precedence + 1);
      case LESS, LESS_EQUAL ->
          formatOperand(node, 0, SUM) + " " + symbol + " " + formatOperand(node, 1, SUM);
      default ->
          node.operands().stream()
              .map(texts::get)
              .collect(Collectors.joining(", ", symbol + "(", ")"));
    };
  }

  private String formatOperand(Expr node, int index, int minPrecedence) {
    Expr operand = node.operands().get(index);
    String text = Objects.requireNonNull(texts.get(operand));
    return getPrecedence(operand) < minPrecedence ? "(" + text + ")" : text;
  }

  private static int getPrecedence(Expr node) {
    return switch (node.op()) {
      case OR -> 0;
      case AND -> 1;
      case NOT -> 2;
      case LESS, LESS_EQUAL -> 3;
      case ADD, SUBTRACT -> SUM;
      case MULTIPLY, DIVIDE -> PRODUCT;
      case NEGATE -> SIGN;
      case POWER -> POWER;
      case CONSTANT -> node.value() < 0 ? SIGN : ATOM;
      default -> ATOM;
    };
  }

  private static String formatNumber(double value) {
    boolean isInteger = value == Math.rint(value) && Math.abs(value) < 1e15;
    return isInteger ? Long.toString((long) value) : Double.toString(value).replace('E', 'e');
  }
}
