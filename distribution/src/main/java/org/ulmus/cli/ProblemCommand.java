package org.ulmus.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.ulmus.Ulmus;
import org.ulmus.files.ProblemFile;
import org.ulmus.input.InputException;
import org.ulmus.model.Model;
import org.ulmus.problem.Problem;
import picocli.CommandLine.Model.CommandSpec;

/** A command that computes a model from a problem file, then reports, saves and evaluates it. */
abstract class ProblemCommand implements Command {
  static CommandSpec createProblemSpec(
      String description, List<String> examples, Option... extraOptions) {
    return Command.createCommandSpec(
            description,
            examples,
            Stream.concat(
                    Stream.of(
                        Option.SET,
                        Option.AT,
                        Option.GRID,
                        Option.SLICE,
                        Option.EVAL,
                        Option.INTEGRATE,
                        Option.OUT,
                        Option.SAVE,
                        Option.PLOT,
                        Option.SHOW,
                        Option.REPEAT,
                        Option.JSON),
                    Stream.of(extraOptions))
                .toArray(Option[]::new))
        .addPositional(Command.createFileParameter(0, "PROBLEM.yaml", "The problem file."));
  }

  /** Returns the computation that {@code --repeat} repeats and times. */
  abstract Timed.Computation<Model> createComputation(
      Ulmus ulmus, ProblemFile file, Arguments arguments) throws IOException;

  @Override
  public int run(Ulmus ulmus, Arguments arguments, Console console) throws IOException {
    ProblemFile file = ProblemFile.read(arguments.getInputFile(), arguments.getOverrides());
    for (Path table : file.dataFiles()) {
      arguments.getPathChecker().registerInput(table);
    }
    Problem problem = file.problem();
    problem.warnings().forEach(console::printWarning);
    OutputOptions outputOptions =
        new OutputOptions(
            arguments,
            problem.domain(),
            problem.unknowns(),
            problem.createDefinitions(problem.parameters()));
    Timed.Computation<Model> computation = createComputation(ulmus, file, arguments);
    int repeatCount = arguments.getRepeatCount();
    Timed<Model> solved;
    try {
      ulmus.requireKnownKeys(file);
      solved = Timed.repeat(repeatCount, computation);
    } catch (InputException e) {
      throw file.locate(e);
    }
    console.endProgress();
    return new ResultWriter(arguments, outputOptions, console)
        .writeResult(
            solved, ulmus, file.settings().placement(), OptionalDouble.of(problem.tolerance()));
  }
}
