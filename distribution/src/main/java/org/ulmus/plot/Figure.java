package org.ulmus.plot;

import java.awt.Color;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.awt.image.RenderedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.ImageHandlerBase64Encoder;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.ulmus.view.ConvergenceWarning;

/** A grid of panels, rendered as an image. */
public final class Figure {
  static final Font FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 14);

  private static final int PIXELS_PER_POINT = 3;

  private final List<Panel> panels;
  private final int columnCount;
  private final int cellWidth;
  private final int cellHeight;
  private final WarningBanner banner;
  private final Dimension size;

  Figure(List<Panel> panels, Optional<ConvergenceWarning> warning) {
    this.panels = panels;
    cellWidth =
        (int) Math.ceil(panels.stream().mapToDouble(Panel::getOuterWidth).max().orElseThrow());
    cellHeight =
        (int) Math.ceil(panels.stream().mapToDouble(Panel::getOuterHeight).max().orElseThrow());
    columnCount =
        cellWidth > 2 * cellHeight ? 1 : panels.size() == 4 ? 2 : Math.min(3, panels.size());
    banner = WarningBanner.of(warning, columnCount * cellWidth);
    size =
        new Dimension(
            columnCount * cellWidth,
            banner.getHeight() + (panels.size() + columnCount - 1) / columnCount * cellHeight);
  }

  /** Writes a PNG. */
  public void writePng(OutputStream out) throws IOException {
    BufferedImage image =
        new BufferedImage(
            PIXELS_PER_POINT * size.width,
            PIXELS_PER_POINT * size.height,
            BufferedImage.TYPE_INT_RGB);
    Graphics2D canvas = image.createGraphics();
    canvas.scale(PIXELS_PER_POINT, PIXELS_PER_POINT);
    draw(canvas);
    encodePng(image, out);
  }

  private static void encodePng(RenderedImage image, OutputStream out) throws IOException {
    try (ImageOutputStream buffered = new MemoryCacheImageOutputStream(out)) {
      ImageIO.write(image, "png", buffered);
    }
  }

  /** Writes an SVG, in which a field is an embedded PNG and all else is lines and text. */
  public void writeSvg(OutputStream out) throws IOException {
    SVGGeneratorContext context;
    try {
      context =
          SVGGeneratorContext.createDefault(
              DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument());
    } catch (ParserConfigurationException e) {
      throw new IllegalStateException("The JDK's default XML document builder is unavailable", e);
    }
    context.setComment("Drawn by Ulmus");
    context.setPrecision(3);
    // Batik's PNG encoder would add a dependency on its whole rendering engine.
    context.setImageHandler(
        new ImageHandlerBase64Encoder() {
          @Override
          public void encodeImage(RenderedImage image, OutputStream output) {
            try {
              encodePng(image, output);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        });
    SVGGraphics2D canvas = new SVGGraphics2D(context, false);
    canvas.setSVGCanvasSize(size);
    draw(canvas);
    Writer text = new OutputStreamWriter(out, StandardCharsets.UTF_8);
    canvas.stream(text, true);
    text.flush();
  }

  private void draw(Graphics2D canvas) {
    canvas.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    canvas.setRenderingHint(
        RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
    canvas.setRenderingHint(
        RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
    canvas.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
    canvas.setRenderingHint(
        RenderingHints.KEY_INTERPOLATION, RenderingHints.VALUE_INTERPOLATION_BILINEAR);
    canvas.setColor(Color.WHITE);
    canvas.fillRect(0, 0, size.width, size.height);
    banner.draw(canvas);
    for (int i = 0; i < panels.size(); i++) {
      Graphics2D cell = (Graphics2D) canvas.create();
      cell.translate(
          (i % columnCount) * cellWidth, banner.getHeight() + (i / columnCount) * cellHeight);
      panels.get(i).draw(cell);
      cell.dispose();
    }
  }
}
