package org.ulmus.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.files.ProblemFile;
import org.ulmus.problem.Problem;

/** Code in the docs is an excerpt of an example, and every example runs. */
class DocsTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern SHELL_WORD = Pattern.compile("'[^']*'|\\S+");
  private static final Pattern FILE_NAME = Pattern.compile("[\\w/-]+\\.[a-z]+");

  private static List<Path> listFiles(String directory, String suffix) throws IOException {
    try (Stream<Path> files = Files.list(ROOT.resolve(directory))) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    }
  }

  private static List<String> findCodeBlocks(String language) throws IOException {
    List<String> blocks = new ArrayList<>();
    for (Path page :
        Stream.concat(listFiles(".", ".md").stream(), listFiles("docs", ".md").stream()).toList()) {
      Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
          .matcher(Files.readString(page))
          .results()
          .forEach(match -> blocks.add(match.group(1)));
    }
    return blocks;
  }

  @ParameterizedTest
  @ValueSource(strings = {"java", "yaml", "xml"})
  void codeBlocksAreExcerptsOfExamples(String language) throws IOException {
    StringBuilder examples = new StringBuilder();
    try (Stream<Path> files = Files.walk(ROOT.resolve("examples"))) {
      for (Path file : files.filter(path -> path.toString().endsWith("." + language)).toList()) {
        examples.append(Files.readString(file).replaceAll("\\s+", ""));
      }
    }
    assertThat(findCodeBlocks(language))
        .isNotEmpty()
        .allMatch(block -> examples.indexOf(block.replaceAll("\\s+", "")) >= 0);
  }

  static List<Path> problems() throws IOException {
    return listFiles("examples", ".yaml");
  }

  @ParameterizedTest
  @MethodSource("problems")
  void exampleProblemMeetsTolerance(Path file) throws IOException {
    CommandResult result = CommandResult.runInProcess("solve", file, "--json");
    assertThat(result.exitCode()).as(result.err()).isZero();
    Problem problem = ProblemFile.read(file).problem();
    assertThat(
            result
                .parseJson()
                .get(problem.exact().isEmpty() ? "error_estimate" : "error")
                .asDouble())
        .isLessThan(problem.tolerance());
  }

  /**
   * The commands run in this JVM for speed, so their file arguments are resolved against {@code
   * tempDirectory}.
   */
  @Test
  void documentedCommandsSucceed(@TempDir Path tempDirectory) throws IOException {
    TestDirectories.copyTree(ROOT.resolve("examples"), tempDirectory.resolve("examples"), "target");
    List<String> commands =
        findCodeBlocks("sh").stream()
            .flatMap(String::lines)
            .filter(line -> line.startsWith("./ulmus "))
            .toList();
    assertThat(commands).isNotEmpty();
    for (String command : commands) {
      CommandResult result =
          CommandResult.runInProcess(
              SHELL_WORD
                  .matcher(command)
                  .results()
                  .skip(1)
                  .map(word -> word.group().replace("'", ""))
                  .map(word ->
                      FILE_NAME.matcher(word).matches() ? tempDirectory.resolve(word) : word)
                  .toArray());
      assertThat(result.exitCode()).as("%s%n%s", command, result.err()).isZero();
    }
  }

  static List<Path> programs() throws IOException {
    return listFiles("examples", ".java");
  }

  /** Returns the lines of the {@code <pre>} block in the Javadoc of {@code program}. */
  static List<String> readExpectedOutput(Path program) throws IOException {
    return Pattern.compile("<pre>\n(.*?) \\* </pre>", Pattern.DOTALL)
        .matcher(Files.readString(program))
        .results()
        .flatMap(match -> match.group(1).lines())
        .map(line -> line.substring(3))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("programs")
  void exampleProgramPrintsDocumentedOutput(Path file) throws Exception {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    PrintStream original = System.out;
    System.setOut(new PrintStream(output, true, StandardCharsets.UTF_8));
    try {
      Class.forName("examples." + file.getFileName().toString().replace(".java", ""))
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[0]);
    } finally {
      System.setOut(original);
    }
    assertThat(output.toString(StandardCharsets.UTF_8).lines())
        .isNotEmpty()
        .containsExactlyElementsOf(readExpectedOutput(file));
  }
}
