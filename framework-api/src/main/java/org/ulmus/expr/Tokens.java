package org.ulmus.expr;

import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.ulmus.input.InputException;

/** A cursor over the tokens of a text. Its errors mark their offset with a caret. */
public final class Tokens {
  private static final int MAX_CHARACTERS = 100_000;
  private static final int EXCERPT_MARGIN = 60;
  private static final String NAME = "\\p{L}[\\p{L}\\p{N}_]*+";
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\s*+(?:(?<name>"
              + NAME
              + ")|(?<number>(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?)|\\*\\*|[<>=!]=|\\S|$)");

  private final String text;
  private final Matcher matcher;
  private String current = "";

  /** Starts at the first token. */
  public Tokens(String text) {
    if (text.length() > MAX_CHARACTERS) {
      throw new InputException(
          "The expression is longer than "
              + MAX_CHARACTERS
              + " characters. Define subexpressions under let.");
    }
    // Normalize the typographic characters of pasted text. Offsets are preserved for the caret.
    this.text = text.replace('\n', ' ').replace('\t', ' ').replace('\u00a0', ' ');
    matcher =
        TOKEN.matcher(
            this.text.replace('−', '-').replace('–', '-').replace('×', '*').replace('·', '*'));
    advance(0);
  }

  private void advance(int from) {
    current = matcher.region(from, text.length()).lookingAt() ? matcher.group().strip() : "";
  }

  /** Returns the current token, which is empty at the end of the text. */
  public String peek() {
    return current;
  }

  /** Returns the current token and advances. */
  public String next() {
    String token = current;
    advance(matcher.end());
    return token;
  }

  /** Consumes the current token if it equals {@code token}, and returns whether it did. */
  public boolean accept(String token) {
    boolean matches = current.equals(token);
    if (matches) {
      next();
    }
    return matches;
  }

  /**
   * Consumes {@code token}, or throws an error that ends with {@code hint}. The empty token is the
   * end of the text.
   */
  public void expect(String token, String hint) {
    if (!accept(token)) {
      throw createUnexpectedTokenError(token.isEmpty() ? "the end" : "'" + token + "'", hint);
    }
  }

  /** Returns whether the current token is a name. */
  public boolean isAtName() {
    return matcher.start("name") >= 0;
  }

  boolean isAtNumber() {
    return matcher.start("number") >= 0;
  }

  /** Returns the offset of the current token. */
  public int getOffset() {
    return matcher.end() - current.length();
  }

  /**
   * Returns an error that names the {@code expected} input and the current token, followed by
   * {@code hint}.
   */
  public InputException createUnexpectedTokenError(String expected, String hint) {
    String actual = current.isEmpty() ? "the text ends" : "found '" + current + "'";
    return createError(
        getOffset(), ("Expected " + expected + ", but " + actual + ". " + hint).strip());
  }

  /** Returns an error that shows the text with a caret under the given offset. */
  public InputException createError(int offset, String message) {
    return new InputException(formatMessage(offset, message));
  }

  private String formatMessage(int offset, String message) {
    int from = Math.max(0, offset - EXCERPT_MARGIN);
    int to = Math.min(text.length(), offset + EXCERPT_MARGIN);
    String before = (from > 0 ? "..." : "") + text.substring(from, offset);
    String after = text.substring(offset, to) + (to < text.length() ? "..." : "");
    return message + "\n    " + before + after + "\n    " + " ".repeat(before.length()) + "^";
  }

  /**
   * Runs {@code action}, and adds the text with a caret at {@code offset} to any input error that
   * it throws.
   */
  public <T> T withErrorOffset(int offset, Supplier<T> action) {
    try {
      return action.get();
    } catch (InputException e) {
      throw new InputException(formatMessage(offset, String.valueOf(e.getMessage())), e);
    }
  }
}
