package org.ulmus.cli;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ulmus.io.AtomicFile;
import org.ulmus.io.TableFile;
import org.ulmus.model.Model;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.view.NamedExpression;

/** A model's values at the evaluation points, with any expressions and standard deviations. */
final class Predictions {
  private final List<String> header;
  private final double[][] points;
  private final double[][] values;
  private final List<double[]> extraColumns = new ArrayList<>();
  private final long outsideCount;
  private final long extrapolatedCount;

  Predictions(
      Model model, double[][] points, double[][] values, List<NamedExpression> expressions) {
    header = new ArrayList<>(model.coordinates());
    header.addAll(model.outputs());
    this.points = points;
    this.values = values;
    outsideCount = Arrays.stream(values).filter(row -> Double.isNaN(row[0])).count();
    extrapolatedCount =
        IntStream.range(0, points.length)
            .filter(i -> !Double.isNaN(values[i][0]) && !model.domain().contains(points[i]))
            .count();
    model
        .posterior()
        .filter(posterior -> points.length > 0)
        .ifPresent(posterior -> {
          double[][] deviations = Arrays2D.transpose(model.standardDeviation(points));
          for (int k = 0; k < deviations.length; k++) {
            double noise =
                posterior.getNoiseLevels().isEmpty() ? 0 : posterior.getNoiseLevels().get(k);
            header.add(model.outputs().get(k) + "_std");
            extraColumns.add(
                Arrays.stream(deviations[k])
                    .map(deviation -> Math.hypot(deviation, noise))
                    .toArray());
          }
        });
    for (NamedExpression column : expressions) {
      header.add(column.name());
      extraColumns.add(model.evaluate(column.expression(), points));
    }
  }

  /** Writes the values to the {@code --out} file, or else to {@code report} or standard output. */
  void writeValues(Arguments arguments, Console console, Map<String, Object> report)
      throws IOException {
    report.put("points_outside", outsideCount);
    if (outsideCount > 0) {
      console.printWarning(
          outsideCount
              + " of "
              + points.length
              + " points are outside the region. Their cells are left empty.");
    }
    if (extrapolatedCount > 0) {
      console.printWarning(
          extrapolatedCount
              + " of "
              + points.length
              + " points are beyond the range of the training data. Their values are extrapolated"
              + " and unreliable.");
    }
    Optional<Path> file = arguments.getPath(Option.OUT);
    if (file.isPresent()) {
      AtomicFile.write(
          file.get(),
          out ->
              TableFile.write(
                  header,
                  streamRows().iterator(),
                  new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8))));
    } else if (arguments.isJson()) {
      report.put("columns", header);
      report.put("values", streamRows().toList());
    } else {
      TableFile.write(header, streamRows().iterator(), console.out());
    }
  }

  private Stream<double[]> streamRows() {
    return IntStream.range(0, points.length)
        .mapToObj(i -> {
          double[] row = Arrays.copyOf(points[i], header.size());
          System.arraycopy(values[i], 0, row, points[i].length, values[i].length);
          for (int j = 0; j < extraColumns.size(); j++) {
            row[row.length - extraColumns.size() + j] = extraColumns.get(j)[i];
          }
          return row;
        });
  }
}
