package org.ulmus.cli;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.ulmus.Ulmus;
import org.ulmus.analysis.TableScorer;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.model.Metric;
import org.ulmus.model.Model;
import org.ulmus.numerics.ErrorStatistics;
import picocli.CommandLine.Model.CommandSpec;

/** {@code ulmus score}. */
final class ScoreCommand extends ModelCommand {
  @Override
  public CommandSpec createSpec() {
    return createModelSpec(
            "Compare a saved model with the values in a table.",
            List.of("score plate.ulm comsol-export.dat", "score wing.ulm test.csv --metric rmse"),
            Option.METRIC,
            Option.SET,
            Option.JSON)
        .addPositional(
            Command.createFileParameter(
                1, "DATA.csv", "The coordinates, and values of any of the outputs."));
  }

  @Override
  void run(
      Model model,
      Ulmus ulmus,
      DeviceSelection deviceSelection,
      Arguments arguments,
      Console console)
      throws IOException {
    Optional<Metric> selectedMetric = arguments.getChoice(Option.METRIC, Metric.class);
    TableScorer scorer =
        TableScorer.of(model, arguments.getFile(1), ulmus.device(deviceSelection, 0).device());
    scorer.getWarnings().forEach(console::printWarning);
    if (scorer.getOutsideRowCount() > 0) {
      console.printWarning(
          scorer.getOutsideRowCount()
              + " of "
              + scorer.getRowCount()
              + " rows are outside the region, and are not scored.");
    }
    if (scorer.countMissingValues() > 0) {
      console.printWarning(
          scorer.countMissingValues() + " cells have no value, and are not scored.");
    }
    if (arguments.isJson()) {
      Map<String, Object> report = toMetricMap(scorer.getOverallStatistics());
      Map<String, Object> outputs = new LinkedHashMap<>();
      scorer
          .getStatisticsByOutput()
          .forEach((name, scores) -> outputs.put(name, toMetricMap(scores)));
      report.put("outputs", outputs);
      report.put("points", scorer.getRowCount());
      report.put("points_outside", scorer.getOutsideRowCount());
      report.put("status", model.report().status().key());
      console.printJson(report);
    } else if (selectedMetric.isPresent()) {
      console.out().println(selectedMetric.get().evaluate(scorer.getOverallStatistics()));
    } else {
      Summary summary = new Summary(console.out());
      summary.printLine(
          "points",
          "%d, for %s",
          scorer.getRowCount() - scorer.getOutsideRowCount(),
          String.join(", ", scorer.getStatisticsByOutput().keySet()));
      for (Metric metric : Metric.values()) {
        summary.printLine(
            metric.key(),
            "%.6g%s",
            metric.evaluate(scorer.getOverallStatistics()),
            scorer.getStatisticsByOutput().size() == 1
                ? ""
                : scorer.getStatisticsByOutput().entrySet().stream()
                    .map(output ->
                        String.format(
                            Locale.ROOT,
                            "%s %.3g",
                            output.getKey(),
                            metric.evaluate(output.getValue())))
                    .collect(Collectors.joining(", ", " (", ")")));
      }
    }
  }

  private static Map<String, Object> toMetricMap(ErrorStatistics scores) {
    Map<String, Object> map = new LinkedHashMap<>();
    Metric.evaluateAll(scores).forEach((metric, value) -> map.put(metric.key(), value));
    return map;
  }
}
