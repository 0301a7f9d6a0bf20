package org.ulmus.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.ulmus.input.InputException;
import org.ulmus.io.AtomicFile;
import org.ulmus.model.Model;
import org.ulmus.plot.Figure;
import org.ulmus.plot.PlotBuilder;
import org.ulmus.view.DomainSlice;

/** A requested plot. The graphics classes are loaded only when it is rendered. */
final class PlotRequest {
  private final Arguments arguments;
  private final Path file;
  private final PlotBuilder.PlotType plotType;

  PlotRequest(Arguments arguments, Path file) {
    this.arguments = arguments;
    this.file = file;
    plotType =
        arguments
            .getChoice(Option.SHOW, PlotBuilder.PlotType.class)
            .orElse(PlotBuilder.PlotType.SOLUTION);
  }

  /** Returns whether the extension of {@code file} is .svg. Throws unless it is .png or .svg. */
  static boolean isSvg(Path file) {
    return Arguments.requireExtension(file, "png", "svg").equals("svg");
  }

  void write(Model model) throws IOException {
    boolean isSvg = isSvg(file);
    System.setProperty("java.awt.headless", "true");
    try {
      Figure figure =
          PlotBuilder.of(
              model,
              DomainSlice.of(model.domain(), arguments.getValues(Option.SLICE)),
              plotType,
              arguments.parseExpressions(model::expression));
      AtomicFile.write(file, isSvg ? figure::writeSvg : figure::writePng);
    } catch (LinkageError | InternalError e) {
      throw new InputException(
          file
              + ": This Java runtime cannot render text ("
              + e
              + "). Install a full runtime, with fontconfig and a font such as DejaVu.",
          e);
    }
  }
}
