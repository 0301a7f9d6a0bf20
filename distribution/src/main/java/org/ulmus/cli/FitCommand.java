package org.ulmus.cli;

import java.io.IOException;
import java.util.List;
import java.util.OptionalDouble;
import org.ulmus.Ulmus;
import org.ulmus.files.ProblemFile;
import org.ulmus.fit.FitSettings;
import org.ulmus.model.Model;
import picocli.CommandLine.Model.CommandSpec;

/** {@code ulmus fit}. */
final class FitCommand implements Command {
  @Override
  public CommandSpec createSpec() {
    return Command.createCommandSpec(
            "Fit a regression model to a table, without equations.",
            List.of(
                "fit runs.csv --target drag lift --save wing.ulm",
                "fit runs.csv --target drag --set fit.solver=bayesian --at new.csv"),
            Option.TARGET,
            Option.INPUT,
            Option.SET,
            Option.AT,
            Option.GRID,
            Option.SLICE,
            Option.EVAL,
            Option.OUT,
            Option.SAVE,
            Option.PLOT,
            Option.REPEAT,
            Option.JSON)
        .addPositional(
            Command.createFileParameter(0, "DATA.csv", "The data table, with any number of rows."));
  }

  @Override
  public int run(Ulmus ulmus, Arguments arguments, Console console) throws IOException {
    OutputOptions.validateOptions(arguments);
    FitSettings settings = ProblemFile.settings(arguments.getOverrides());
    Timed<Model> fitted =
        Timed.repeat(
            arguments.getRepeatCount(),
            () ->
                ulmus.fit(
                    arguments.getInputFile(),
                    arguments.getValues(Option.INPUT),
                    arguments.getValues(Option.TARGET),
                    settings));
    Model model = fitted.result();
    return new ResultWriter(
            arguments,
            new OutputOptions(arguments, model.domain(), model.outputs(), model.definitions()),
            console)
        .writeResult(fitted, ulmus, settings.placement(), OptionalDouble.empty());
  }
}
