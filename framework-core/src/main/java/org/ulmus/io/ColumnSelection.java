package org.ulmus.io;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ulmus.input.InputException;

/**
 * The columns to read from a table.
 *
 * @param required columns that must be present, with a number in every row
 * @param optional columns that may be absent or have missing values, which are read as NaN
 * @param reservedNames names that never match case-insensitively, so that T is not read as t
 * @param includesRemaining whether all other numeric columns are appended
 * @param allowsMissingValues whether every column may have missing values
 */
public record ColumnSelection(
    List<String> required,
    List<String> optional,
    List<String> reservedNames,
    boolean includesRemaining,
    boolean allowsMissingValues) {
  /** Copies the lists. */
  public ColumnSelection {
    required = List.copyOf(required);
    optional = List.copyOf(optional);
    reservedNames = List.copyOf(reservedNames);
  }

  /** Selects only {@code columns}, all of which are required. */
  public static ColumnSelection ofRequired(List<String> columns, List<String> reservedNames) {
    return new ColumnSelection(columns, List.of(), reservedNames, false, false);
  }

  /** Selects the {@code required} columns, followed by the {@code optional} ones. */
  public static ColumnSelection withOptional(List<String> required, List<String> optional) {
    return new ColumnSelection(required, optional, List.of(), false, false);
  }

  List<String> getNamedColumns() {
    return Stream.concat(required.stream(), optional.stream()).toList();
  }

  boolean allowsMissingValue(int columnIndex) {
    return allowsMissingValues
        || (columnIndex >= required.size() && columnIndex < required.size() + optional.size());
  }

  /**
   * Returns the index of {@code column} in {@code header}, or -1. A case-sensitive match takes
   * precedence, since t and T may both exist.
   */
  int findColumnIndex(String column, List<String> header) {
    Predicate<String> matches =
        header.contains(column)
            ? column::equals
            : name ->
                name.equalsIgnoreCase(column)
                    && !getNamedColumns().contains(name)
                    && !reservedNames.contains(name);
    int[] matchingIndices =
        IntStream.range(0, header.size()).filter(i -> matches.test(header.get(i))).toArray();
    if (matchingIndices.length > 1) {
      throw new InputException(
          "The header names the column " + column + " twice. Rename or remove one.");
    }
    return matchingIndices.length == 0 ? -1 : matchingIndices[0];
  }
}
