package org.ulmus.io;

import java.io.EOFException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses the Python literal that forms a .npy header. A dict becomes a {@code Map}, a list or tuple
 * a {@code List}, an integer a {@code Long}, and True or False a {@code Boolean}.
 */
final class PythonLiteral {
  private static final int MAX_DEPTH = 32;
  private static final Pattern TOKEN =
      Pattern.compile("u?'(?:[^'\\\\]|\\\\.)*+'|u?\"(?:[^\"\\\\]|\\\\.)*+\"|\\w++|[^\\s,:]");
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|(.))");

  private PythonLiteral() {}

  static Object parse(String text) throws EOFException {
    return parseValue(
        new ArrayDeque<>(TOKEN.matcher(text).results().map(MatchResult::group).toList()), 0);
  }

  private static Object parseValue(Deque<String> tokens, int depth) throws EOFException {
    if (tokens.isEmpty() || depth > MAX_DEPTH) {
      throw new EOFException();
    }
    String token = tokens.pop();
    int bracketIndex = List.of("(", "[", "{").indexOf(token);
    if (bracketIndex >= 0) {
      List<Object> elements = new ArrayList<>();
      while (!List.of(")", "]", "}").get(bracketIndex).equals(tokens.peek())) {
        elements.add(parseValue(tokens, depth + 1));
      }
      tokens.pop();
      if (!token.equals("{")) {
        return elements;
      }
      Map<Object, Object> entries = new HashMap<>();
      for (int i = 0; i + 1 < elements.size(); i += 2) {
        entries.put(elements.get(i), elements.get(i + 1));
      }
      return entries;
    }
    if (token.matches("\\d{1,18}L?")) {
      return Long.valueOf(token.replace("L", ""));
    }
    if (token.equals("True") || token.equals("False")) {
      return token.equals("True");
    }
    if (!token.matches("(?s)u?['\"].+")) {
      throw new EOFException();
    }
    return ESCAPE
        .matcher(token.substring(token.startsWith("u") ? 2 : 1, token.length() - 1))
        .replaceAll(match -> Matcher.quoteReplacement(decodeEscape(match)));
  }

  private static String decodeEscape(MatchResult match) {
    return match.group(3) != null
        ? match.group(3)
        : Character.toString(Integer.parseInt(match.group().substring(2), 16));
  }
}
