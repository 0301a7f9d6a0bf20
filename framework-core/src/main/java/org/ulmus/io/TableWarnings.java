package org.ulmus.io;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** Collects the warnings of one table. Repeated warnings are merged, which bounds their memory. */
final class TableWarnings {
  private final Map<String, LongSummaryStatistics> linesByMessage = new LinkedHashMap<>();

  /** Adds a warning about the whole table. */
  void add(String message) {
    linesByMessage.putIfAbsent(message, new LongSummaryStatistics());
  }

  /** Adds a warning about one line. {@code message} must not depend on the line's contents. */
  void add(long lineNumber, String message) {
    linesByMessage.computeIfAbsent(message, _ -> new LongSummaryStatistics()).accept(lineNumber);
  }

  List<String> formatMessages() {
    return linesByMessage.entrySet().stream()
        .map(entry -> formatLocation(entry.getValue()) + entry.getKey())
        .toList();
  }

  private static String formatLocation(LongSummaryStatistics lines) {
    return lines.getCount() == 0
        ? ""
        : "line "
            + lines.getMin()
            + (lines.getCount() == 1 ? "" : " and " + (lines.getCount() - 1) + " more")
            + ": ";
  }
}
