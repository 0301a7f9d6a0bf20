package org.ulmus.plot;

import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.font.FontRenderContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.ulmus.view.ConvergenceWarning;
import org.ulmus.view.NamedExpression;

/**
 * A band across the top of a figure.
 *
 * @param lines the heading, followed by the wrapped message; empty for no banner
 * @param width the width of the figure, in points
 */
record WarningBanner(List<String> lines, int width) {
  private static final int LINE_HEIGHT = 19;
  private static final int MARGIN = 10;
  private static final Color BACKGROUND = new Color(0xB00020);

  static WarningBanner of(Optional<ConvergenceWarning> warning, int width) {
    List<String> lines = new ArrayList<>();
    if (warning.isPresent()) {
      lines.add(warning.get().formatLabel());
      FontRenderContext context = new FontRenderContext(null, true, true);
      for (String word : NamedExpression.sanitizeForXml(warning.get().message()).split(" +", -1)) {
        String extended = lines.getLast() + " " + word;
        if (lines.size() > 1
            && Figure.FONT.getStringBounds(extended, context).getWidth() <= width - 2 * MARGIN) {
          lines.set(lines.size() - 1, extended);
        } else {
          lines.add(word);
        }
      }
    }
    return new WarningBanner(lines, width);
  }

  int getHeight() {
    return lines.isEmpty() ? 0 : lines.size() * LINE_HEIGHT + MARGIN;
  }

  void draw(Graphics2D canvas) {
    if (lines.isEmpty()) {
      return;
    }
    canvas.setColor(BACKGROUND);
    canvas.fillRect(0, 0, width, getHeight());
    canvas.setColor(Color.WHITE);
    for (int i = 0; i < lines.size(); i++) {
      canvas.setFont(i == 0 ? Figure.FONT.deriveFont(Font.BOLD) : Figure.FONT);
      canvas.drawString(lines.get(i), MARGIN, (i + 1) * LINE_HEIGHT);
    }
  }
}
