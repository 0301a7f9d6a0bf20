package org.ulmus.io;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.ulmus.input.InputException;

/**
 * The lines of a text table that precede its rows: titles, comments, the header and its units.
 *
 * @param lineCount the number of lines consumed
 * @param commentMarker the marker to pass to Commons CSV, which supports only one
 * @param hasLabelColumn whether the first column of the first row contains text
 * @param declaredRowCount the number of nodes that a COMSOL export declares
 */
record Preamble(
    Header header,
    int lineCount,
    char commentMarker,
    boolean hasLabelColumn,
    OptionalLong declaredRowCount) {
  private static final int MAX_TITLE_ROWS = 200;
  private static final int MAX_LINE_LENGTH = 1 << 20;
  private static final int MAX_RETAINED_LENGTH = 1 << 16;
  private static final Pattern NODE_COUNT = Pattern.compile("% Nodes[:,]\\s*(\\d{1,18})[\\s,]*");
  private static final Pattern LENGTH_UNIT =
      Pattern.compile("% Length unit[:,]\\s*([^\\s,]+)[\\s,]*");

  /** Matches a value such as "0.5 V" or "<0.1", but not a unit such as "1/s" or "10^3 kg". */
  private static final Pattern QUANTITY = Pattern.compile("(?!1/|10\\^)[-+−<>~≈=\\h]*[.,]?\\d.*");

  /** Consumes the preamble, and leaves {@code in} at the first row. */
  static Preamble read(BufferedReader in, ColumnSelection selection, TableWarnings warnings)
      throws IOException {
    // Titles and comments may also contain the column names, so the first row selects the header.
    List<Header> candidates = new ArrayList<>();
    List<String> lines = new ArrayList<>();
    String firstRowText = "";
    int lastHeaderLine = 0;
    while (lines.size() < MAX_TITLE_ROWS) {
      int lineNumber = lines.size() + 1;
      String text = readBoundedLine(in, lineNumber);
      if (text == null) {
        break;
      }
      if (findMatchingHeader(candidates, text).isPresent()) {
        firstRowText = text;
        in.reset();
        break;
      }
      Header header = candidates.isEmpty() ? null : candidates.getLast();
      TextRow row = TextRow.parse(lineNumber, text, header == null ? ',' : header.separator);
      Optional<Header> parsedHeader =
          header != null && !header.isComment(row) && header.containsNumber(row)
              ? Optional.empty()
              : parseHeader(text, lineNumber, selection);
      if (parsedHeader.isPresent()) {
        candidates.add(parsedHeader.get());
        lastHeaderLine = lineNumber;
      } else if (header != null && !row.isBlank() && !header.isComment(row)) {
        if (header.hasPrefix) {
          // No row follows, so this candidate was a title such as "Plot: y against x".
          candidates.removeLast();
          if (!candidates.isEmpty()) {
            in.reset();
            continue;
          }
        } else if (lineNumber == lastHeaderLine + 1 && isUnitRow(text, header.separator)) {
          warnings.add(lineNumber, "The row is read as units, which are not applied.");
        } else {
          firstRowText = text;
          in.reset();
          break;
        }
      }
      lines.add(text.substring(0, Math.min(text.length(), MAX_RETAINED_LENGTH)));
    }
    if (candidates.isEmpty()) {
      throw createMissingHeaderError(lines, selection);
    }
    Header header = findMatchingHeader(candidates, firstRowText).orElse(candidates.getLast());
    for (int i = 0; i < lines.size(); i++) {
      TextRow row = TextRow.parse(i + 1, lines.get(i), header.separator);
      if (i >= lastHeaderLine && header.isComment(row) && header.matchesLayout(row)) {
        warnings.add(i + 1, RowReader.COMMENTED_ROW_WARNING);
      } else if (header.matchesLayout(row)
          && row.cells().stream().allMatch(NumberParser::isNumber)) {
        warnings.add(i + 1, "The row precedes the header, and is skipped.");
      }
    }
    findValue(lines, LENGTH_UNIT)
        .filter(unit -> !unit.equals("m") && !unit.equals("null"))
        .ifPresent(unit ->
            warnings.add(
                "The length unit is "
                    + unit
                    + ", and coordinates are not converted. The domain must be in "
                    + unit
                    + " too."));
    TextRow firstRow = TextRow.parse(lines.size() + 1, firstRowText, header.separator);
    return new Preamble(
        header,
        lines.size(),
        firstRow.hasNumberedLabel() || lines.stream().anyMatch(line -> line.startsWith("%"))
            ? '%'
            : '#',
        !header.selectsCell(0)
            && (firstRow.hasCommentMarker()
                ? firstRow.hasNumberedLabel()
                : !NumberParser.looksNumeric(firstRow.getCell(0))),
        findValue(lines, NODE_COUNT).stream().mapToLong(Long::parseLong).findFirst());
  }

  private static Optional<Header> parseHeader(
      String text, int lineNumber, ColumnSelection selection) throws IOException {
    try {
      return Header.parse(text, selection);
    } catch (InputException e) {
      throw e.at("line " + lineNumber).withLine(lineNumber);
    }
  }

  /**
   * Returns the last candidate whose layout {@code text} has, preferring one that is no comment.
   */
  private static Optional<Header> findMatchingHeader(List<Header> candidates, String text)
      throws IOException {
    Header match = null;
    for (Header candidate : candidates) {
      TextRow row = TextRow.parse(0, text, candidate.separator);
      if (candidate.matchesLayout(row)
          && (!candidate.isComment(row) || row.hasNumberedLabel())
          && (match == null || match.isCommented || !candidate.isCommented)) {
        match = candidate;
      }
    }
    return Optional.ofNullable(match);
  }

  private static Optional<String> findValue(List<String> lines, Pattern pattern) {
    return lines.stream()
        .map(pattern::matcher)
        .filter(Matcher::matches)
        .map(match -> match.group(1))
        .findFirst();
  }

  /** A unit row contains neither values nor missing-value markers such as NaN. */
  private static boolean isUnitRow(String text, char separator) throws IOException {
    // A stray quote must not hide the values.
    return TextRow.parse(0, text.replace("\"", ""), separator).cells().stream()
        .noneMatch(cell ->
            NumberParser.looksNumeric(cell)
                || QUANTITY.matcher(cell).matches()
                || (NumberParser.isMissingValue(cell) && cell.length() > 1));
  }

  /**
   * Marks {@code in} and reads a line of bounded length, so that a file without line breaks is not
   * loaded entirely.
   */
  private static @Nullable String readBoundedLine(BufferedReader in, int lineNumber)
      throws IOException {
    in.mark(MAX_LINE_LENGTH + 2);
    int length = 0;
    for (int next = in.read(); next >= 0 && next != '\n' && next != '\r'; next = in.read()) {
      if (++length == MAX_LINE_LENGTH) {
        throw TextRow.createError(
            lineNumber,
            "The line exceeds the maximum length of "
                + MAX_LINE_LENGTH
                + " characters. Use one row per point.");
      }
    }
    in.reset();
    return in.readLine();
  }

  private static InputException createMissingHeaderError(
      List<String> lines, ColumnSelection selection) {
    return new InputException(
        "No row names the column"
            + (selection.required().size() == 1 ? " " : "s ")
            + String.join(", ", selection.required())
            + ". Put a header"
            + (selection.includesRemaining()
                ? " that names every column"
                : " such as " + String.join(",", selection.getNamedColumns()))
            + " above the numbers."
            + lines.stream()
                .filter(line -> !line.isBlank())
                .findFirst()
                .map(line ->
                    " The file begins: "
                        + line.substring(0, Math.min(line.length(), 120))
                            .replaceAll("\\p{Cc}", " "))
                .orElse(""));
  }
}
