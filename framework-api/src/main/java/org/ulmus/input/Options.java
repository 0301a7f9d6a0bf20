package org.ulmus.input;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Immutable settings, keyed as in a problem file. A component reads the keys that it declares; each
 * getter checks the value and throws an {@link InputException} that names the key.
 */
public final class Options {
  /** No settings: every getter returns its default. */
  public static final Options NONE = new Options("", new TreeMap<>());

  private final String keyPrefix;
  private final SortedMap<String, String> values;

  private Options(String keyPrefix, SortedMap<String, String> values) {
    this.keyPrefix = keyPrefix;
    this.values = Collections.unmodifiableSortedMap(values);
  }

  /** Returns options with one key set. */
  public static Options of(String key, Object value) {
    return NONE.with(key, value);
  }

  /** Returns a copy with {@code key} set to the text of {@code value}. */
  public Options with(String key, Object value) {
    SortedMap<String, String> changed = new TreeMap<>(values);
    changed.put(key, value.toString());
    return new Options(keyPrefix, changed);
  }

  /**
   * Returns a copy whose errors qualify {@link InputException#getKey} with {@code section}, as in
   * {@code fit.hidden_dim}.
   */
  public Options inSection(String section) {
    return new Options(section + ".", values);
  }

  /** Returns every key that is set, with its value as text. */
  public Map<String, String> asMap() {
    return values;
  }

  /** Returns whether the key is set. */
  public boolean has(String key) {
    return values.containsKey(key);
  }

  /** Returns the key's text. */
  public String text(String key, String defaultValue) {
    return values.getOrDefault(key, defaultValue);
  }

  /** Returns the key's value, which must be one of {@code choices}; the first is the default. */
  public String choice(String key, String... choices) {
    String value = text(key, choices[0]).toLowerCase(Locale.ROOT);
    if (!List.of(choices).contains(value)) {
      throw createInvalidValueError(key, "one of " + String.join(", ", choices));
    }
    return value;
  }

  /** Returns the key's value as true or false. */
  public boolean flag(String key, boolean defaultValue) {
    return switch (text(key, String.valueOf(defaultValue)).toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw createInvalidValueError(key, "true or false");
    };
  }

  /** Returns the key's value as a finite number. */
  public double number(String key, double defaultValue) {
    if (!has(key)) {
      return defaultValue;
    }
    double value = parseDecimal(key).doubleValue();
    if (!Double.isFinite(value)) {
      throw createInvalidValueError(key, "a finite number");
    }
    return value;
  }

  /** Returns the key's value as a list of finite numbers, such as {@code [0, 0.5, 1]}. */
  public double[] numbers(String key) {
    String items = text(key, "").replaceAll("[\\[\\]]", "");
    return items.isBlank()
        ? new double[0]
        : Arrays.stream(items.split(",", -1))
            .mapToDouble(item -> with(key, item).number(key, 0))
            .toArray();
  }

  /** Returns the key's value as a positive number. */
  public double positive(String key, double defaultValue) {
    double value = number(key, defaultValue);
    if (value <= 0) {
      throw createInvalidValueError(key, "a number greater than 0");
    }
    return value;
  }

  /** Returns the key's value as a non-negative number. */
  public double nonNegative(String key, double defaultValue) {
    double value = number(key, defaultValue);
    if (value < 0) {
      throw createInvalidValueError(key, "at least 0");
    }
    return value;
  }

  /** Returns the key's value as an integer. */
  public long integer(String key, long defaultValue) {
    try {
      return has(key) ? parseDecimal(key).longValueExact() : defaultValue;
    } catch (ArithmeticException _) {
      throw createInvalidValueError(key, "an integer");
    }
  }

  /** Returns the key's value as an integer from 1 to {@code max}. */
  public int count(String key, int defaultValue, int max) {
    long value = integer(key, defaultValue);
    if (has(key) && (value < 1 || value > max)) {
      throw createInvalidValueError(key, "an integer from 1 to " + max);
    }
    return (int) value;
  }

  private BigDecimal parseDecimal(String key) {
    try {
      return new BigDecimal(text(key, "").strip());
    } catch (NumberFormatException _) {
      throw createInvalidValueError(key, "a number");
    }
  }

  private InputException createInvalidValueError(String key, String expected) {
    return new InputException(key + " is '" + values.get(key) + "', but must be " + expected + ".")
        .withKey(keyPrefix + key);
  }

  @Override
  public String toString() {
    return values.toString();
  }
}
