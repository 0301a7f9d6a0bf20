package org.ulmus.files;

import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Parser;
import org.ulmus.expr.Scope;
import org.ulmus.input.InputException;

/** The constant definitions under {@code let}, which may be used in any numeric value. */
final class Constants {
  private Scope scope = Scope.EMPTY;

  Constants(LayeredConfiguration configuration) {
    for (Map.Entry<String, LocatedValue> definition : configuration.getSection("let").entrySet()) {
      tryParseNumber(definition.getValue().text())
          .ifPresent(number -> scope = scope.with(definition.getKey(), Expr.constant(number)));
    }
  }

  Set<String> getNames() {
    return scope.names().keySet();
  }

  /** Returns the value of {@code text}, and throws if it is not a constant expression. */
  double parseNumber(String text) {
    return Parser.parseNumber(text, scope);
  }

  /**
   * Returns the value of {@code text} as a string if it is a constant expression, and otherwise
   * {@code text}. Integer literals are unchanged, because a double cannot represent every 64-bit
   * seed.
   */
  String evaluateIfConstant(String text) {
    OptionalDouble number = text.matches("-?\\d+") ? OptionalDouble.empty() : tryParseNumber(text);
    return number.isPresent() ? Expr.constant(number.getAsDouble()).toString() : text;
  }

  private OptionalDouble tryParseNumber(String text) {
    try {
      return OptionalDouble.of(parseNumber(text));
    } catch (InputException _) {
      return OptionalDouble.empty();
    }
  }
}
