package org.ulmus.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.ulmus.Ulmus;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** One subcommand. */
interface Command {
  /** Returns the command's description and argument specification. */
  CommandSpec createSpec();

  /** Runs the command, and returns the exit status. */
  int run(Ulmus ulmus, Arguments arguments, Console console) throws IOException;

  /** Creates the specification of a command that accepts {@code options}. */
  static CommandSpec createCommandSpec(
      String description, List<String> examples, Option... options) {
    CommandSpec spec = CommandSpec.create();
    spec.usageMessage().description(description).sortOptions(false).width(100);

    if (!examples.isEmpty()) {
      spec.usageMessage()
          .footerHeading("%nExamples:%n")
          .footer(examples.stream().map(line -> "  ulmus " + line).toArray(String[]::new));
    }
    Arrays.stream(options).forEach(option -> spec.addOption(option.createSpec()));
    return spec;
  }

  /** Creates the specification of a required positional file parameter. */
  static PositionalParamSpec createFileParameter(int index, String label, String description) {
    return PositionalParamSpec.builder()
        .index(Integer.toString(index))
        .arity("1")
        .required(true)
        .type(Path.class)
        .paramLabel(label)
        .description(description)
        .build();
  }
}
