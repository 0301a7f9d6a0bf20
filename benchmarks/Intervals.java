package benchmarks;

import java.util.Arrays;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import org.ulmus.Ulmus;
import org.ulmus.model.ParameterEstimation;
import org.ulmus.model.Report;
import org.ulmus.model.Status;
import org.ulmus.problem.Measurements;
import org.ulmus.problem.Problem;

/**
 * Estimates a diffusivity from three noisy temperature sensors repeatedly, and measures the
 * coverage of its 95% confidence interval. The argument is the number of repetitions.
 */
public final class Intervals {
  private static final double DIFFUSIVITY = 0.13;
  private static final double NOISE = 0.01;

  private Intervals() {}

  /**
   * Returns the problem for one noise sample. Its standard deviation is estimated unless {@code
   * noiseIsKnown}.
   */
  public static Problem createProblem(long seed, boolean noiseIsKnown) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] sensorLocations = {0.2, 0.5, 0.7};
    double[][] points = new double[60][];
    Arrays.setAll(points, i -> new double[] {sensorLocations[i % 3], (i + 3 - i % 3) / 60.0});
    double[] measurements =
        Arrays.stream(points)
            .mapToDouble(point ->
                Math.exp(-DIFFUSIVITY * Math.PI * Math.PI * point[1]) * Math.sin(Math.PI * point[0])
                    + NOISE * random.nextGaussian())
            .toArray();
    return Problem.builder()
        .domain("x", 0, 1)
        .domain("t", 0, 1)
        .unknowns("u")
        .parameter("kappa", 1)
        .equation("u_t = kappa*u_xx")
        .condition("u = 0 on boundary")
        .condition("u = sin(pi*x) on t = 0")
        .data(
            new Measurements(
                "u",
                points,
                measurements,
                noiseIsKnown ? OptionalDouble.of(NOISE) : OptionalDouble.empty()))
        .build();
  }

  /** Prints the percentage of intervals that contain the true value. */
  public static void main(String[] arguments) {
    int sampleCount = Integer.parseInt(arguments[0]);
    try (Ulmus ulmus = Ulmus.open()) {
      for (boolean noiseIsKnown : new boolean[] {true, false}) {
        int coveredCount = 0;
        int convergedCount = 0;
        for (int seed = 0; seed < sampleCount; seed++) {
          Report report = ulmus.solve(createProblem(seed, noiseIsKnown)).report();
          ParameterEstimation.Parameter estimate = report.inference().parameters().get("kappa");
          convergedCount += report.status() == Status.CONVERGED ? 1 : 0;
          coveredCount +=
              Math.abs(estimate.value() - DIFFUSIVITY) < 1.96 * estimate.standardError() ? 1 : 0;
        }
        System.out.printf(
            Locale.ROOT,
            "noise %s: %d of %d converged, and %.1f%% of the intervals contain the true value.%n",
            noiseIsKnown ? "given" : "estimated",
            convergedCount,
            sampleCount,
            100.0 * coveredCount / sampleCount);
      }
    }
  }
}
