package org.ulmus.io;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.ulmus.input.InputException;
import org.ulmus.input.NameSuggestions;

/**
 * Reads .npy and .npz files as tables. The columns of an archived array X are named X1, X2, ...;
 * those of a .npy file are named c1, c2, ...
 */
final class NumpyTable {
  static final int MAGIC_LENGTH = 6;

  private NumpyTable() {}

  static boolean hasMagicNumber(byte[] prefix) {
    return isArchive(prefix)
        || new String(prefix, StandardCharsets.ISO_8859_1).equals("\u0093NUMPY");
  }

  private static boolean isArchive(byte[] prefix) {
    return new String(prefix, StandardCharsets.ISO_8859_1).startsWith("PK\3\4");
  }

  static TableFile.Contents read(
      Path file, byte[] prefix, ColumnSelection selection, Consumer<double[]> rowConsumer)
      throws IOException {
    Map<String, NumpyArray.Source> sources = new LinkedHashMap<>();
    try (ZipFile archive = isArchive(prefix) ? new ZipFile(file.toFile()) : null) {
      if (archive == null) {
        sources.put("c", () -> Files.newInputStream(file));
      } else {
        archive.stream()
            .filter(entry -> entry.getName().endsWith(".npy"))
            .forEach(entry ->
                sources.put(
                    entry.getName().substring(0, entry.getName().length() - ".npy".length()),
                    () -> archive.getInputStream(entry)));
      }
      if (sources.isEmpty()) {
        throw new InputException(
            "The file is a ZIP archive or a spreadsheet, and contains no .npy array. Save the table"
                + " as CSV.");
      }
      // Ignore arrays that are not selected, such as a stored viscosity.
      if (!selection.includesRemaining() && sources.size() > 1) {
        sources
            .keySet()
            .removeIf(name ->
                selection.getNamedColumns().stream()
                    .noneMatch(column ->
                        column.equalsIgnoreCase(name)
                            || column.replaceFirst("\\d+$", "").equalsIgnoreCase(name)));
      }
      return read(sources, selection, rowConsumer);
    } catch (EOFException | ZipException e) {
      throw new InputException("The NumPy file is truncated or corrupt. Save it again.", e);
    }
  }

  private static TableFile.Contents read(
      Map<String, NumpyArray.Source> sources,
      ColumnSelection selection,
      Consumer<double[]> rowConsumer)
      throws IOException {
    List<NumpyArray> arrays = new ArrayList<>();
    try {
      List<String> names = new ArrayList<>();
      List<String> scalarNames = new ArrayList<>();
      for (Map.Entry<String, NumpyArray.Source> source : sources.entrySet()) {
        NumpyArray array;
        try {
          array = new NumpyArray(source.getValue());
        } catch (InputException e) {
          throw sources.size() > 1 ? e.at("array " + source.getKey()) : e;
        }
        if (array.isScalar) {
          array.close();
          scalarNames.add(source.getKey());
          continue;
        }
        arrays.add(array);
        if (array.rowCount != arrays.getFirst().rowCount) {
          throw new InputException(
              "The arrays "
                  + sources.keySet()
                  + " differ in length: "
                  + arrays.getFirst().rowCount
                  + " and "
                  + array.rowCount
                  + " rows. Each needs one row per point; for a grid, use meshgrid and ravel.");
        }
        for (int j = 0; j < array.fields.size(); j++) {
          names.add(
              array.isStructured
                  ? array.fields.get(j).name()
                  : source.getKey() + (array.fields.size() == 1 ? "" : j + 1));
        }
      }
      if (arrays.isEmpty() && !scalarNames.isEmpty()) {
        throw new InputException(
            "Expected arrays with one row per point, but found only the scalars "
                + scalarNames
                + ".");
      }
      boolean unnamed =
          arrays.size() == 1
              && !arrays.getFirst().isStructured
              && selection.required().stream()
                  .allMatch(column -> selection.findColumnIndex(column, names) < 0);
      if (unnamed && !arrays.getFirst().fields.getFirst().isReal()) {
        throw NumpyField.createDtypeError(arrays.getFirst().fields.getFirst().dtype());
      }
      return readRows(
          arrays,
          scalarNames,
          unnamed && !selection.includesRemaining()
              ? nameColumnsByOrder(names.size(), selection)
              : names,
          selection,
          rowConsumer);
    } finally {
      for (NumpyArray array : arrays) {
        array.close();
      }
    }
  }

