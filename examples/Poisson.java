package examples;

import static java.lang.Math.PI;
import static java.lang.Math.sin;

import java.util.Locale;
import org.ulmus.Ulmus;
import org.ulmus.model.Model;
import org.ulmus.problem.Problem;

/**
 * The problem of poisson.yaml, with its source as a Java function. It prints:
 *
 * <pre>
 * CONVERGED, u = 1.000000000
 * </pre>
 */
public final class Poisson {
  private Poisson() {}

  public static void main(String[] arguments) {
    Problem problem =
        Problem.builder()
            .domain("x", 0, 1)
            .domain("y", 0, 1)
            .unknowns("u")
            .let("f", p -> 32 * PI * PI * sin(4 * PI * p[0]) * sin(4 * PI * p[1]))
            .equation("-lap(u) = f")
            .condition("u = 0 on boundary")
            .tolerance(1e-10)
            .build();
    try (Ulmus ulmus = Ulmus.open()) {
      Model model = ulmus.solve(problem);
      double u = model.predictAt(0.125, 0.125)[0];
      System.out.printf(Locale.ROOT, "%s, u = %.9f%n", model.report().status(), u);
    }
  }
}
