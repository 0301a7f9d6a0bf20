package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.ulmus.io.Json;

/** The exit code, standard output and standard error of a command. */
record CommandResult(int exitCode, String out, String err) {
  /** Runs the command line in this JVM. */
  static CommandResult runInProcess(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        Main.run(
            new Console(new PrintWriter(out), new PrintWriter(err)),
            Arrays.stream(arguments).map(Object::toString).toArray(String[]::new));
    return new CommandResult(exitCode, out.toString(), err.toString());
  }

  /** Runs the space-separated arguments in this JVM, with each @ replaced by {@code directory}. */
  static CommandResult runLineInProcess(Path directory, String line) {
    return runInProcess(
        Arrays.stream(line.split(" ", -1))
            .map(argument -> argument.replace("@", directory.toString()))
            .toArray());
  }

  /** Creates a process builder for the launcher of the distribution in {@code home}. */
  static ProcessBuilder createLauncherProcess(Path home, String... arguments) {
    return setJavaHome(
        new ProcessBuilder(
            Stream.concat(Stream.of(home.resolve("bin/ulmus").toString()), Stream.of(arguments))
                .toList()));
  }

  /** Runs the distribution in {@code home}, with the class archive disabled to save time. */
  static CommandResult runDistributionCopy(Path home, Path scratchDirectory, String... arguments)
      throws IOException, InterruptedException {
    ProcessBuilder process = createLauncherProcess(home, arguments).directory(home.toFile());
    process.environment().put("ULMUS_CACHE", "off");
    return runProcess(process, scratchDirectory);
  }

  /**
   * Selects this JVM's JDK. A different path would create a second class archive, which takes
   * seconds.
   */
  static ProcessBuilder setJavaHome(ProcessBuilder process) {
    process.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return process;
  }

  /** Runs a process, with its output redirected to files in {@code scratchDirectory}. */
  static CommandResult runProcess(ProcessBuilder process, Path scratchDirectory)
      throws IOException, InterruptedException {
    Path out = scratchDirectory.resolve("stdout");
    Path err = scratchDirectory.resolve("stderr");
    int exitCode =
        setJavaHome(process)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start()
            .waitFor();
    return new CommandResult(exitCode, Files.readString(out), Files.readString(err));
  }

  Json parseJson() throws IOException {
    assertThat(out.strip()).as(err).startsWith("{").endsWith("}");
    return Json.read(out.getBytes(StandardCharsets.UTF_8));
  }
}
