package org.ulmus.io;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.ulmus.input.InputException;

/** The trimmed cells of a row of delimited text, and the one-based line on which the row starts. */
record TextRow(long lineNumber, List<String> cells) {
  /** Splits one line. An unclosed quote ends with the line. */
  static TextRow parse(long lineNumber, String line, char separator) throws IOException {
    try (CSVParser parser =
        CSVParser.parse(line, createFormatBuilder(separator).setLenientEof(true).get())) {
      return fromValues(
          lineNumber,
          parser.stream().findFirst().map(CSVRecord::values).orElse(new String[0]),
          separator);
    }
  }

  static TextRow fromValues(long lineNumber, String[] values, char separator) {
    List<String> cells = new ArrayList<>(values.length);
    for (String value : values) {
      if (separator != ' ' || !value.isBlank()) {
        cells.add(value.trim());
      }
    }
    return new TextRow(lineNumber, cells);
  }

  static CSVFormat.Builder createFormatBuilder(char separator) {
    return CSVFormat.DEFAULT
        .builder()
        .setDelimiter(separator)
        .setIgnoreEmptyLines(false)
        .setIgnoreSurroundingSpaces(separator != ' ' && separator != '\t')
        .setTrailingData(true);
  }

  /** Returns the cell at {@code index}, or an empty string if there is none. */
  String getCell(int index) {
    return index >= 0 && index < cells.size() ? cells.get(index) : "";
  }

  /** Returns the first non-empty cell, or an empty string if the row is blank. */
  String getLeadingCell() {
    for (String cell : cells) {
      if (!cell.isEmpty()) {
        return cell;
      }
    }
    return "";
  }

  boolean isBlank() {
    return getLeadingCell().isEmpty();
  }

  boolean hasCommentMarker() {
    return getCell(0).startsWith("#") || getCell(0).startsWith("%");
  }

  /** Returns whether the first cell is a label such as #2. */
  boolean hasNumberedLabel() {
    return getCell(0).matches("#\\d+");
  }

  /** Returns the row that this comment would be without its marker. */
  TextRow removeCommentMarker(char separator) {
    String[] values = cells.toArray(String[]::new);
    values[0] = values[0].substring(1);
    return fromValues(lineNumber, values, separator);
  }

  static InputException createError(long lineNumber, String message) {
    return new InputException("line " + lineNumber + ": " + message).withLine(lineNumber);
  }
}
