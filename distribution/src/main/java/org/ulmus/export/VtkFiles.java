package org.ulmus.export;

import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.DoubleFunction;
import org.ulmus.geometry.Box;
import org.ulmus.input.InputException;
import org.ulmus.io.AtomicFile;
import org.ulmus.model.Model;
import org.ulmus.view.DomainSlice;
import org.ulmus.view.NamedExpression;

/** Exports a model on a grid for ParaView: one file per time frame, and a collection file. */
public final class VtkFiles {
  private VtkFiles() {}

  /**
   * Returns the files to write, starting with the one to open. For a time series, NAME.pvd lists
   * NAME_0000.vtu and so on, and NAME.vtu repeats the last frame.
   *
   * @param frameCount the number of time frames
   */
  public static Map<Path, AtomicFile.Content> of(
      Model model,
      DomainSlice slice,
      OptionalInt pointsPerAxis,
      int frameCount,
      List<NamedExpression> columns,
      Path file) {
    String stem = file.getFileName().toString().replaceFirst("\\.[^.]*$", "");
    boolean isCollection = file.toString().toLowerCase(Locale.ROOT).endsWith(".pvd");
    if (slice.getFreeAxes().stream().noneMatch(axis -> axis.name().equals(Box.TIME))) {
      if (isCollection) {
        throw new InputException(
            file
                + ": A .pvd file is a time series, but t is absent or fixed by --slice. Use the"
                + " extension .vtu.");
      }
      return Map.of(
          file,
          VtkXml.createGrid(new SamplingGrid(model, slice, pointsPerAxis), model, slice, columns));
    }
    Box.Axis timeSpan = computeTimeSpan(model);
    SamplingGrid mesh =
        new SamplingGrid(model, slice.with(Box.TIME, timeSpan.high()), pointsPerAxis);
    DoubleFunction<AtomicFile.Content> grid =
        time -> VtkXml.createGrid(mesh, model, slice.with(Box.TIME, time), columns);
    Map<Path, Double> frameTimes = new LinkedHashMap<>();
    for (int frame = 0; frame < frameCount; frame++) {
      frameTimes.put(
          file.resolveSibling(String.format(Locale.ROOT, "%s_%04d.vtu", stem, frame)),
          frame == frameCount - 1
              ? timeSpan.high()
              : timeSpan.low() + timeSpan.width() * frame / (frameCount - 1));
    }
    Map<Path, AtomicFile.Content> files = new LinkedHashMap<>();
    files.put(
        isCollection ? file : file.resolveSibling(stem + ".pvd"),
        VtkXml.createCollection(model, frameTimes));
    files.putIfAbsent(file, grid.apply(timeSpan.high()));
    frameTimes.forEach((frameFile, time) -> files.put(frameFile, grid.apply(time)));
    return Collections.unmodifiableMap(files);
  }

  /**
   * Returns the time span of the patches, which is shorter than the domain's if time stepping
   * stopped early.
   */
  private static Box.Axis computeTimeSpan(Model model) {
    int axis = model.coordinates().indexOf(Box.TIME);
    return new Box.Axis(
        Box.TIME,
        model.patches().stream().mapToDouble(patch -> patch.axis(axis).low()).min().orElseThrow(),
        model.patches().stream().mapToDouble(patch -> patch.axis(axis).high()).max().orElseThrow());
  }
}
