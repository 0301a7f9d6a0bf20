package org.ulmus.analysis;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ulmus.compute.Deadline;
import org.ulmus.geometry.Box;
import org.ulmus.input.InputException;
import org.ulmus.input.Options;
import org.ulmus.io.ColumnSelection;
import org.ulmus.io.Spool;
import org.ulmus.io.TableFile;
import org.ulmus.numerics.Vectors;
import org.ulmus.problem.Problem;
import org.ulmus.problem.ProblemBuilder;

/** A table of any length, prepared for regression. */
public final class DataTable {
  private static final double DEFAULT_HELD_OUT_FRACTION = 0.2;

  /** With fewer rows, none is held out unless {@code fit.held_out} is set. */
  private static final int MIN_ROWS_FOR_HOLDOUT = 20;

  private static final int DEADLINE_CHECK_INTERVAL = 4096;

  public final Problem problem;
  public final DatasetSplits splits;
  public final List<String> notes = new ArrayList<>();

  /**
   * If {@code inputs} is empty, all numeric columns other than {@code targets} are inputs. The rows
   * after {@code deadline} expires are not read.
   */
  public DataTable(
      Path file,
      List<String> inputs,
      List<String> targets,
      Options options,
      Spool spool,
      Deadline deadline)
      throws IOException {
    List<String> columnNames = Stream.concat(targets.stream(), inputs.stream()).toList();
    if (targets.isEmpty() || Set.copyOf(columnNames).size() < columnNames.size()) {
      throw new InputException(
          "Expected at least one target and no duplicate columns, but targets = "
              + targets
              + " and inputs = "
              + inputs
              + ".");
    }
    if (targets.size() > ProblemBuilder.MAX_UNKNOWNS) {
      throw new InputException(
          "A fit takes at most "
              + ProblemBuilder.MAX_UNKNOWNS
              + " targets, and "
              + targets.size()
              + " are named. Fit them in groups.");
    }
    List<DoubleSummaryStatistics> ranges = new ArrayList<>();
    long[] incompleteRowCount = {0};
    TableFile.Contents contents =
        TableFile.forEachRow(
            file,
            new ColumnSelection(columnNames, List.of(), List.of(), inputs.isEmpty(), true),
            row -> {
              if (Double.isNaN(Vectors.computeMaxNorm(row))) {
                incompleteRowCount[0]++;
                return;
              }
              for (int j = 0; j < row.length; j++) {
                if (ranges.size() == j) {
                  ranges.add(new DoubleSummaryStatistics());
                }
                ranges.get(j).accept(row[j]);
              }
              spool.addRow(row);
              if (ranges.getFirst().getCount() % DEADLINE_CHECK_INTERVAL == 0
                  && deadline.getRemainingSeconds() < 0) {
                notes.add(
                    "Because of the timeout, only the first "
                        + ranges.getFirst().getCount()
                        + " rows were read.");
                throw new TableFile.StopReadingException();
              }
            });
    notes.addAll(contents.warnings());
    List<String> names = contents.columns();
    long rowCount = ranges.isEmpty() ? 0 : ranges.getFirst().getCount();
    if (rowCount < 2 || rowCount > Integer.MAX_VALUE) {
      throw new InputException(
          file
              + ": The table has "
              + rowCount
              + " rows with a number for each of "
              + String.join(", ", names)
              + ". A fit takes from 2 to "
              + Integer.MAX_VALUE
              + ".");
    }
    int[] inputIndices =
        IntStream.range(targets.size(), names.size())
            .filter(j -> ranges.get(j).getMin() < ranges.get(j).getMax())
            .toArray();
    if (inputIndices.length == 0 || inputIndices.length > Box.MAX_DIMENSIONS) {
      throw new InputException(
          file
              + ": Besides the targets, "
              + inputIndices.length
              + " numeric columns vary. A fit takes from 1 to "
              + Box.MAX_DIMENSIONS
              + " inputs.");
    }
    problem =
        DatasetSplits.createRegressionProblem(
            Arrays.stream(inputIndices).mapToObj(ranges::get).toList(), targets.size());
    Box box = Box.EMPTY;
    for (int j : inputIndices) {
      box = box.with(names.get(j), ranges.get(j).getMin(), ranges.get(j).getMax());
    }
    List<String> constant = new ArrayList<>(names.subList(targets.size(), names.size()));
    constant.removeAll(box.names());
    addNoteIf(
        !contents.skippedColumns().isEmpty(),
        "These columns contain text, and are not inputs: "
            + String.join(", ", contents.skippedColumns())
            + ".");
    addNoteIf(
        !constant.isEmpty(),
        "These columns are constant, and are not inputs: " + String.join(", ", constant) + ".");
    addNoteIf(
        incompleteRowCount[0] > 0,
        incompleteRowCount[0]
            + " of "
            + (rowCount + incompleteRowCount[0])
            + " rows have a missing value, and are skipped.");
    addNoteIf(
        rowCount < MIN_ROWS_FOR_HOLDOUT,
        "With only " + rowCount + " rows, the fit and its score are unreliable.");
    int[] order =
        IntStream.concat(Arrays.stream(inputIndices), IntStream.range(0, targets.size())).toArray();

    double fraction =
        options.nonNegative(
            "held_out", rowCount < MIN_ROWS_FOR_HOLDOUT ? 0 : DEFAULT_HELD_OUT_FRACTION);
    SampleStream all =
        new SampleStream(
            (int) rowCount, () -> reorderColumns(spool.createRowSupplier(names.size()), order));
    Map<String, SampleStream> byName =
        new LinkedHashMap<>(Map.of(DatasetSplits.TRAINING, all.selectFraction(fraction, true)));
    byName.put("held_out", all.selectFraction(fraction, false));
    byName.values().removeIf(samples -> samples.count() == 0);
    if (!byName.containsKey(DatasetSplits.TRAINING)) {
      throw new InputException(
          "fit.held_out is a fraction of the rows, and "
              + fraction
              + " leaves no training rows. Lower it.");
    }
    splits = new DatasetSplits(byName, 1, box, targets);
  }

  private void addNoteIf(boolean applies, String text) {
    if (applies) {
      notes.add(text);
    }
  }

  private static Supplier<double[]> reorderColumns(Supplier<double[]> rows, int[] order) {
    return () -> {
      double[] row = rows.get();
      double[] reordered = new double[order.length];
      Arrays.setAll(reordered, j -> row[order[j]]);
      return reordered;
    };
  }
}
