package org.ulmus.plot;

import java.awt.Color;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.FieldPosition;
import java.text.NumberFormat;
import java.text.ParsePosition;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTickUnit;
import org.jfree.chart.ui.RectangleInsets;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.view.NamedExpression;

/**
 * The value range of an axis or a color bar.
 *
 * @param logarithmic whether {@code low} and {@code high} are base-10 exponents
 */
record AxisScale(String label, double low, double high, boolean logarithmic) {
  /** The maximum range of a logarithmic scale, in decades. */
  private static final double MAX_DECADES = 16;

  /** The fraction of values that may fall below the range of a logarithmic scale. */
  private static final double CLIPPED_FRACTION = 0.02;

  private static final double DEFAULT_TICK_COUNT = 7;
  private static final double MIN_TICK_SPACING = 45;

  static AxisScale of(Box.Axis axis) {
    return new AxisScale(axis.name(), axis.low(), axis.high(), false);
  }

  /**
   * Returns a scale that covers {@code values}. A logarithmic scale omits the smallest magnitudes,
   * and a relative variation below {@code accuracy} is plotted as constant.
   */
  static AxisScale ofValues(double[] values, boolean logarithmic, double accuracy) {
    double[] sorted =
        Arrays.stream(values)
            .map(value -> logarithmic ? Math.log10(Math.abs(value)) : value)
            .filter(Double::isFinite)
            .sorted()
            .toArray();
    if (sorted.length == 0) {
      return new AxisScale("", logarithmic ? -MAX_DECADES : -1, logarithmic ? 0 : 1, logarithmic);
    }
    double high = sorted[sorted.length - 1];
    if (logarithmic) {
      return new AxisScale(
          "",
          Math.max(
              Math.ceil(high) - MAX_DECADES,
              Math.min(
                  Math.ceil(high) - 1,
                  Math.floor(sorted[(int) (CLIPPED_FRACTION * sorted.length)]))),
          Math.ceil(high),
          true);
    }
    boolean isConstant = high - sorted[0] <= Math.max(1e-11, accuracy) * Math.abs(high);
    double margin = !isConstant ? 0 : high == 0 ? 1 : Math.abs(high) / 10;
    return new AxisScale("", sorted[0] - margin, high + margin, false).roundLimits();
  }

  AxisScale withMargin(double fraction) {
    return new AxisScale(
        label, low - fraction * (high - low), high + fraction * (high - low), logarithmic);
  }

  /** Returns whether the range spans zero, with its shorter side over 0.2 times the longer one. */
  boolean isSigned() {
    return !logarithmic && Math.min(-low, high) > 0.2 * Math.max(-low, high);
  }

  AxisScale toSymmetric() {
    return new AxisScale(label, -Math.max(-low, high), Math.max(-low, high), false);
  }

  /** Converts {@code value} to an axis coordinate. */
  private double toCoordinate(double value) {
    return logarithmic ? Math.max(low, Math.log10(Math.abs(value))) : value;
  }

  double normalize(double value) {
    return (toCoordinate(value) - low) / (high - low);
  }

  /**
   * Extends each limit to a tick within 2% of the range, because samples do not quite reach the
   * boundary values.
   */
  private AxisScale roundLimits() {
    double step = computeTickStep(DEFAULT_TICK_COUNT);
    double snapDistance = (high - low) / 50;
    double lowTick = Math.floor(low / step) * step;
    double highTick = Math.ceil(high / step) * step;
    return new AxisScale(
        label,
        low - lowTick < snapDistance ? lowTick : low,
        highTick - high < snapDistance ? highTick : high,
        logarithmic);
  }

  /**
   * Returns 1, 2 or 5 times a power of ten that gives at most {@code maxIntervalCount} intervals.
   */
  private double computeTickStep(double maxIntervalCount) {
    double minStep = Math.max(logarithmic ? 1 : 0, (high - low) / maxIntervalCount);
    double decade = Math.pow(10, Math.floor(Math.log10(minStep)));
    return DoubleStream.of(1, 2, 5, 10)
        .map(factor -> factor * decade)
        .filter(step -> step >= minStep * 0.999)
        .findFirst()
        .orElse(minStep);
  }

  /** Creates the chart axis, whose {@code length} is in points. */
  NumberAxis createAxis(double length) {
    String title =
        computeOffset() == 0
            ? label
            : label
                + (label.isEmpty() ? "added to " : computeOffset() > 0 ? " − " : " + ")
                + Expr.constant(label.isEmpty() ? computeOffset() : Math.abs(computeOffset()));
    NumberAxis axis =
        new NumberAxis(title.isEmpty() ? null : NamedExpression.sanitizeForXml(title));
    axis.setRange(low, high);
    axis.setTickUnit(
        new NumberTickUnit(
            computeTickStep(Math.max(2, Math.min(DEFAULT_TICK_COUNT, length / MIN_TICK_SPACING)))));
    axis.setNumberFormatOverride(new TickFormat());

    axis.setTickLabelInsets(new RectangleInsets(5, 7, 5, 7));
    axis.setLabelFont(Figure.FONT);
    axis.setTickLabelFont(Figure.FONT.deriveFont(12f));
    axis.setAxisLineVisible(false);
    axis.setTickMarkPaint(Color.BLACK);
    axis.setTickMarkOutsideLength(4);
    return axis;
  }

  /** Returns the offset subtracted from tick labels that would share many leading digits, or 0. */
  private double computeOffset() {
    boolean needsOffset = !logarithmic && high - low < 1e-3 * Math.abs(low);
    return needsOffset
        ? BigDecimal.valueOf(low)
            .setScale(-(int) Math.ceil(Math.log10(high - low)), RoundingMode.HALF_EVEN)
            .doubleValue()
        : 0;
  }

  /** Formats a tick label compactly at any magnitude, independently of the locale. */
  private String formatTick(double coordinate) {
    double value = coordinate - computeOffset();
    if (logarithmic) {
      return "10"
          + Long.toString(Math.round(value))
              .chars()
              .mapToObj(digit ->
                  digit == '-' ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹".substring(digit - '0', digit - '0' + 1))
              .collect(Collectors.joining());
    }
    if (Math.abs(value) < 1e-4 * (high - low)) {
      return "0";
    }
    BigDecimal rounded =
        BigDecimal.valueOf(value)
            .setScale(2 - (int) Math.floor(Math.log10(high - low)), RoundingMode.HALF_EVEN)
            .stripTrailingZeros();
    double largest = Math.max(Math.abs(low - computeOffset()), Math.abs(high - computeOffset()));
    int exponent = rounded.precision() - rounded.scale() - 1;
    return (largest >= 1e-3 && largest < 1e5
            ? rounded.toPlainString()
            : rounded.movePointLeft(exponent).stripTrailingZeros().toPlainString() + "e" + exponent)
        .replace('-', '−');
  }

  @SuppressWarnings("serial") // JFreeChart requires a NumberFormat; it is never serialized.
  private final class TickFormat extends NumberFormat {
    @Override
    public StringBuffer format(double value, StringBuffer text, FieldPosition position) {
      return text.append(formatTick(value));
    }

    @Override
    public StringBuffer format(long value, StringBuffer text, FieldPosition position) {
      return text.append(formatTick((double) value));
    }

    @Override
    public Number parse(String text, ParsePosition position) {
      throw new UnsupportedOperationException("Tick labels cannot be parsed");
    }
  }
}
