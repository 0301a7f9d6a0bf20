package org.ulmus.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.ulmus.Ulmus;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.files.ProblemFile;
import org.ulmus.model.Model;
import org.ulmus.model.Status;
import picocli.CommandLine.Model.CommandSpec;

/** A command whose input is a saved model. */
abstract class ModelCommand implements Command {
  static CommandSpec createModelSpec(String description, List<String> examples, Option... options) {
    return Command.createCommandSpec(description, examples, options)
        .addPositional(Command.createFileParameter(0, "MODEL", "A model file written by --save."));
  }

  abstract void run(
      Model model,
      Ulmus ulmus,
      DeviceSelection deviceSelection,
      Arguments arguments,
      Console console)
      throws IOException;

  @Override
  public final int run(Ulmus ulmus, Arguments arguments, Console console) throws IOException {
    Path input = arguments.getInputFile();
    DeviceSelection deviceSelection = ProblemFile.settings(arguments.getOverrides()).placement();
    Model model = ulmus.load(input);
    run(model, ulmus, deviceSelection, arguments, console);
    if (model.report().status() == Status.NOT_CONVERGED) {
      console.printWarning(input + " did not converge. " + model.report().message());
    }
    return Main.SUCCESS;
  }
}
