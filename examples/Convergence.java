package examples;

import java.util.List;
import java.util.Locale;
import org.ulmus.Ulmus;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.problem.Problem;
import org.ulmus.train.TrainSettings;

/**
 * Measures the order of each family of tableaux, from the update residual of the heat equation's
 * true solution on 4 and on 8 slabs. It prints:
 *
 * <pre>
 * gauss        2 stages: order 4.0
 * gauss        3 stages: order 6.0
 * radau-iia    2 stages: order 3.0
 * radau-iia    3 stages: order 5.0
 * lobatto-iiia 2 stages: order 2.0
 * lobatto-iiia 3 stages: order 4.0
 * </pre>
 */
public final class Convergence {
  private Convergence() {}

  public static void main(String[] arguments) {
    Problem heat =
        Problem.builder()
            .domain("x", 0, 1)
            .domain("t", 0, 0.1)
            .unknowns("u")
            .equation("u_t = u_xx")
            .exact("u", "exp(-pi^2*t)*sin(pi*x)")
            .build();
    TrainSettings grid = TrainSettings.defaults().withSampler(StandardSampler.GRID);
    try (Ulmus ulmus = Ulmus.open()) {
      for (String tableau : List.of("gauss", "radau-iia", "lobatto-iiia")) {
        for (int stages = 2; stages <= 3; stages++) {
          TrainSettings settings = grid.with("tableau", tableau).with("stages", stages);
          double coarse = ulmus.residuals(heat, settings.with("slabs", 4)).update();
          double fine = ulmus.residuals(heat, settings.with("slabs", 8)).update();
          double order = Math.log(coarse / fine) / Math.log(2);
          System.out.printf(Locale.ROOT, "%-12s %d stages: order %.1f%n", tableau, stages, order);
        }
      }
    }
  }
}
