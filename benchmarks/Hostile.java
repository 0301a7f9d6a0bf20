package benchmarks;

import benchmarks.HostileProblems.Family;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import org.ulmus.Ulmus;
import org.ulmus.files.ProblemFile;
import org.ulmus.model.Model;
import org.ulmus.model.Report;
import org.ulmus.model.Status;

/**
 * Solves {@link HostileProblems}, and counts false reports of convergence. The arguments are {@code
 * FIRST_SEED COUNT [FAMILY]}, or {@code show SEED} to print a problem file. With a family, the
 * seeds of other families are skipped and not counted.
 */
public final class Hostile {
  private record Result(boolean isConverged, double toleranceRatio, double seconds) {
    boolean isWrong() {
      return isConverged && toleranceRatio > 1;
    }
  }

  private Hostile() {}

  /** Solves {@code problem} with a timeout of 20 s. */
  public static Model solveProblem(Ulmus ulmus, HostileProblem problem) {
    ProblemFile file = ProblemFile.parse(problem.getText(), "fit.max_seconds=20");
    return ulmus.solve(file.problem(), file.settings());
  }

  /** Prints a line for each failure, and then the totals by family. */
  public static void main(String[] arguments) {
    if (arguments.length < 2) {
      throw new IllegalArgumentException(
          "Expected the arguments FIRST_SEED COUNT [FAMILY], or show SEED.");
    }
    if (arguments[0].equals("show")) {
      System.out.print(HostileProblems.createProblem(Long.parseLong(arguments[1])).getText());
      return;
    }
    List<Family> families =
        arguments.length > 2
            ? List.of(Family.valueOf(arguments[2].toUpperCase(Locale.ROOT)))
            : List.of(Family.values());
    long[] seeds =
        LongStream.iterate(Long.parseLong(arguments[0]), seed -> seed + 1)
            .filter(seed -> families.contains(HostileProblems.getFamily(seed)))
            .limit(Long.parseLong(arguments[1]))
            .toArray();
    Map<Family, List<Result>> results = new EnumMap<>(Family.class);
    try (Ulmus ulmus = Ulmus.open()) {
      for (long seed : seeds) {
        results
            .computeIfAbsent(HostileProblems.getFamily(seed), _ -> new ArrayList<>())
            .add(runSeed(ulmus, seed));
      }
    }
    System.out.println("family     converged  not converged  wrong  max error/tolerance  seconds");
    results.forEach(Hostile::printTotals);
  }

  private static Result runSeed(Ulmus ulmus, long seed) {
    HostileProblem problem = HostileProblems.createProblem(seed);
    String label = "seed " + seed + ", " + formatFamily(HostileProblems.getFamily(seed));
    Model model;
    try {
      model = solveProblem(ulmus, problem);
    } catch (RuntimeException exception) {
      // One rejected problem must not discard the results of the others.
      System.out.println(label + ", not converged: " + exception);
      return new Result(false, Double.NaN, 0);
    }
    Report report = model.report();
    double error = problem.computeError(model);
    Result result =
        new Result(
            report.status() == Status.CONVERGED,
            error / problem.getTolerance(),
            report.effort().seconds());
    if (result.isWrong() || !result.isConverged()) {
      System.out.printf(
          Locale.ROOT,
          "%s, %s: reason %s, error %.1e, estimate %.1e, tolerance %.0e%n",
          label,
          result.isWrong() ? "WRONG" : "not converged",
          report.toMap().get("reason"),
          error,
          report.accuracy().errorEstimate().orElse(Double.NaN),
          problem.getTolerance());
    }
    return result;
  }

  /** The wrong results and the largest error are among the converged results. */
  private static void printTotals(Family family, List<Result> results) {
    List<Result> converged = results.stream().filter(Result::isConverged).toList();
    System.out.printf(
        Locale.ROOT,
        "%-10s %9d %14d %6d %20.3g %8.1f%n",
        formatFamily(family),
        converged.size(),
        results.size() - converged.size(),
        converged.stream().filter(Result::isWrong).count(),
        converged.stream().mapToDouble(Result::toleranceRatio).max().orElse(Double.NaN),
        results.stream().mapToDouble(Result::seconds).sum());
  }

  private static String formatFamily(Family family) {
    return family.name().toLowerCase(Locale.ROOT);
  }
}
