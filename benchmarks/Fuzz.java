package benchmarks;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.ulmus.Ulmus;
import org.ulmus.files.ProblemFile;
import org.ulmus.fit.FitSettings;
import org.ulmus.input.InputException;
import org.ulmus.io.ColumnSelection;
import org.ulmus.io.TableFile;
import org.ulmus.model.Model;
import org.ulmus.problem.Problem;

/**
 * Feeds each reader seeded mutations of valid input. Each must produce a result or an {@link
 * InputException}. The argument is the number of mutations per reader.
 */
public final class Fuzz {
  /** The readers. */
  public enum Target {
    EXPRESSION,
    PROBLEM,
    TABLE,
    MODEL
  }

  private static final double MAX_SECONDS = 2;

  private static final List<String> TOKENS =
      List.of(
          "(",
          ")",
          "[",
          "]",
          "{",
          "}",
          ",",
          ";",
          ":",
          "- ",
          "\n",
          "\"",
          "'",
          "#",
          "%",
          " ",
          "\t",
          "^",
          "*",
          "_x",
          "_t",
          "=",
          "<",
          "&a ",
          "*a",
          "!!",
          "? ",
          "|",
          "@ t=1",
          "${HOME}",
          "0",
          "-1",
          "1e308",
          "1e-320",
          "9999999999",
          "NaN",
          "null",
          "diff(",
          "dn(",
          "if(",
          "inside(",
          " on ",
          " where ",
          " and ",
          "domain",
          "u",
          "t",
          "\u0000",
          "é");

  private static final List<String> EXPRESSIONS =
      List.of(
          "-lap(u) + diff(k*u_x, x, 2) - sin(pi*x)^2/exp(-t)",
          "if(0 < x <= 1 and not inside(ball([0], 1) - box([0], [2])), atan2(u, 1e-3),"
              + " max(abs(u_xt), 2**3)) + dn(u)");

  private static final List<String> PROBLEMS =
      List.of(
          """
          domain: {x: [0, L], y: [-1, 1], t: [0, 1]}
          shapes:
            hole: ball([1, 0], 0.2) + polygon([0, 0], [0.5, 0], [0, 0.5])
          region: domain - hole
          periodic: [y]
          unknowns: [u, v]
          parameters: {k: 1}
          let: {L: 2, f: exp(-t)*x}
          equations:
            - u_t = k*lap(u) + f
            - v = u^2
          conditions:
            - dn(u) + u = 1 on hole where x > 1
            - u = 0 on x = 0, t = 0
          guess: {u: x}
          fit: {stages: 3}
          train: {time_mesh: [0, 1]}
          tolerance: 1e-6
          """,
          "{domain: {x: [0, 1]}, unknowns: u, equations: u_xx = 1, conditions: [u = 0 on boundary],"
              + " exact: {u: x}, data: [], seed: 1, threads: 2}");

  private static final List<String> TABLES =
      List.of(
          "Title\n\nx (m),t,\"u\"\n0.5,1e3,-2\n# note\n1,2,\n",
          "t;X;u\r\n0,5;1;2\r\n",
          "% Model: a\n% X   u (K) @ t=0   u (K) @ t=0.1\n0   1   2\n1   NaN   3\n",
          "\u0093NUMPY\1\0=\0{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3), }  \nabcdef");

  private final Ulmus ulmus;
  private final Path file;
  private final Problem problem =
      Problem.builder().domain("x", 0, 1).domain("t", 0, 1).unknowns("u").let("k", "1 + x").build();
  private final List<byte[]> models = new ArrayList<>();

  /** Creates the seed models, using {@code directory} for temporary files. */
  public Fuzz(Ulmus ulmus, Path directory) throws IOException {
    this.ulmus = ulmus;
    file = directory.resolve("input");
    ProblemFile heat =
        ProblemFile.parse(
            "{domain: {x: [0, 1], t: [0, 0.1]}, unknowns: u, equations: u_t = u_xx, conditions: [u"
                + " = 0 on boundary, u = sin(pi*x) on t = 0], tolerance: 1e-2, train: {steps: 1,"
                + " width: 3}}");
    for (Model model :
        List.of(
            ulmus.solve(heat.problem()),
            ulmus.solve(heat.problem(), FitSettings.defaults().hiddenDim(5).solver("bayesian")),
            ulmus.train(heat.problem(), heat.trainSettings()))) {
      model.save(file);
      models.add(Files.readAllBytes(file));
    }
  }

