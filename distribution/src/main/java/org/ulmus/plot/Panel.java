package org.ulmus.plot;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Shape;
import java.awt.geom.AffineTransform;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jfree.chart.axis.AxisLocation;
import org.jfree.chart.axis.AxisSpace;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.ui.RectangleInsets;
import org.jspecify.annotations.Nullable;
import org.ulmus.geometry.Box;
import org.ulmus.view.NamedExpression;

/** One pair of axes with a curve or a field in it. Sizes are in points. */
final class Panel {
  private static final double BASE_SIZE = 320;
  private static final double LEFT_MARGIN = 88;
  private static final double TOP_MARGIN = 32;
  private static final double BOTTOM_MARGIN = 50;
  private static final double BAR_GAP = 16;
  private static final double BAR_WIDTH = 14;
  private static final double BAR_LABEL_WIDTH = 88;
  private static final int COLOR_COUNT = 255;
  private static final Color CURVE_COLOR = new Color(0x1f4e9c);

  private final String title;
  private final AxisScale xScale;
  private final AxisScale yScale;
  private final double width;
  private final double height;

  /** The curve, in coordinates normalized to [0, 1] on both axes. */
  private final Path2D curve = new Path2D.Double();

  private final Path2D outlines = new Path2D.Double();
  private @Nullable BufferedImage field;
  private @Nullable Panel colorBar;

  /** Creates a panel whose ratio of width to height is {@code aspect}. */
  Panel(String title, AxisScale xScale, AxisScale yScale, double aspect) {
    this(
        title,
        xScale,
        yScale,
        BASE_SIZE * Math.min(2, Math.max(aspect, Math.sqrt(aspect))),
        BASE_SIZE * Math.min(2, Math.max(aspect, Math.sqrt(aspect))) / aspect);
  }

  private Panel(String title, AxisScale xScale, AxisScale yScale, double width, double height) {
    this.title = NamedExpression.sanitizeForXml(title);
    this.xScale = xScale;
    this.yScale = yScale;
    this.width = width;
    this.height = height;
  }

  double getOuterWidth() {
    return LEFT_MARGIN + width + (colorBar == null ? 24 : BAR_GAP + BAR_WIDTH + BAR_LABEL_WIDTH);
  }

  double getOuterHeight() {
    return TOP_MARGIN + height + BOTTOM_MARGIN;
  }

  /** Adds a curve, with a gap wherever a value is not finite. */
  void addCurve(double[] coordinates, double[] values) {
    for (int i = 0; i < coordinates.length; i++) {
      if (!Double.isFinite(values[i])) {
        continue;
      }
      if (i > 0 && Double.isFinite(values[i - 1])) {
        curve.lineTo(xScale.normalize(coordinates[i]), yScale.normalize(values[i]));
      } else {
        curve.moveTo(xScale.normalize(coordinates[i]), yScale.normalize(values[i]));
      }
    }
  }

  /** Adds a field from row-major {@code values}, bottom row first. NaN is transparent. */
  void addField(double[] values, int columnCount, AxisScale range) {
    Colormap colormap = range.isSigned() ? Colormap.DIVERGING : Colormap.SEQUENTIAL;
    AxisScale scale = range.isSigned() ? range.toSymmetric() : range;
    int[] palette =
        IntStream.range(0, COLOR_COUNT)
            .map(i -> colormap.getColor((i + 0.5) / COLOR_COUNT))
            .toArray();
    field =
        createImage(
            columnCount,
            values.length / columnCount,
            i ->
                Double.isNaN(values[i])
                    ? 0
                    : palette[
                        Math.clamp(
                            (int) (COLOR_COUNT * scale.normalize(values[i])), 0, COLOR_COUNT - 1)]);
    colorBar = new Panel("", new AxisScale("", 0, 1, false), scale, BAR_WIDTH, height);
    colorBar.field = createImage(1, COLOR_COUNT, i -> palette[i]);
  }

