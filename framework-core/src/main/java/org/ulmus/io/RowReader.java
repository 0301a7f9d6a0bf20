package org.ulmus.io;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** Streams the data rows of a text table. It skips blank rows, comments and summary rows. */
final class RowReader {
  static final String COMMENTED_ROW_WARNING =
      "The row starts with # or %, and is skipped as a comment.";

  private static final Set<String> SUMMARY_LABELS =
      Set.of(
          "total",
          "totals",
          "grand total",
          "subtotal",
          "sub-total",
          "sum",
          "count",
          "mean",
          "average",
          "avg",
          "median",
          "min",
          "minimum",
          "max",
          "maximum",
          "sd",
          "std",
          "stdev",
          "stddev",
          "std dev",
          "standard deviation");

  private final Preamble preamble;
  private final Header header;
  private final TableWarnings warnings;
  private final Consumer<TextRow> rowConsumer;

  /** The last line that has been consumed. */
  private long lineNumber;

  RowReader(Preamble preamble, TableWarnings warnings, Consumer<TextRow> rowConsumer) {
    this.preamble = preamble;
    this.warnings = warnings;
    this.rowConsumer = rowConsumer;
    header = preamble.header();
    lineNumber = preamble.lineCount();
  }

  void readRows(Reader in) throws IOException {
    try (CSVParser parser =
        TextRow.createFormatBuilder(header.separator)
            .setCommentMarker(preamble.commentMarker())
            .get()
            .parse(in)) {
      for (CSVRecord record : parser) {
        processComments(record.getComment());
        TextRow row = TextRow.fromValues(lineNumber + 1, record.values(), header.separator);
        lineNumber = preamble.lineCount() + parser.getCurrentLineNumber();
        if (lineNumber > row.lineNumber()) {
          requireSingleRow(record, row);
        }
        processRow(row);
      }
      processComments(parser.getTrailerComment());
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CSVException) {
        throw TextRow.createError(
            lineNumber + 1, "A quotation mark is never closed. Close it, or remove it.");
      }
      throw e.getCause();
    }
  }

  /** Inspects the lines that Commons CSV took for comments, since a cell may also start with #. */
  private void processComments(@Nullable String comments) throws IOException {
    if (comments != null) {
      for (String comment : comments.split("\n", -1)) {
        processRow(
            TextRow.parse(++lineNumber, preamble.commentMarker() + comment, header.separator));
      }
    }
  }

  /** A quoted cell may span lines, but two stray quotes would hide the rows between them. */
  private void requireSingleRow(CSVRecord record, TextRow row) throws IOException {
    int rowCount = header.isComment(row) ? 1 : 0;
    String text = String.join(String.valueOf(header.separator), record.values());
    for (String line : text.lines().skip(rowCount).toList()) {
      TextRow lineCells = TextRow.parse(0, line, header.separator);
      if (header.containsNumber(lineCells)
          && header.hasRequiredValues(lineCells)
          && ++rowCount > 1) {
        throw TextRow.createError(
            row.lineNumber(),
            "A quotation mark is not closed until line "
                + lineNumber
                + ", so one cell contains several rows. Close it, or remove it.");
      }
    }
  }

  private void processRow(TextRow row) {
    String leadingCell = row.getLeadingCell();
    if (leadingCell.isEmpty()) {
      return;
    }
    if (header.isComment(row)) {
      if (!header.matchesLayout(row)) {
        return;
      }
      if (!preamble.hasLabelColumn() || !row.hasNumberedLabel()) {
        warnings.add(row.lineNumber(), COMMENTED_ROW_WARNING);
        return;
      }
      warnings.add(
          row.lineNumber(),
          "The row is read, since # and an integer form a label in a text column.");
    } else if (isSummaryLabel(leadingCell)) {
      warnings.add(
          row.lineNumber(),
          "The row is labelled as a summary, such as Total or Mean, and is skipped. If it is a"
              + " measurement, change its label.");
      return;
    }
    checkCellCount(row);
    rowConsumer.accept(row);
  }

  /** Ignores letter case and a suffix, as in "Total:" or "Mean (n = 30)". Runs on every row. */
  private static boolean isSummaryLabel(String cell) {
    int end = 0;
    while (end < cell.length() && cell.charAt(end) != ':' && cell.charAt(end) != '(') {
      if (Character.isDigit(cell.charAt(end++))) {
        return false;
      }
    }
    return SUMMARY_LABELS.contains(cell.substring(0, end).trim().toLowerCase(Locale.ROOT));
  }

  private void checkCellCount(TextRow row) {
    List<String> cells = row.cells();
    boolean hasExtraCells =
        cells.size() > header.cellCount
            && !String.join("", cells.subList(header.cellCount, cells.size())).isEmpty();
    // With space separators, a short row does not identify which cell is missing.
    if (hasExtraCells || (header.separator == ' ' && cells.size() < header.cellCount)) {
      throw TextRow.createError(
          row.lineNumber(),
          "The row has "
              + cells.size()
              + " cells, but the header has "
              + header.cellCount
              + (header.separator == ' '
                  ? ". Name every column, quote names that contain spaces, and write NaN for"
                      + " missing values."
                  : ". With decimal commas, separate the cells with semicolons."));
    }
    if (cells.size() < header.cellCount && !header.isUnnamed(cells.size())) {
      warnings.add(
          row.lineNumber(),
          "The row has fewer cells than the header. Its last cells are read as empty.");
    }
  }
}
