package benchmarks;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.Locale;
import java.util.stream.Stream;
import org.ulmus.Ulmus;
import org.ulmus.fit.FitSettings;
import org.ulmus.model.Model;
import org.ulmus.model.Report;
import org.ulmus.problem.Problem;

/** Measures how time and memory scale with the patch count, at decreasing wavelengths. */
public final class Patches {
  private Patches() {}

  /** The arguments are the numbers of half-waves per axis, in ascending order. */
  public static void main(String[] arguments) {
    double[][] points =
        Stream.generate(() -> new double[] {Math.random(), Math.random()})
            .limit(100_000)
            .toArray(double[][]::new);
    try (Ulmus ulmus = Ulmus.open()) {
      for (String halfWaveCount : arguments) {
        Problem problem =
            Problem.builder()
                .domain("x", 0, 1)
                .domain("y", 0, 1)
                .unknowns("u")
                .let("k", halfWaveCount + "*pi")
                .equation("-lap(u) = 2*k^2*sin(k*x)*sin(k*y)")
                .condition("u = 0 on boundary")
                .exact("u", "sin(k*x)*sin(k*y)")
                .tolerance(1e-4)
                .build();
        Model model =
            ulmus.solve(
                problem,
                FitSettings.defaults().with("max_seconds", 600).with("max_megabytes", 16_000));
        long peakHeapBytes =
            ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getPeakUsage().getUsed())
                .sum();
        long start = System.nanoTime();
        model.predict(points);
        Report report = model.report();
        System.out.printf(
            Locale.ROOT,
            "%s: %d patches, %d features, error %.0e, %.1f s, %d MB; 100,000 predictions in %.0f"
                + " ms%n",
            report.status().key(),
            report.sizes().patches(),
            report.sizes().features(),
            report.accuracy().error().orElseThrow(),
            report.effort().seconds(),
            peakHeapBytes >> 20,
            (System.nanoTime() - start) * 1e-6);
      }
    }
  }
}
