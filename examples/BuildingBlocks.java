package examples;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.ulmus.Ulmus;
import org.ulmus.expr.Expr;
import org.ulmus.features.Features;
import org.ulmus.fit.FitSettings;
import org.ulmus.solvers.WeightedBlock;
import org.ulmus.spi.Activation;
import org.ulmus.spi.LeastSquares;

/**
 * Solves u'' = 2, with u = 1 at both ends, from features and blocks assembled by hand, on an
 * activation of its own. It prints:
 *
 * <pre>
 * u(0.5) = 0.250000
 * </pre>
 */
public final class BuildingBlocks {
  private BuildingBlocks() {}

  /** A whole plugin. */
  public static final class Snake implements Activation {
    @Override
    public String name() {
      return "snake";
    }

    @Override
    public Expr apply(Expr z) {
      return z.plus(z.sin().pow(2));
    }
  }

  public static void main(String[] arguments) {
    double[][] inside =
        IntStream.range(-49, 50).mapToObj(i -> new double[] {i / 50.0}).toArray(double[][]::new);
    double[][] ends = {{-1}, {1}};
    double[] twos = new double[inside.length];
    Arrays.fill(twos, 2);
    try (Ulmus ulmus = Ulmus.builder().register(new Snake()).open()) {
      FitSettings settings = FitSettings.defaults().hiddenDim(30).activation("snake");
      Features features = ulmus.features(1, settings);
      List<WeightedBlock> blocks =
          List.of(
              new WeightedBlock(features.laplacian(inside), twos, 1),
              new WeightedBlock(features.values(ends), new double[] {1, 1}, 100));
      LeastSquares fit = ulmus.leastSquares(WeightedBlock.stack(blocks), settings.solver("rrqr"));
      double[] row = features.values(new double[][] {{0.5}})[0];
      double[][] weights = fit.weights();
      double u = IntStream.range(0, row.length).mapToDouble(j -> row[j] * weights[j][0]).sum();
      System.out.printf(Locale.ROOT, "u(0.5) = %.6f%n", u);
    }
  }
}
