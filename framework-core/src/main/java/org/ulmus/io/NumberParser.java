package org.ulmus.io;

import java.util.BitSet;
import java.util.regex.Pattern;
import org.ulmus.input.InputException;
import tools.jackson.core.io.NumberInput;

/** Parses the numbers of one table, with a decimal point or comma. Rejects ambiguous input. */
final class NumberParser {
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(?:\\d++[.,]?\\d*+|[.,]\\d++)(?:[eE][-+]?\\d++)?");
  private static final Pattern MAYBE_THOUSANDS = Pattern.compile("[-+]?[1-9]\\d{0,2}[.,]\\d{3}");

  private static final Pattern MISSING_VALUE = Pattern.compile("(?i)|nan|#?n/?a|null|-");
  private static final Pattern NUMERIC =
      Pattern.compile(
          "[-+−(\\p{Sc}\\h]*[.,]?\\p{Nd}[\\p{Nd}.,．'\\h]*([eEdD][-+]?\\d+)?[%)\\p{Sc}\\h]*|#[A-Z/0]+[!?]");

  private static final Pattern COMPLEX =
      Pattern.compile("\\(?(?:" + NUMBER + "\\h*(?=[-+]))?[-+]?\\h*" + NUMBER + "[ij]\\)?");

  /** The decimal separator that the cell separator implies, or 0 if it implies none. */
  private final char impliedSeparator;

  /** The first cell with a point or a comma, and its line. */
  private String firstSeparatedCell = "";

  private long firstSeparatedLine;

  /** The point or comma of {@link #firstSeparatedCell}, or 0. */
  private char separator;

  /** Whether a cell such as 0.125 or 1.5 has shown that the separator cannot group thousands. */
  private boolean isProvenDecimal;

  private boolean hasTrailingZero;

  /** The columns with a non-zero integer of at most three digits, and those with a separator. */
  private final BitSet integerColumns = new BitSet();

  private final BitSet separatedColumns = new BitSet();

  NumberParser(char cellSeparator) {
    impliedSeparator = cellSeparator == ';' ? ',' : cellSeparator == ',' ? '.' : 0;
  }

  static boolean isNumber(String cell) {
    return NUMBER.matcher(cell).matches();
  }

  static boolean isMissingValue(String cell) {
    return cell.length() < 5 && MISSING_VALUE.matcher(cell).matches();
  }

  /**
   * Returns whether {@code cell} looks numeric, even with grouping, a currency or a percent sign.
   */
  static boolean looksNumeric(String cell) {
    return (NUMERIC.matcher(cell).matches() || COMPLEX.matcher(cell).matches())
        && !cell.matches("\\d\\d?\\.\\d\\d?\\.\\d+");
  }

  double parseCell(String cell, int cellIndex, long lineNumber) {
    double value = parseNumber(cell);
    if (Double.isInfinite(value)) {
      throw new InputException("'" + cell + "' is too large. The largest number is about 1.8e308.");
    }
    char cellSeparator = cell.indexOf('.') >= 0 ? '.' : cell.indexOf(',') >= 0 ? ',' : 0;
    if (cellSeparator != 0) {
      recordSeparator(cell, cellSeparator, cellIndex, lineNumber);
    } else if (!isProvenDecimal && value != 0 && Math.abs(value) < 1000) {
      integerColumns.set(cellIndex);
    }
    return value;
  }

  private void recordSeparator(String cell, char cellSeparator, int cellIndex, long lineNumber) {
    if (separator == 0) {
      separator = cellSeparator;
      firstSeparatedCell = cell;
      firstSeparatedLine = lineNumber;
    } else if (separator != cellSeparator) {
      throw new InputException(
          "The table has both "
              + firstSeparatedCell
              + " and "
              + cell
              + ", so one separator may be grouping thousands. Use one decimal separator and no"
              + " digit grouping.");
    }
    if (!isProvenDecimal) {
      isProvenDecimal = !MAYBE_THOUSANDS.matcher(normalizeCell(cell)).matches();
      hasTrailingZero |= cell.endsWith("0");
      separatedColumns.set(cellIndex);
    }
  }

  private static double parseNumber(String cell) {
    // Fast path for the usual syntax.
    boolean isPlain = !cell.isEmpty();
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      isPlain &= (c >= '0' && c <= '9') || c == '.' || c == '-' || c == '+' || c == 'e' || c == 'E';
    }
    try {
      return isPlain ? NumberInput.parseDouble(cell, true) : parseLocalized(cell);
    } catch (NumberFormatException _) {
      return parseLocalized(cell);
    }
  }

  private static String normalizeCell(String cell) {
    return cell.replace('−', '-').replace('\u00a0', ' ').strip();
  }

  private static double parseLocalized(String cell) {
    String text = normalizeCell(cell);
    if (isNumber(text)) {
      return Double.parseDouble(text.replace(',', '.'));
    }
    throw new InputException(
        COMPLEX.matcher(text).matches()
            ? "'"
                + cell
                + "' is complex, and complex values are not supported. Export the real and"
                + " imaginary parts as separate columns."
            : (cell.isEmpty() ? "The cell is empty." : "'" + cell + "' is not a valid number.")
                + " Write a number such as -1.5e3, or remove the row.");
  }

  /** Throws or warns if the point or comma could still be a thousands separator. */
  void checkSeparators(TableWarnings warnings) {
    if (separator == 0 || isProvenDecimal) {
      return;
    }
    String ambiguity =
        "The "
            + (separator == '.' ? "point" : "comma")
            + " in "
            + firstSeparatedCell
            + " may be a decimal separator or may group thousands.";
    // No decimal format writes both 900 and 1.000 in one column, but digit grouping does.
    boolean hasMixedColumn = integerColumns.intersects(separatedColumns);
    if (separator == impliedSeparator && !(hasMixedColumn && hasTrailingZero)) {
      return;
    }
    if (separator == '.' && impliedSeparator == 0 && !hasMixedColumn) {
      warnings.add(firstSeparatedLine, ambiguity + " It is read as a decimal point.");
      return;
    }
    throw TextRow.createError(
        firstSeparatedLine,
        ambiguity
            + " Remove the digit grouping or, if it is a decimal separator, append a zero to that"
            + " number.");
  }
}
