package org.ulmus.cli;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import org.ulmus.model.Integral;
import org.ulmus.model.Metric;
import org.ulmus.model.Model;
import org.ulmus.model.Report;
import org.ulmus.model.Status;

/** Prints the human-readable summary of a run. */
final class Summary {
  private final PrintWriter out;

  Summary(PrintWriter out) {
    this.out = out;
  }

  @FormatMethod
  void printLine(String label, @FormatString String format, Object... values) {
    out.println(
        String.format(Locale.ROOT, "%-15s ", label) + String.format(Locale.ROOT, format, values));
  }

  void printModel(Timed<Model> timedModel, OptionalDouble tolerance) {
    Model model = timedModel.result();
    Report report = model.report();
    boolean trained = model.network().isPresent();
    printLine("status", "%s", report.status().key());
    if (trained && report.status() == Status.FITTED) {
      printLine("", "%s", report.message());
    }
    report
        .accuracy()
        .errorEstimate()
        .ifPresent(estimate ->
            printLine(
                "error estimate", "%.1e (tolerance %.1e)", estimate, tolerance.orElse(Double.NaN)));
    report.accuracy().error().ifPresent(error -> printLine("error", "%.1e (against exact)", error));
    report.accuracy().residual().ifPresent(residual -> printLine("residual", "%.1e", residual));
    report
        .inference()
        .parameters()
        .forEach((name, parameter) ->
            printLine(
                "parameter",
                "%s = %.10g, standard error %s",
                name,
                parameter.value(),
                Double.isFinite(parameter.standardError())
                    ? String.format(Locale.ROOT, "%.1e", parameter.standardError())
                    : "unknown"));
    report
        .inference()
        .misfits()
        .forEach((name, misfit) ->
            printLine("data misfit", "%.1e in %s (root mean square)", misfit, name));
    if (report.scores().isEmpty()) {
      printSizes(report, trained);
    } else {
      printRegression(model);
    }
    printLine("backend", "%s (%s)", report.effort().backend(), report.effort().hardware());
    printLine(
        "time",
        "%s%s",
        timedModel.formatRunTimes(),
        report.effort().rounds() > 1
            ? " for " + report.effort().rounds() + (trained ? " steps" : " iterations")
            : "");
    double[] values =
        report.scores().isEmpty() ? model.predictAt(model.domain().centre()) : new double[0];
    for (int k = 0; k < values.length && !Double.isNaN(values[k]); k++) {
      printLine(k == 0 ? "at the center" : "", "%s = %.10g", model.outputs().get(k), values[k]);
    }
  }

  private void printSizes(Report report, boolean trained) {
    Report.Sizes sizes = report.sizes();
    printLine(
        "method",
        "%s%s",
        report.effort().method().key(),
        report
            .effort()
            .marching()
            .map(statistics ->
                ", "
                    + statistics.steps()
                    + " steps and "
                    + statistics.factorisations()
                    + " factorizations")
            .orElse(""));
    printLine(
        "size",
        "%d %s, %d interior and %d boundary points%s",
        sizes.features(),
        trained
            ? "neurons per layer"
            : sizes.patches() > 1 ? "features on " + sizes.patches() + " patches" : "features",
        sizes.points(),
        sizes.boundaryPoints(),
        sizes.rank().isPresent() ? ", rank " + sizes.rank().getAsInt() : "");
  }

  private void printRegression(Model model) {
    printLine("inputs", "%s", String.join(", ", model.coordinates()));
    printLine(
        "size",
        "%d features, fitted to %d rows",
        model.report().sizes().features(),
        model.report().sizes().points());
    model
        .provenance()
        .settings()
        .forEach((key, value) -> {
          if (key.startsWith("chosen.")) {
            printLine(
                "selected",
                "%s = %.3g",
                key.substring(key.indexOf('.') + 1),
                Double.parseDouble(value));
          }
        });
    model
        .report()
        .scores()
        .forEach((split, scores) -> {
          String[] parts = split.split("/", 2);
          if (parts.length == Math.min(2, model.outputs().size())) {
            printLine(
                parts[0].replace('_', ' '),
                "%s: rmse %.3g, r2 %.6f",
                parts.length > 1 ? parts[1] : model.outputs().get(0),
                scores.getOrDefault(Metric.RMSE, Double.NaN),
                scores.getOrDefault(Metric.R2, Double.NaN));
          }
        });
  }

  void printIntegrals(Map<String, Integral> integrals) {
    integrals.forEach((text, integral) ->
        printLine(
            "integral",
            "%.10g of %s (%s)",
            integral.value(),
            text,
            integral.errorEstimate().isPresent()
                ? String.format(
                    Locale.ROOT, "error estimate %.1e", integral.errorEstimate().getAsDouble())
                : "error unknown"));
  }
}
