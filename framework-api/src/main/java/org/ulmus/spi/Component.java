package org.ulmus.spi;

import java.util.Set;
import org.ulmus.input.Options;

/**
 * A plugin component that users select by name. An implementation is thread-safe and has an
 * inexpensive public no-argument constructor.
 */
public interface Component {
  /** Returns the name: lower-case letters, digits, '-' and '_', starting with a letter. */
  String name();

  /** Returns the keys that this component reads from its {@link Options}; others are rejected. */
  default Set<String> optionKeys() {
    return Set.of();
  }
}
