package org.ulmus.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.ulmus.Ulmus;
import org.ulmus.compute.DeviceException;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.input.InputException;
import org.ulmus.io.WriteException;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** The {@code ulmus} command. */
public final class Main {
  static final int SUCCESS = 0;
  static final int BAD_INPUT = 2;
  static final int NOT_CONVERGED = 3;

  private Main() {}

  /** Runs one command and exits with its status. */
  public static void main(String[] arguments) {
    Console console = new Console(createWriter(System.out), createWriter(System.err));
    int status = run(console, arguments);
    if (console.out().checkError()) {
      console.printError(
          "Standard output is closed or its disk is full, so the output is incomplete. Redirect it"
              + " to a writable file.");
      status = BAD_INPUT;
    }
    console.flush();
    System.exit(status);
  }

  private static PrintWriter createWriter(PrintStream stream) {
    return new PrintWriter(stream, false, StandardCharsets.UTF_8);
  }

  static int run(Console console, String... arguments) {
    String errorMessage;
    try (Ulmus ulmus =
        Ulmus.builder()
            .listener(console::printProgress)
            .trainingListener(console::printProgress)
            .open()) {
      if (arguments.length > 0 && Commands.COMPUTE_COMMANDS.contains(arguments[0])) {
        // The kernels compile while the arguments and files are read.
        ulmus.device(DeviceSelection.AUTO, 0);
      }
      return dispatch(ulmus, console, arguments);
    } catch (ParameterException e) {
      errorMessage =
          e.getMessage()
              + "\nSee '"
              + e.getCommandLine().getCommandSpec().qualifiedName()
              + " --help'.";
    } catch (InputException | DeviceException | WriteException e) {
      errorMessage = String.valueOf(e.getMessage());
    } catch (NoSuchFileException e) {
      errorMessage = e.getFile() + ": There is no such file. Check the path.";
    } catch (IOException e) {
      errorMessage = "A file could not be read: " + e + ". Check its path and its permissions.";
    } catch (OutOfMemoryError e) {
      errorMessage =
          "The JVM ran out of memory. Lower fit.hidden_dim, or raise the heap limit, for example"
              + " with ULMUS_JAVA_OPTS=-Xmx8g.";
    }
    console.printError(errorMessage);
    if (List.of(arguments).contains(Option.JSON.flag)) {
      console.printJson(new TreeMap<>(Map.of("status", "bad_input", "message", errorMessage)));
    }
    return BAD_INPUT;
  }

  private static int dispatch(Ulmus ulmus, Console console, String... arguments)
      throws IOException {
    CommandLine commandLine =
        Commands.createParser(
                arguments.length > 0 && !arguments[0].startsWith("-")
                    ? List.of(arguments[0])
                    : Commands.NAMES)
            .setOut(console.out())
            .setErr(console.err());
    ParseResult parseResult = commandLine.parseArgs(arguments);
    if (CommandLine.printHelpIfRequested(parseResult)) {
      return SUCCESS;
    }
    if (!parseResult.hasSubcommand()) {
      commandLine.usage(console.err());
      return BAD_INPUT;
    }
    ParseResult subcommand = parseResult.subcommand();
    return Commands.createCommand(subcommand.commandSpec().name())
        .run(ulmus, new Arguments(subcommand), console);
  }
}
