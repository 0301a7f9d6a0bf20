package benchmarks;

import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.ulmus.Ulmus;
import org.ulmus.fit.FitSettings;
import org.ulmus.model.Model;
import org.ulmus.problem.Dataset;
import org.ulmus.problem.Problem;

/** Times the Java API at irregular sizes: the first call, and the median of the next eight. */
public final class Fits {
  private Fits() {}

  private static void measureTime(String label, Runnable action) {
    double[] millis = new double[9];
    for (int i = 0; i < millis.length; i++) {
      long start = System.nanoTime();
      action.run();
      millis[i] = (System.nanoTime() - start) * 1e-6;
    }
    Arrays.sort(millis, 1, millis.length);
    System.out.printf(
        Locale.ROOT, "%-46s first %5.0f ms, then %6.1f ms%n", label, millis[0], millis[5]);
  }

  public static void main(String[] arguments) {
    Problem plate =
        Problem.builder()
            .domain("x", 0, 3)
            .domain("y", 0, 1)
            .unknowns("w")
            .let("g", "sin(3*x + y)*exp(y)")
            .equation("lap(lap(w)) + (1 + x)*w = lap(lap(g)) + (1 + x)*g")
            .condition("w = g on boundary")
            .condition("dn(w) = dn(g) on boundary")
            .tolerance(1e-9)
            .build();
    SplittableRandom random = new SplittableRandom(1);
    double[][] x =
        Stream.generate(() -> random.doubles(7).toArray()).limit(30_011).toArray(double[][]::new);
    Dataset data =
        Dataset.of(x, Arrays.stream(x).map(p -> Arrays.copyOf(p, 3)).toArray(double[][]::new));
    FitSettings fixed = FitSettings.defaults().hiddenDim(777);
    try (Ulmus ulmus = Ulmus.open()) {
      measureTime("a clamped plate to 1e-9", () -> ulmus.solve(plate));
      for (String activation : new String[] {"tanh", "mish", "gelu"}) {
        measureTime(
            "the plate on 777 " + activation + " features",
            () -> ulmus.solve(plate, fixed.activation(activation)));
      }
      for (String solver : new String[] {"ridge", "qr"}) {
        measureTime(
            "30,011 samples, 7 inputs, 3 outputs, " + solver,
            () -> ulmus.fit(data, fixed.solver(solver)));
      }
      Model model = ulmus.fit(data, fixed.solver("bayesian"));
      measureTime("predicting at those samples", () -> model.predict(x));
      measureTime("their standard deviations", () -> model.standardDeviation(x));
      measureTime("predicting at one point", () -> model.predictAt(x[0]));
    }
  }
}
