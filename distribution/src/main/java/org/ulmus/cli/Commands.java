package org.ulmus.cli;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.ulmus.input.InputException;
import org.ulmus.input.NameSuggestions;
import org.ulmus.io.Version;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The subcommands by name, and the parser for them. */
final class Commands {
  /** The commands that require a compute backend. */
  static final List<String> COMPUTE_COMMANDS =
      List.of("solve", "train", "fit", "predict", "score", "plot", "export");

  static final List<String> NAMES =
      Stream.concat(COMPUTE_COMMANDS.stream(), Stream.of("plugins", "completion")).toList();

  private Commands() {}

  static Command createCommand(String name) {
    return switch (name) {
      case "solve" -> new SolveCommand();
      case "train" -> new TrainCommand();
      case "fit" -> new FitCommand();
      case "predict" -> new PredictCommand();
      case "score" -> new ScoreCommand();
      case "plot" -> new PlotCommand();
      case "export" -> new ExportCommand();
      case "plugins" -> new PluginsCommand();
      case "completion" -> new CompletionCommand();
      default ->
          throw new InputException(
              "The command '" + name + "' does not exist. " + NameSuggestions.suggest(name, NAMES));
    };
  }

  /** Builds the parser programmatically: reading annotations would add 0.1 s to every startup. */
  static CommandLine createParser(List<String> names) {
    CommandSpec root =
        addHelpOption(CommandSpec.create().name("ulmus")).version("ulmus " + Version.NUMBER);
    root.addOption(
        OptionSpec.builder("--version", "-V")
            .versionHelp(true)
            .description("Show the version.")
            .build());
    root.usageMessage()
        .description("Solves differential equations without a mesh, to a tolerance.")
        .footer(
            "",
            "Examples:",
            "  ulmus solve examples/poisson.yaml --plot u.png",
            "  ulmus solve --help",
            "",
            "Exit status: 0 converged or fitted, 2 bad input, 3 not converged.");
    for (String name : names) {
      CommandSpec spec = addHelpOption(createCommand(name).createSpec());
      // The synopsis lists files first: after --target they would be parsed as column names.
      spec.usageMessage()
          .customSynopsis(
              "ulmus "
                  + name
                  + spec.positionalParameters().stream()
                      .map(file -> " " + file.paramLabel())
                      .collect(Collectors.joining())
                  + " [OPTIONS]");
      root.addSubcommand(name, spec);
    }
    return new CommandLine(root).setExpandAtFiles(false);
  }

  private static CommandSpec addHelpOption(CommandSpec spec) {
    return spec.addOption(
        OptionSpec.builder("--help", "-h").usageHelp(true).description("Show this help.").build());
  }
}