  private static BufferedImage createImage(int columnCount, int rowCount, IntUnaryOperator color) {
    BufferedImage image = new BufferedImage(columnCount, rowCount, BufferedImage.TYPE_INT_ARGB);
    for (int i = 0; i < columnCount * rowCount; i++) {
      image.setRGB(i % columnCount, rowCount - 1 - i / columnCount, color.applyAsInt(i));
    }
    return image;
  }

  /** Adds the outline of a patch, which spans the whole height if it has one axis. */
  void addOutline(List<Box.Axis> axes) {
    double left = xScale.normalize(axes.get(0).low());
    double bottom = axes.size() > 1 ? yScale.normalize(axes.get(1).low()) : 0;
    outlines.append(
        new Rectangle2D.Double(
            left,
            bottom,
            xScale.normalize(axes.get(0).high()) - left,
            (axes.size() > 1 ? yScale.normalize(axes.get(1).high()) : 1) - bottom),
        false);
  }

  /** Draws with its top left corner at the origin. */
  void draw(Graphics2D canvas) {
    Rectangle2D area = new Rectangle2D.Double(LEFT_MARGIN, TOP_MARGIN, width, height);
    draw(canvas, area, false);
    if (colorBar != null) {
      colorBar.draw(
          canvas,
          new Rectangle2D.Double(area.getMaxX() + BAR_GAP, TOP_MARGIN, BAR_WIDTH, height),
          true);
    }
    canvas.setColor(Color.BLACK);
    canvas.setFont(Figure.FONT);
    float fontScale =
        (float)
            Math.min(
                1, (width + LEFT_MARGIN) / Math.max(1, canvas.getFontMetrics().stringWidth(title)));
    canvas.setFont(Figure.FONT.deriveFont(Figure.FONT.getSize2D() * fontScale));
    canvas.drawString(
        title,
        (float) (area.getCenterX() - canvas.getFontMetrics().stringWidth(title) / 2.0),
        (float) TOP_MARGIN - 10);
  }

  private void draw(Graphics2D canvas, Rectangle2D area, boolean isColorBar) {
    XYPlot plot = new XYPlot(null, xScale.createAxis(width), yScale.createAxis(height), null);
    plot.setInsets(RectangleInsets.ZERO_INSETS);
    plot.setAxisOffset(RectangleInsets.ZERO_INSETS);
    // Reserve no space for the axes, so that they are drawn outside exactly this area.
    plot.setFixedDomainAxisSpace(new AxisSpace());
    plot.setFixedRangeAxisSpace(new AxisSpace());
    plot.setBackgroundPaint(null);
    plot.setOutlineVisible(false);
    plot.getDomainAxis().setVisible(!isColorBar);
    plot.setRangeAxisLocation(
        isColorBar ? AxisLocation.BOTTOM_OR_RIGHT : AxisLocation.BOTTOM_OR_LEFT);
    plot.draw(canvas, area, null, null, null);
    if (field != null) {
      canvas.drawImage(
          field,
          new AffineTransform(
              area.getWidth() / field.getWidth(),
              0,
              0,
              area.getHeight() / field.getHeight(),
              area.getX(),
              area.getY()),
          null);
    }
    AffineTransform transform =
        new AffineTransform(area.getWidth(), 0, 0, -area.getHeight(), area.getX(), area.getMaxY());
    strokeShape(
        canvas,
        transform.createTransformedShape(outlines),
        field == null ? Color.LIGHT_GRAY : new Color(0xa0000000, true),
        0.5f);
    strokeShape(canvas, transform.createTransformedShape(curve), CURVE_COLOR, 1.6f);
    strokeShape(canvas, area, Color.BLACK, 0.8f);
  }

  private static void strokeShape(Graphics2D canvas, Shape shape, Color color, float thickness) {
    canvas.setColor(color);
    canvas.setStroke(new BasicStroke(thickness, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND));
    canvas.draw(shape);
  }
}
