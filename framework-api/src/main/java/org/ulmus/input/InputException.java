package org.ulmus.input;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/**
 * Invalid input. The user-facing message states the location, the cause and the fix.
 *
 * <p>{@link #getKey} and {@link #getLine} give the location in machine-readable form. Both survive
 * wrapping, and the innermost known value of each takes precedence.
 */
public final class InputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  /** Empty if unknown. */
  private final String key;

  /** Zero if unknown. */
  private final int line;

  /** Creates an exception without a key or a line. */
  public InputException(String message) {
    super(message);
    key = "";
    line = 0;
  }

  /**
   * Creates an exception that inherits the key and the line of {@code cause}, if that is an {@code
   * InputException}.
   */
  public InputException(String message, Throwable cause) {
    super(message, cause);
    key = cause instanceof InputException inner ? inner.key : "";
    line = cause instanceof InputException inner ? inner.line : 0;
  }

  private InputException(InputException cause, String key, int line) {
    super(cause.getMessage(), cause);
    this.key = key;
    this.line = line;
  }

  /**
   * Returns the dotted key of the invalid value as {@code --set} accepts it, such as {@code
   * fit.hidden_dim}, {@code let.nu} or {@code equations}.
   */
  public Optional<String> getKey() {
    return key.isEmpty() ? Optional.empty() : Optional.of(key);
  }

  /**
   * Returns the one-based line number in the problem file or, for an invalid table row, in the
   * table. An override has no line.
   */
  public OptionalInt getLine() {
    return line == 0 ? OptionalInt.empty() : OptionalInt.of(line);
  }

  /** Returns this error with the dotted {@code key}, unless it already has a key. */
  public InputException withKey(String key) {
    return this.key.isEmpty() && !key.isEmpty() ? new InputException(this, key, line) : this;
  }

  /**
   * Returns this error with the one-based {@code line}, unless it already has a line or {@code
   * line} is not a positive {@code int}.
   */
  public InputException withLine(long line) {
    return this.line == 0 && line >= 1 && line <= Integer.MAX_VALUE
        ? new InputException(this, key, (int) line)
        : this;
  }

  /**
   * Returns this error with {@code location}, such as a file name and line, prefixed to its
   * message.
   */
  public InputException at(String location) {
    return new InputException(location + ": " + getMessage(), this);
  }

  /**
   * Runs {@code action}, and prefixes {@code location} to the message of any input error that it
   * throws.
   *
   * @param location a dotted key, which also becomes the error's key unless it has one; or a
   *     command-line option starting with {@code --}, which does not
   */
  public static <T> T withSourceLocation(String location, Supplier<T> action) {
    try {
      return action.get();
    } catch (InputException e) {
      throw location.startsWith("--") ? e.at(location) : e.at(location).withKey(location);
    }
  }
}
