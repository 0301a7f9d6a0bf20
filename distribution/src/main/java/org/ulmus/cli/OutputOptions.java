package org.ulmus.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.ulmus.geometry.Box;
import org.ulmus.input.InputException;
import org.ulmus.io.ColumnSelection;
import org.ulmus.io.TableFile;
import org.ulmus.model.Integral;
import org.ulmus.model.Model;
import org.ulmus.problem.Definitions;
import org.ulmus.view.DomainSlice;
import org.ulmus.view.NamedExpression;

/**
 * The outputs requested on the command line. The options are validated, and the points read, before
 * the model is computed.
 */
final class OutputOptions {
  /** Approximate floating-point operations to evaluate one feature at one point. */
  private static final double OPERATIONS_PER_FEATURE = 50;

  private static final Pattern NON_CSV_PATH =
      Pattern.compile("(?is).*\\.(np[yz]|vtu|pvd|onnx|png|svg|xlsx?|json|ulm)");

  private final Arguments arguments;
  private final Optional<double[][]> points;
  private final Optional<PlotRequest> plotRequest;
  private final List<String> tableWarnings = new ArrayList<>();

  OutputOptions(Arguments arguments, Box domain, List<String> outputs, Definitions definitions)
      throws IOException {
    this.arguments = arguments;
    validateOptions(arguments);
    Optional<Path> pointsFile = arguments.getPath(Option.AT);
    OptionalInt gridSize = arguments.getCount(Option.GRID);
    DomainSlice slice = DomainSlice.of(domain, arguments.getValues(Option.SLICE));
    plotRequest = arguments.getPath(Option.PLOT).map(file -> new PlotRequest(arguments, file));
    List<String> expressionNames =
        arguments.parseExpressions(text -> definitions.expression(text, domain, outputs)).stream()
            .map(NamedExpression::name)
            .toList();
    if (pointsFile.isPresent() || gridSize.isPresent()) {
      NamedExpression.requireDistinct(
          Stream.of(domain.names(), outputs, expressionNames).flatMap(List::stream).toList());
    }
    arguments
        .getValues(Option.INTEGRATE)
        .forEach(text ->
            InputException.withSourceLocation(
                Option.INTEGRATE.flag, () -> definitions.parseIntegrand(text, domain, outputs)));
    points =
        pointsFile.isPresent()
            ? Optional.of(
                readPoints(
                    pointsFile.get(),
                    ColumnSelection.ofRequired(domain.names(), outputs),
                    tableWarnings))
            : gridSize.isPresent()
                ? Optional.of(slice.createGrid(gridSize.getAsInt()))
                : Optional.empty();
  }

  private static double[][] readPoints(Path file, ColumnSelection selection, List<String> warnings)
      throws IOException {
    List<double[]> rows = new ArrayList<>();
    warnings.addAll(TableFile.forEachRow(file, selection, rows::add).warnings());
    return rows.toArray(double[][]::new);
  }

  /** Performs the checks that do not depend on the model's coordinates and outputs. */
  static void validateOptions(Arguments arguments) throws NoSuchFileException {
    arguments.require(
        !arguments.hasOption(Option.AT) || !arguments.hasOption(Option.GRID),
        "--at and --grid are mutually exclusive. Remove one.");
    arguments.requirePrerequisite(Option.OUT, "evaluation points", Option.AT, Option.GRID);
    arguments.requirePrerequisite(
        Option.EVAL, "evaluation points or a plot", Option.AT, Option.GRID, Option.PLOT);
    arguments.requirePrerequisite(Option.SLICE, "a grid or a plot", Option.GRID, Option.PLOT);
    arguments.requirePrerequisite(Option.SHOW, "a plot", Option.PLOT);
    arguments.require(
        arguments
            .getPath(Option.OUT)
            .filter(file -> NON_CSV_PATH.matcher(file.toString()).matches())
            .isEmpty(),
        "--out writes CSV. Use --plot for an image, and the export command for other formats.");
    arguments.require(
        !arguments.hasOption(Option.SLICE) || !arguments.hasOption(Option.INTEGRATE),
        "--slice does not apply to --integrate. Integrate in a separate command, with the location"
            + " in the expression, as in 'u on t = 0.5'.");
    arguments.getPath(Option.PLOT).ifPresent(PlotRequest::isSvg);
    Optional<Path> missing = arguments.getPath(Option.AT).filter(Files::notExists);
    if (missing.isPresent()) {
      throw new NoSuchFileException(missing.get().toString());
    }
  }

  boolean hasPoints() {
    return points.isPresent();
  }

  double[][] getPoints() {
    return points.orElse(new double[0][]);
  }

  /** Estimates the floating-point operations of the predictions. */
  double estimateOperationCount(Model model) {
    return OPERATIONS_PER_FEATURE
        * getPoints().length
        * model.report().sizes().features()
        / model.report().sizes().patches();
  }

  /** Returns the writer for the summary: standard error if the values go to standard output. */
  PrintWriter getSummaryWriter(Console console) {
    return hasPoints() && !arguments.hasOption(Option.OUT) ? console.err() : console.out();
  }

  /**
   * Writes the values and the plot, adds entries to {@code report}, and returns the integrals keyed
   * by their source text.
   */
  Map<String, Integral> writeOutputs(
      Model model, double[][] values, Console console, Map<String, Object> report)
      throws IOException {
    tableWarnings.forEach(console::printWarning);
    if (hasPoints()) {
      new Predictions(model, getPoints(), values, arguments.parseExpressions(model::expression))
          .writeValues(arguments, console, report);
    }
    Map<String, Integral> integrals = new LinkedHashMap<>();
    Map<String, Object> jsonIntegrals = new LinkedHashMap<>();
    for (String text : arguments.getValues(Option.INTEGRATE)) {
      Integral integral = model.integrate(text);
      if (!Double.isFinite(integral.value())) {
        console.printWarning(
            "The integral of '"
                + text
                + "' is "
                + integral.value()
                + ": the integrand is not finite everywhere.");
      }
      integrals.put(text, integral);
      Map<String, Double> entry = new LinkedHashMap<>();
      entry.put("value", integral.value());
      entry.put("error_estimate", integral.errorEstimate().orElse(Double.NaN));
      entry.put("quadrature_error", integral.quadratureError());
      jsonIntegrals.put(text, entry);
      report.put("integrals", jsonIntegrals);
    }
    if (plotRequest.isPresent()) {
      plotRequest.get().write(model);
    }
    return integrals;
  }
}
