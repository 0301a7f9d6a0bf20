package org.ulmus.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.ulmus.Ulmus;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.model.Model;
import picocli.CommandLine.Model.CommandSpec;

/** {@code ulmus plot}. */
final class PlotCommand extends ModelCommand {
  @Override
  public CommandSpec createSpec() {
    return createModelSpec(
        "Plot a saved model.",
        List.of(
            "plot plate.ulm --out plate.png --show patches",
            "plot heat.ulm --out flux.svg --eval 'k*u_x' --slice t=0.5"),
        Option.IMAGE,
        Option.SHOW,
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
    Path file = arguments.getPath(Option.IMAGE).orElseThrow();
    new PlotRequest(arguments, file).write(model);
    console.printWrittenFiles(List.of(file), arguments.isJson());
  }
}
