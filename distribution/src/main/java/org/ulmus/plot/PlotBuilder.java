package org.ulmus.plot;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.input.InputException;
import org.ulmus.model.Model;
import org.ulmus.model.Status;
import org.ulmus.numerics.Vectors;
import org.ulmus.view.ConvergenceWarning;
import org.ulmus.view.DomainSlice;
import org.ulmus.view.NamedExpression;

/** Selects the quantities of a model to plot, and samples them. */
public final class PlotBuilder {
  /** The quantity that a plot shows. */
  public enum PlotType {
    SOLUTION,
    ERROR,
    RESIDUAL,
    PATCHES,
    LOSS
  }

  private static final int CURVE_POINTS = 1500;
  private static final int PATCH_POINTS = 40;
  private static final int FIELD_PIXELS = 760 * 760;
  private static final int MAX_PANELS = 24;
  private static final double DEFAULT_ASPECT = 1.4;

  /** The aspect ratio above which a spatial domain is not plotted to scale. */
  private static final double MAX_ASPECT = 8;

  private final Model model;
  private final DomainSlice slice;
  private final List<Box> patches;

  private PlotBuilder(Model model, DomainSlice requested) {
    this.model = model;
    slice = fixExtraCoordinates(requested);
    patches = model.patches().stream().filter(slice::intersects).toList();
  }

  /**
   * Returns a figure with a panel for each of {@code expressions}, or else each unknown or
   * equation.
   */
  public static Figure of(
      Model model, DomainSlice slice, PlotType plotType, List<NamedExpression> expressions) {
    if (plotType == PlotType.LOSS) {
      return new Figure(
          List.of(createLossPanel(model.report().lossHistory())), ConvergenceWarning.of(model));
    }
    PlotBuilder builder = new PlotBuilder(model, slice);
    List<NamedExpression> columns =
        switch (plotType) {
          case ERROR ->
              model.definitions().exact().entrySet().stream()
                  .map(exact ->
                      new NamedExpression(
                          "error in " + exact.getKey(),
                          Expr.unknown(exact.getKey()).minus(exact.getValue())))
                  .toList();
          case RESIDUAL ->
              model.definitions().equations().entrySet().stream()
                  .map(equation ->
                      new NamedExpression("residual of " + equation.getKey(), equation.getValue()))
                  .toList();
          default -> expressions.isEmpty() ? NamedExpression.ofOutputs(model) : expressions;
        };
    if (columns.isEmpty()) {
      throw new InputException(
          plotType == PlotType.ERROR
              ? "--show error requires the exact solution. Specify it under exact, or use --show"
                  + " residual."
              : "--show residual needs equations, and this model was saved with none. Use score.");
    }
    if (columns.size() > MAX_PANELS) {
      throw new InputException(
          "The plot has "
              + columns.size()
              + " panels, but the maximum is "
              + MAX_PANELS
              + ". Select expressions with --eval.");
    }
    return new Figure(
        columns.stream().map(column -> builder.createPanel(column, plotType)).toList(),
        ConvergenceWarning.of(model));
  }

  /**
   * Leaves at most two coordinates free: fixes time at its end, and extra spatial coordinates at
   * their midpoints.
   */
  private static DomainSlice fixExtraCoordinates(DomainSlice requested) {
    if (requested.getFreeAxes().isEmpty()) {
      throw new InputException(
          "--slice fixes every coordinate. Leave one or two free for the plot axes.");
    }
    DomainSlice slice = requested;
    while (slice.getFreeAxes().size() > 2) {
      List<Box.Axis> free = slice.getFreeAxes();
      Box.Axis next = free.stream().filter(PlotBuilder::isTime).findFirst().orElse(free.getLast());
      slice = slice.with(next.name(), isTime(next) ? next.high() : next.at(0.5));
    }
    return slice;
  }

  private static boolean isTime(Box.Axis axis) {
    return axis.name().equals(Box.TIME);
  }

  private static Panel createLossPanel(List<Double> history) {
    if (history.size() < 2) {
      throw new InputException("--show loss needs a model that was trained for at least one step.");
    }
    double[] losses = history.stream().mapToDouble(loss -> loss).toArray();
    double minLoss = Arrays.stream(losses).filter(loss -> loss > 0).min().orElse(1);
    Panel panel =
        new Panel(
            "loss",
            new AxisScale("step", 0, losses.length - 1, false),
            new AxisScale(
                "",
                Math.floor(Math.log10(minLoss)),
                Math.floor(Math.log10(Math.max(minLoss, Vectors.computeMaxNorm(losses)))) + 1,
                true),
            DEFAULT_ASPECT);
    panel.addCurve(IntStream.range(0, losses.length).asDoubleStream().toArray(), losses);
    return panel;
  }

