package org.ulmus.files;

import java.util.OptionalInt;
import org.ulmus.input.InputException;

/**
 * Where a key or a value is defined.
 *
 * @param label the prefix of error messages, such as "poisson.yaml:4" or "--set tolerance"
 * @param key the dotted key, or an empty string if it is unknown
 * @param line the one-based line number; empty for an override or a default
 */
record SourceLocation(String label, String key, OptionalInt line) {
  SourceLocation withKey(String newKey) {
    return new SourceLocation(label, newKey, line);
  }

  /**
   * Returns {@code error} with the label prefixed, and with this key and line unless it has its
   * own.
   */
  InputException annotate(InputException error) {
    InputException annotated = error.at(label).withKey(key);
    return line.isPresent() ? annotated.withLine(line.getAsInt()) : annotated;
  }

  InputException createError(String message) {
    return annotate(new InputException(message));
  }
}
