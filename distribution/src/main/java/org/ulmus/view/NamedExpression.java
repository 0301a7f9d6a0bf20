package org.ulmus.view;

import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ulmus.expr.Expr;
import org.ulmus.input.InputException;
import org.ulmus.model.Model;

/** A named expression of a model. */
public record NamedExpression(String name, Expr expression) {
  private static final Pattern ASSIGNMENT =
      Pattern.compile("\\s*(\\w+)\\s*=(.*)", Pattern.DOTALL | Pattern.UNICODE_CHARACTER_CLASS);

  /** Returns a model's outputs. */
  public static List<NamedExpression> ofOutputs(Model model) {
    return model.outputs().stream()
        .map(name -> new NamedExpression(name, Expr.unknown(name)))
        .toList();
  }

  /** Parses {@code NAME = EXPRESSION}, or {@code EXPRESSION}, whose text is then also its name. */
  public static NamedExpression of(String text, Function<String, Expr> parser) {
    Matcher assignment = ASSIGNMENT.matcher(text);
    return InputException.withSourceLocation(
        "--eval",
        () ->
            assignment.matches()
                ? new NamedExpression(assignment.group(1), parser.apply(assignment.group(2)))
                : new NamedExpression(text.strip(), parser.apply(text)));
  }

  /** Throws if two columns of one file would have the same name. */
  public static void requireDistinct(List<String> names) {
    names.stream()
        .filter(name -> Collections.frequency(names, name) > 1)
        .findFirst()
        .ifPresent(name -> {
          throw new InputException(
              "--eval: Duplicate column name '"
                  + name
                  + "'. Rename the column with NAME=EXPRESSION.");
        });
  }

  /** Replaces the characters of {@code text} that are invalid in XML with spaces. */
  public static String sanitizeForXml(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF]", " ");
  }
}
