package org.ulmus.files;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.ulmus.input.InputException;

/**
 * The raw value of a key, with its source location.
 *
 * @param location where the value is defined
 * @param text the text of a scalar; empty for a list
 * @param items the items of a list
 */
record LocatedValue(SourceLocation location, String text, Optional<List<LocatedValue>> items) {
  static LocatedValue ofScalar(SourceLocation location, String text) {
    return new LocatedValue(location, text, Optional.empty());
  }

  /** Returns the items of a list. A scalar is treated as a singleton list. */
  List<LocatedValue> asList() {
    return items.orElseGet(() -> text.isEmpty() ? List.of() : List.of(this));
  }

  /** Applies {@code action} to the scalar's text, and adds the source location to any error. */
  <T> T parseWith(Function<String, T> action) {
    try {
      if (items.isPresent()) {
        throw new InputException("Expected a single value here, not a list.");
      }
      if (text.contains("${")) {
        throw new InputException(
            "A problem file holds data only, with no ${...} look-ups. Define the value under let,"
                + " and change it with --set.");
      }
      return action.apply(text);
    } catch (InputException e) {
      throw location.annotate(e);
    }
  }

  InputException createError(String message) {
    return location.createError(message);
  }
}
