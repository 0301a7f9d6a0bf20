package examples;

import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import org.ulmus.Ulmus;
import org.ulmus.fit.FitSettings;
import org.ulmus.model.Metric;
import org.ulmus.model.Model;
import org.ulmus.problem.Dataset;

/**
 * Fits noisy data, with a standard deviation that grows away from them. It prints:
 *
 * <pre>
 * rmse 0.05; deviation 0.00 among the data and 0.3 beyond
 * </pre>
 */
public final class Regression {
  private Regression() {}

  public static void main(String[] arguments) {
    SplittableRandom random = new SplittableRandom(1);
    double noise = 0.05;
    double[][] x = random.doubles(2000).mapToObj(v -> new double[] {v}).toArray(double[][]::new);
    double[] y =
        Arrays.stream(x).mapToDouble(p -> random.nextGaussian(Math.sin(3 * p[0]), noise)).toArray();
    try (Ulmus ulmus = Ulmus.open()) {
      Dataset data = Dataset.of(x, y).withWeight(1 / (noise * noise));
      Model model =
          ulmus.fit(data, FitSettings.defaults().solver("bayesian").with("prior_precision", 1));
      double rmse = model.score(x, y, Metric.RMSE);
      double[][] deviation = model.standardDeviation(new double[][] {{0.5}, {1.5}});
      System.out.printf(
          Locale.ROOT,
          "rmse %.2f; deviation %.2f among the data and %.1f beyond%n",
          rmse,
          deviation[0][0],
          deviation[1][0]);
    }
  }
}
