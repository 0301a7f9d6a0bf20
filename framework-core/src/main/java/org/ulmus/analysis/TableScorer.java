package org.ulmus.analysis;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ulmus.compute.Device;
import org.ulmus.input.InputException;
import org.ulmus.io.ColumnSelection;
import org.ulmus.io.TableFile;
import org.ulmus.model.Model;
import org.ulmus.numerics.ErrorStatistics;

/**
 * A model's scores against a table of any length, which has the coordinates and any of the outputs.
 */
public final class TableScorer {
  private static final int CHUNK_SIZE = 1 << 13;

  private final Model model;
  private final ErrorStatistics scores;
  private List<String> warnings = List.of();
  private long rowCount;
  private long outsideRowCount;

  private TableScorer(Model model) {
    this.model = model;
    scores = new ErrorStatistics(model.outputs().size());
  }

  /** Reads the table, and predicts on the device. */
  public static TableScorer of(Model model, Path table, Device device) throws IOException {
    TableScorer scorer = new TableScorer(model);
    List<double[]> chunk = new ArrayList<>();
    scorer.warnings =
        TableFile.forEachRow(
                table,
                ColumnSelection.withOptional(model.coordinates(), model.outputs()),
                row -> {
                  chunk.add(row);
                  if (chunk.size() == CHUNK_SIZE) {
                    scorer.scoreChunk(chunk, device);
                    chunk.clear();
                  }
                })
            .warnings();
    scorer.scoreChunk(chunk, device);
    if (scorer.scores.getCount() == 0) {
      throw new InputException(
          table
              + (scorer.rowCount > 0 && scorer.rowCount == scorer.outsideRowCount
                  ? ": Every row is outside the region, whose bounding box is "
                      + model.domain()
                      + ". Check the units."
                  : ": There is no value under any of the headers "
                      + String.join(", ", model.outputs())
                      + ". Name each column after the model's output.")
              + scorer.warnings.stream()
                  .map(warning -> " " + warning)
                  .collect(Collectors.joining()));
    }
    return scorer;
  }

  private void scoreChunk(List<double[]> chunk, Device device) {
    int inputCount = model.coordinates().size();
    double[][] points =
        chunk.stream().map(row -> Arrays.copyOf(row, inputCount)).toArray(double[][]::new);
    double[][] predicted = model.predict(points, device);
    for (int i = 0; i < points.length; i++, rowCount++) {
      boolean isOutside = Double.isNaN(predicted[i][0]) && !model.covers(points[i]);
      outsideRowCount += isOutside ? 1 : 0;
      for (int k = 0; k < model.outputs().size() && !isOutside; k++) {
        double measured = chunk.get(i)[inputCount + k];
        if (!Double.isNaN(measured)) {
          scores.add(k, predicted[i][k], measured);
        }
      }
    }
  }

  /** Returns the scores of all the values together. */
  public ErrorStatistics getOverallStatistics() {
    return scores;
  }

  /** Returns the scores of each output that the table contains. */
  public Map<String, ErrorStatistics> getStatisticsByOutput() {
    Map<String, ErrorStatistics> named = new LinkedHashMap<>();
    IntStream.range(0, model.outputs().size())
        .filter(k -> scores.selectOutput(k).getCount() > 0)
        .forEach(k -> named.put(model.outputs().get(k), scores.selectOutput(k)));
    return named;
  }

  /** Returns the warnings from reading the table. */
  public List<String> getWarnings() {
    return warnings;
  }

  /** Returns the number of rows read. */
  public long getRowCount() {
    return rowCount;
  }

  /** Returns the number of rows outside the region. */
  public long getOutsideRowCount() {
    return outsideRowCount;
  }

  /** Returns the number of missing values in rows inside the region and in non-empty columns. */
  public long countMissingValues() {
    return (rowCount - outsideRowCount) * getStatisticsByOutput().size() - scores.getCount();
  }
}
