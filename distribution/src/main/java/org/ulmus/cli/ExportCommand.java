package org.ulmus.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.ulmus.Ulmus;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.export.OnnxFile;
import org.ulmus.export.VtkFiles;
import org.ulmus.io.AtomicFile;
import org.ulmus.model.Model;
import org.ulmus.view.DomainSlice;
import org.ulmus.view.NamedExpression;
import picocli.CommandLine.Model.CommandSpec;

/** {@code ulmus export}. */
final class ExportCommand extends ModelCommand {
  private static final int DEFAULT_FRAME_COUNT = 21;

  @Override
  public CommandSpec createSpec() {
    return createModelSpec(
        "Export a saved model for ParaView or for ONNX Runtime.",
        List.of(
            "export plate.ulm --out plate.vtu --grid 200 --eval 'k*u_x'",
            "export heat.ulm --out heat.pvd --frames 50",
            "export wing.ulm --out wing.onnx"),
        Option.EXPORT,
        Option.GRID,
        Option.FRAMES,
        Option.EVAL,
        Option.SLICE,
        Option.JSON);
  }

  @Override
  void run(
      Model model,
      Ulmus ulmus,
      DeviceSelection deviceSelection,
      Arguments arguments,
      Console console)
      throws IOException {
    Path file = arguments.getPath(Option.EXPORT).orElseThrow();
    if (Arguments.requireExtension(file, "vtu", "pvd", "onnx").equals("onnx")) {
      for (Option option : List.of(Option.GRID, Option.FRAMES, Option.EVAL, Option.SLICE)) {
        arguments.require(
            !arguments.hasOption(option),
            option.flag
                + " applies only to .vtu and .pvd: an ONNX file is not sampled. Remove the"
                + " option.");
      }
      AtomicFile.write(file, OnnxFile.of(model));
      console.printWrittenFiles(List.of(file), arguments.isJson());
      return;
    }
    List<NamedExpression> columns =
        Stream.concat(
                NamedExpression.ofOutputs(model).stream(),
                arguments.parseExpressions(model::expression).stream())
            .toList();
    NamedExpression.requireDistinct(columns.stream().map(NamedExpression::name).toList());
    Map<Path, AtomicFile.Content> files =
        VtkFiles.of(
            model,
            DomainSlice.of(model.domain(), arguments.getValues(Option.SLICE)),
            arguments.getCount(Option.GRID),
            arguments.getCount(Option.FRAMES).orElse(DEFAULT_FRAME_COUNT),
            columns,
            file);
    for (Path outputFile : files.keySet()) {
      if (!outputFile.equals(file)) {
        arguments.getPathChecker().registerOutput(Option.EXPORT, outputFile);
      }
    }
    AtomicFile.writeAll(files);
    console.printWrittenFiles(List.copyOf(files.keySet()), arguments.isJson());
  }
}