  /**
   * Returns one line per distinct unexpected exception, and per input that takes longer than {@code
   * maxSeconds}.
   */
  public List<String> findFailures(Target target, int mutationCount, double maxSeconds)
      throws IOException {
    Map<String, String> failures = new LinkedHashMap<>();
    for (int seed = 0; seed < mutationCount; seed++) {
      long start = System.nanoTime();
      try {
        readMutatedInput(target, new SplittableRandom(seed));
      } catch (InputException rejection) {
        if (String.valueOf(rejection.getMessage()).length() < 10) {
          failures.putIfAbsent("terse", target + " " + seed + " has no message");
        }
      } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
        String topFrame =
            Arrays.stream(e.getStackTrace())
                .filter(frame -> !frame.getClassName().startsWith("java"))
                .findFirst()
                .map(String::valueOf)
                .orElse("");
        failures.putIfAbsent(topFrame, target + " " + seed + ": " + e + " at " + topFrame);
      }
      if ((System.nanoTime() - start) * 1e-9 > maxSeconds) {
        failures.put("slow " + seed, target + " " + seed + " was slow");
      }
    }
    return List.copyOf(failures.values());
  }

  private void readMutatedInput(Target target, SplittableRandom random) throws IOException {
    switch (target) {
      case EXPRESSION -> problem.expression(mutateInput(chooseRandom(EXPRESSIONS, random), random));
      case PROBLEM -> ProblemFile.parse(mutateInput(chooseRandom(PROBLEMS, random), random));
      case TABLE ->
          TableFile.read(
              Files.write(
                  file,
                  mutateInput(chooseRandom(TABLES, random), random)
                      .getBytes(StandardCharsets.ISO_8859_1)),
              new ColumnSelection(
                  List.of("x", "t"),
                  List.of("u"),
                  List.of(),
                  random.nextBoolean(),
                  random.nextBoolean()));
      case MODEL -> {
        byte[] archive = chooseRandom(models, random);
        Model model =
            ulmus.load(
                Files.write(
                    file,
                    random.nextInt(4) == 0
                        ? mutateInput(archive, random)
                        : mutateArchive(archive, random)));
        model.predictAt(model.domain().centre());
      }
    }
  }

  private static <T> T chooseRandom(List<T> choices, SplittableRandom random) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Mutates the entries of {@code archive} with valid checksums, to exercise the entry parsers. */
  private static byte[] mutateArchive(byte[] archive, SplittableRandom random) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipInputStream in = new ZipInputStream(new ByteArrayInputStream(archive));
        ZipOutputStream out = new ZipOutputStream(bytes)) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        out.putNextEntry(new ZipEntry(entry.getName()));
        byte[] content = in.readAllBytes();
        out.write(
            entry.getName().endsWith(".json")
                ? mutateJson(content, random)
                : random.nextInt(8) == 0 ? mutateInput(content, random) : content);
      }
    }
    return bytes.toByteArray();
  }

  /**
   * Replaces one number or word of {@code json}, because most other mutations only break its
   * syntax.
   */
  private static byte[] mutateJson(byte[] json, SplittableRandom random) {
    String text = new String(json, StandardCharsets.UTF_8);
    MatchResult token =
        chooseRandom(Pattern.compile("-?\\d+|[a-z]+").matcher(text).results().toList(), random);
    return (text.substring(0, token.start())
            + chooseRandom(
                List.of("0", "1", "2", "7", "-1", "100000", "2147483647", "null", "x", "t", "[]"),
                random)
            + text.substring(token.end()))
        .getBytes(StandardCharsets.UTF_8);
  }

  private static byte[] mutateInput(byte[] bytes, SplittableRandom random) {
    return mutateInput(new String(bytes, StandardCharsets.ISO_8859_1), random)
        .getBytes(StandardCharsets.ISO_8859_1);
  }

  private static String mutateInput(String original, SplittableRandom random) {
    StringBuilder text = new StringBuilder(original);
    for (int edits = 1 + random.nextInt(3); edits > 0 && !text.isEmpty(); edits--) {
      int from = random.nextInt(text.length());
      int to = Math.min(text.length(), from + 1 + random.nextInt(8));
      switch (random.nextInt(12)) {
        case 0 -> text.setLength(from);
        case 1, 2 -> text.delete(from, to);
        case 3 -> text.insert(from, text.substring(from, to).repeat(1 << random.nextInt(12)));
        case 4, 5 -> text.setCharAt(from, (char) random.nextInt(256));
        case 6, 7, 8 -> text.replace(from, from + 1, chooseRandom(TOKENS, random));
        default -> text.insert(from, chooseRandom(TOKENS, random));
      }
    }
    return text.toString();
  }

  /** Prints each distinct failure once. */
  public static void main(String[] arguments) throws IOException {
    Path directory = Files.createTempDirectory("fuzz");
    try (Ulmus ulmus = Ulmus.open()) {
      Fuzz fuzz = new Fuzz(ulmus, directory);
      for (Target target : Target.values()) {
        List<String> failures =
            fuzz.findFailures(target, Integer.parseInt(arguments[0]), MAX_SECONDS);
        failures.forEach(System.out::println);
        System.out.println(target + ": " + failures.size() + " distinct failures");
      }
      Files.delete(fuzz.file);
    }
    Files.delete(directory);
  }
}