  /** Names columns by order: the coordinates, followed by all of the unknowns or none. */
  private static List<String> nameColumnsByOrder(int columnCount, ColumnSelection selection) {
    List<String> expectedNames =
        Stream.concat(selection.getNamedColumns().stream(), selection.reservedNames().stream())
            .toList();
    if (columnCount != expectedNames.size() && columnCount != selection.required().size()) {
      throw new InputException(
          "The array has "
              + columnCount
              + " columns and no names, so they must be "
              + String.join(", ", expectedNames)
              + " in that order. Or name them, with numpy.savez.");
    }
    return expectedNames.subList(0, columnCount);
  }

  private static TableFile.Contents readRows(
      List<NumpyArray> arrays,
      List<String> scalarNames,
      List<String> names,
      ColumnSelection selection,
      Consumer<double[]> rowConsumer)
      throws IOException {
    List<String> columns = new ArrayList<>(selection.getNamedColumns());
    List<Integer> sourceIndices =
        new ArrayList<>(
            columns.stream().map(column -> selection.findColumnIndex(column, names)).toList());
    int missingIndex = sourceIndices.subList(0, selection.required().size()).indexOf(-1);
    if (missingIndex >= 0) {
      throw new InputException(
          "There is no column "
              + columns.get(missingIndex)
              + ". "
              + (names.isEmpty()
                  ? "Name each array after its column."
                  : NameSuggestions.suggest(columns.get(missingIndex), names)));
    }
    List<NumpyField> fields = arrays.stream().flatMap(array -> array.fields.stream()).toList();
    List<String> warnings = new ArrayList<>();
    scalarNames.forEach(
        name -> warnings.add("The array " + name + " is a scalar, and is skipped."));
    for (int j = 0; j < names.size(); j++) {
      NumpyField field = fields.get(j);
      if (sourceIndices.contains(j)) {
        if (!field.isReal()) {
          throw NumpyField.createDtypeError(field.dtype()).at("column " + names.get(j));
        }
      } else if (selection.includesRemaining() && field.isReal()) {
        sourceIndices.add(j);
        columns.add(names.get(j));
      } else if (selection.includesRemaining() && !field.isPadding()) {
        warnings.add(
            "Column "
                + names.get(j)
                + " has the unsupported dtype "
                + field.dtype()
                + ", and is skipped.");
      }
    }
    double[] sourceRow = new double[names.size()];
    long rowCount = arrays.isEmpty() ? 0 : arrays.getFirst().rowCount;
    for (long i = 0; i < rowCount; i++) {
      int offset = 0;
      for (NumpyArray array : arrays) {
        array.readRow(sourceRow, offset);
        offset += array.fields.size();
      }
      double[] row = new double[sourceIndices.size()];
      for (int j = 0; j < row.length; j++) {
        row[j] = sourceIndices.get(j) < 0 ? Double.NaN : sourceRow[sourceIndices.get(j)];
        if (Double.isInfinite(row[j])
            || (Double.isNaN(row[j]) && !selection.allowsMissingValue(j))) {
          throw new InputException(
              "row "
                  + i
                  + " (from 0), column "
                  + columns.get(j)
                  + ": "
                  + row[j]
                  + " is not a finite number. Correct it, or remove the row.");
        }
      }
      try {
        rowConsumer.accept(row);
      } catch (TableFile.StopReadingException _) {
        return new TableFile.Contents(columns, List.of(), warnings);
      }
    }
    for (NumpyArray array : arrays) {
      array.requireEndOfData();
    }
    return new TableFile.Contents(columns, List.of(), warnings);
  }
}
