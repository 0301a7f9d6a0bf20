package org.ulmus.files;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.ulmus.input.InputException;
import org.ulmus.input.NameSuggestions;

/** The keys of a problem file. */
final class ProblemKeys {
  /** Sections whose keys are user-defined, case-sensitive names. */
  private static final List<String> USER_NAMED_SECTIONS =
      List.of("domain", "shapes", "parameters", "let", "guess", "exact");

  /**
   * Sections of settings. Plugins add keys to them, so the fit and train pipelines validate the
   * keys.
   */
  private static final List<String> SETTINGS_SECTIONS = List.of("fit", "train");

  private static final List<String> TOP_LEVEL_KEYS =
      List.of(
          "region",
          "periodic",
          "unknowns",
          "equations",
          "conditions",
          "data",
          "tolerance",
          "seed",
          "device",
          "threads");

  /** The key of the data list, whose entries are numbered from 1 in keys such as data.1.noise. */
  static final String DATA = "data";

  private static final Pattern DATA_KEY =
      Pattern.compile("(?i)(\\d{1,4}\\.(?:file|noise))(\\..+)?");

  private ProblemKeys() {}

  static boolean isSection(String key) {
    return USER_NAMED_SECTIONS.contains(key) || SETTINGS_SECTIONS.contains(key);
  }

  /** Returns a dotted key in its canonical letter case, and throws if it is invalid. */
  static String canonicalize(String key, SourceLocation location) {
    String[] parts = key.split("\\.", 2);
    String head = parts[0].toLowerCase(Locale.ROOT);
    if (head.equals(DATA) && parts.length == 2) {
      Matcher entry = DATA_KEY.matcher(parts[1]);
      if (!entry.matches()) {
        throw createUnknownKeyError(
            key,
            location,
            "An entry of data has a file, and may have a noise, as in data.1.noise.");
      }
      return DATA
          + "."
          + entry.group(1).toLowerCase(Locale.ROOT)
          + Objects.requireNonNullElse(entry.group(2), "");
    }
    if (parts.length == 2 && isSection(head)) {
      return head
          + "."
          + (USER_NAMED_SECTIONS.contains(head) ? parts[1] : parts[1].toLowerCase(Locale.ROOT));
    }
    if (parts.length == 1 && (isSection(head) || TOP_LEVEL_KEYS.contains(head))) {
      return head;
    }
    List<String> valid =
        Stream.of(USER_NAMED_SECTIONS, TOP_LEVEL_KEYS, SETTINGS_SECTIONS)
            .flatMap(List::stream)
            .toList();
    throw createUnknownKeyError(key, location, NameSuggestions.suggest(parts[0], valid));
  }

  private static InputException createUnknownKeyError(
      String key, SourceLocation location, String hint) {
    return location
        .withKey(key)
        .createError("'" + key + "' is not a key of a problem file. " + hint);
  }
}
