package org.ulmus.problem;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.function.Function;
import org.ulmus.input.InputException;
import org.ulmus.io.ColumnSelection;
import org.ulmus.io.TableFile;

/**
 * Reads measurements from a table that has a column for each coordinate, and for some of the
 * unknowns.
 */
final class MeasurementFile {
  private MeasurementFile() {}

  /** Returns the measurements of each unknown that has at least one value. */
  static List<Measurements> read(
      Path file,
      List<String> coordinates,
      List<String> unknowns,
      Function<String, OptionalDouble> noise,
      Consumer<String> warningConsumer)
      throws IOException {
    List<double[]> rows = new ArrayList<>();
    TableFile.forEachRow(file, ColumnSelection.withOptional(coordinates, unknowns), rows::add)
        .warnings()
        .forEach(warningConsumer);
    List<Measurements> measurements = new ArrayList<>();
    for (int k = 0; k < unknowns.size(); k++) {
      int columnIndex = coordinates.size() + k;
      List<double[]> measuredRows =
          rows.stream().filter(row -> !Double.isNaN(row[columnIndex])).toList();
      if (!measuredRows.isEmpty()) {
        measurements.add(
            new Measurements(
                unknowns.get(k),
                measuredRows.stream()
                    .map(row -> Arrays.copyOf(row, coordinates.size()))
                    .toArray(double[][]::new),
                measuredRows.stream().mapToDouble(row -> row[columnIndex]).toArray(),
                noise.apply(unknowns.get(k))));
      }
    }
    if (measurements.isEmpty()) {
      throw new InputException(
          file
              + ": There is no value under any of the headers "
              + String.join(", ", unknowns)
              + ". Name each measured column after its unknown.");
    }
    return measurements;
  }
}
