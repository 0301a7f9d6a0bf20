package org.ulmus.input;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Builds "did you mean" hints for unknown names. */
public final class NameSuggestions {
  private static final int MAX_LISTED_NAMES = 24;

  private NameSuggestions() {}

  /**
   * Returns a sentence that suggests the nearest of {@code validNames}, or lists them if none is
   * similar to {@code input}.
   */
  public static String suggest(String input, Collection<String> validNames) {
    if (validNames.isEmpty()) {
      return "No names are available.";
    }
    return findNearest(input, validNames)
        .map(name -> "Did you mean '" + name + "'?")
        .orElseGet(() -> formatChoices(validNames));
  }

  /** Returns a sentence that lists the valid names. */
  public static String formatChoices(Collection<String> validNames) {
    List<String> listed = validNames.stream().limit(MAX_LISTED_NAMES).toList();
    return "Choose from: "
        + String.join(", ", listed)
        + (validNames.size() > MAX_LISTED_NAMES ? ", ..." : ".");
  }

  /**
   * Returns the valid name with the smallest edit distance to {@code input}, if that distance is
   * small enough for a typo.
   */
  public static Optional<String> findNearest(String input, Collection<String> validNames) {
    int maxDistance = Math.min(4, (input.length() + 1) / 3);
    return validNames.stream()
        .filter(name -> Math.abs(name.length() - input.length()) <= maxDistance)
        .min(Comparator.comparingInt(name -> computeEditDistance(input, name)))
        .filter(name -> computeEditDistance(input, name) <= maxDistance);
  }

  /** Returns the case-insensitive Levenshtein distance. */
  private static int computeEditDistance(String first, String second) {
    int[] previousRow = IntStream.rangeClosed(0, second.length()).toArray();
    for (int i = 0; i < first.length(); i++) {
      int[] row = new int[previousRow.length];
      row[0] = i + 1;
      for (int j = 0; j < second.length(); j++) {
        int substitutionCost = first.regionMatches(true, i, second, j, 1) ? 0 : 1;
        row[j + 1] =
            Math.min(previousRow[j] + substitutionCost, 1 + Math.min(row[j], previousRow[j + 1]));
      }
      previousRow = row;
    }
    return previousRow[second.length()];
  }
}
