package org.ulmus.cli;

import java.util.List;
import org.ulmus.Ulmus;
import picocli.AutoComplete;
import picocli.CommandLine.Model.CommandSpec;

/** {@code ulmus completion}. */
final class CompletionCommand implements Command {
  @Override
  public CommandSpec createSpec() {
    CommandSpec spec =
        Command.createCommandSpec("Print a completion script for bash or zsh.", List.of());
    spec.usageMessage()
        .footer("", "Add this line to ~/.bashrc or ~/.zshrc:", "  source <(ulmus completion)");
    return spec;
  }

  @Override
  public int run(Ulmus ulmus, Arguments arguments, Console console) {
    console.out().print(AutoComplete.bash("ulmus", Commands.createParser(Commands.NAMES)));
    return Main.SUCCESS;
  }
}
