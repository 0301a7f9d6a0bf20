package benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.ulmus.Ulmus;
import org.ulmus.files.ProblemFile;
import org.ulmus.model.Model;
import org.ulmus.model.Report;
import org.ulmus.problem.Problem;

/**
 * Records the work and the accuracy of each problem in a corpus, so that a change to the solver can
 * be judged without a clock. The corpus is the problem files of a directory, and the first
 * manufactured problems.
 *
 * <p>The argument is that directory. The results go to standard output as CSV. If the directory has
 * a {@code baseline.csv}, their ratios to it go to standard error.
 */
public final class Corpus {
  private static final int MANUFACTURED_COUNT = 40;
  private static final List<String> COSTS = List.of("iterations", "columns", "operations");

  private Corpus() {}

  /** Solves the corpus. */
  public static void main(String[] arguments) throws IOException {
    Path directory = Path.of(arguments[0]);
    Map<String, Problem> problems = new LinkedHashMap<>();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".yaml")).sorted().toList()) {
        problems.put(file.getFileName().toString(), ProblemFile.read(file).problem());
      }
    }
    for (int seed = 0; seed < MANUFACTURED_COUNT; seed++) {
      problems.put("manufactured-" + seed, Manufactured.createProblem(seed, 0));
    }
    Map<String, double[]> costs = new LinkedHashMap<>();
    System.out.println(
        "problem,reason," + String.join(",", COSTS) + ",error_estimate,error_over_estimate");
    try (Ulmus ulmus = Ulmus.open()) {
      problems.forEach((name, problem) -> costs.put(name, printRow(name, ulmus.solve(problem))));
    }
    Path baseline = directory.resolve("baseline.csv");
    if (Files.exists(baseline)) {
      compare(costs, Files.readAllLines(baseline));
    }
  }

  /** Prints a model's row, and returns its {@link #COSTS}. */
  private static double[] printRow(String name, Model model) {
    Report report = model.report();
    double[] costs = {
      report.effort().rounds(),
      (double) report.sizes().features() * model.outputs().size(),
      report.effort().operationCount()
    };
    double estimate = report.accuracy().errorEstimate().orElseThrow();
    System.out.printf(
        Locale.ROOT,
        "%s,%s,%.0f,%.0f,%.3e,%.2e,%.2e%n",
        name,
        report.reason().code(),
        costs[0],
        costs[1],
        costs[2],
        estimate,
        report.accuracy().error().orElse(Double.NaN) / estimate);
    return costs;
  }

  private static void compare(Map<String, double[]> costs, List<String> baseline) {
    List<String[]> rows =
        baseline.stream()
            .map(line -> line.split(",", -1))
            .filter(cells -> costs.containsKey(cells[0]))
            .toList();
    for (int i = 0; i < COSTS.size(); i++) {
      int index = i;
      DoubleSummaryStatistics logRatios =
          rows.stream()
              .mapToDouble(cells ->
                  Math.log(costs.get(cells[0])[index] / Double.parseDouble(cells[2 + index])))
              .summaryStatistics();
      System.err.printf(
          Locale.ROOT,
          "%s over the baseline: %.2f in the geometric mean, from %.2f to %.2f%n",
          COSTS.get(i),
          Math.exp(logRatios.getAverage()),
          Math.exp(logRatios.getMin()),
          Math.exp(logRatios.getMax()));
    }
  }
}