  private Panel createPanel(NamedExpression column, PlotType plotType) {
    boolean logarithmic = plotType == PlotType.ERROR || plotType == PlotType.RESIDUAL;
    String sliceLabel =
        slice.fixed().entrySet().stream()
            .map(fixed ->
                fixed.getKey()
                    + " = "
                    + Expr.constant(
                        Double.parseDouble(String.format(Locale.ROOT, "%.6g", fixed.getValue()))))
            .collect(Collectors.joining(", "));
    String title = column.name() + (sliceLabel.isEmpty() ? "" : " at " + sliceLabel);
    Panel panel =
        slice.getFreeAxes().size() == 1
            ? createCurvePanel(title, column, logarithmic)
            : createFieldPanel(title, column, logarithmic);
    for (Box patch : plotType == PlotType.PATCHES ? patches : List.<Box>of()) {
      panel.addOutline(new DomainSlice(patch, slice.fixed()).getFreeAxes());
    }
    return panel;
  }

  /** Samples each patch separately as well, so that thin layers are resolved. */
  private Panel createCurvePanel(String title, NamedExpression column, boolean logarithmic) {
    Box.Axis axis = slice.getFreeAxes().get(0);
    int intervalsPerPatch =
        Math.clamp(10 * CURVE_POINTS / Math.max(1, patches.size()), 2, PATCH_POINTS);
    double[] coordinates =
        DoubleStream.concat(
                sampleUniformly(axis, CURVE_POINTS),
                patches.stream()
                    .flatMapToDouble(patch ->
                        sampleUniformly(
                            new DomainSlice(patch, slice.fixed()).getFreeAxes().get(0),
                            intervalsPerPatch)))
            .sorted()
            .distinct()
            .toArray();
    double[] values =
        evaluateExpression(
            column,
            Arrays.stream(coordinates).mapToObj(slice::createPoint).toArray(double[][]::new));
    Panel panel =
        new Panel(
            title,
            AxisScale.of(axis),
            AxisScale.ofValues(values, logarithmic, estimateAccuracy())
                .withMargin(logarithmic ? 0 : 0.04),
            DEFAULT_ASPECT);
    panel.addCurve(coordinates, values);
    return panel;
  }

  private static DoubleStream sampleUniformly(Box.Axis axis, int intervalCount) {
    return IntStream.rangeClosed(0, intervalCount)
        .mapToDouble(i -> axis.at((double) i / intervalCount));
  }

  private Panel createFieldPanel(String title, NamedExpression column, boolean logarithmic) {
    Box.Axis xAxis = slice.getFreeAxes().get(0);
    Box.Axis yAxis = slice.getFreeAxes().get(1);
    double ratio = xAxis.width() / yAxis.width();
    boolean toScale =
        !isTime(xAxis)
            && !isTime(yAxis)
            && !model.definitions().equations().isEmpty()
            && ratio < MAX_ASPECT
            && ratio > 2 / MAX_ASPECT;
    double aspect = toScale ? ratio : DEFAULT_ASPECT;
    int columnCount = (int) Math.sqrt(FIELD_PIXELS * aspect);
    int rowCount = FIELD_PIXELS / columnCount;
    double[][] points = new double[columnCount * rowCount][];
    Arrays.setAll(
        points,
        i ->
            slice.createPoint(
                xAxis.at((i % columnCount + 0.5) / columnCount),
                yAxis.at((Math.floorDiv(i, columnCount) + 0.5) / rowCount)));
    double[] values = evaluateExpression(column, points);
    Panel panel = new Panel(title, AxisScale.of(xAxis), AxisScale.of(yAxis), aspect);
    panel.addField(
        values, columnCount, AxisScale.ofValues(values, logarithmic, estimateAccuracy()));
    return panel;
  }

  private double estimateAccuracy() {
    return model.report().status() == Status.CONVERGED
        ? 10 * model.report().accuracy().errorEstimate().orElse(0)
        : 0;
  }

  private double[] evaluateExpression(NamedExpression column, double[][] points) {
    double[] values = model.evaluate(column.expression(), points);
    if (Arrays.stream(values).noneMatch(Double::isFinite)) {
      throw new InputException(
          column.name()
              + " is not finite at any point of the plot. Check the expression, and any --slice.");
    }
    return values;
  }
}
