package org.ulmus.adaptivity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.ulmus.SolverAssertions.solve;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.math3.analysis.solvers.BrentSolver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.ulmus.SolverAssertions;
import org.ulmus.model.Model;
import org.ulmus.model.Report;
import org.ulmus.model.Status;

/** Problems that need patches, shapes, materials or Newton's method, against closed forms. */
class SteadyProblemsTest {
  private static final String INCLUSION =
      """
      # A conductor in a uniform field
      domain: {x: [-1, 1], y: [-1, 1]}
      shapes: {core: "ball([0, 0], 0.5)"}
      region: ball([0, 0], 1)
      unknowns: u
      let:
        k: if(inside(core), 3, 1)
        g: if(inside(core), x/2, x - x/8/(x^2 + y^2))
      equations: diff(k*u_x, x) + diff(k*u_y, y) = 0
      conditions: u = 7*x/8 on boundary
      exact: {u: g}
      tolerance: 1e-5
      """;

  static List<String> closedForms() {
    return List.of(
        INCLUSION,
        """
        # A boundary layer
        domain: {x: [0, 1]}
        unknowns: u
        equations: 1e-5*u_xx = u_x
        conditions: u = x + 1 on boundary
        exact: {u: exp(1e5*(x - 1)) + 1}
        tolerance: 1e-8
        """,
        """
        # A source narrower than the point spacing
        domain: {x: [0, 1]}
        unknowns: u
        let: {z: 1e5*(x - 0.3217), g: z*erf(z)/1e5 + exp(-z^2)/1e5/sqrt(pi)}
        equations: u_xx = 2e5/sqrt(pi)*exp(-z^2)
        conditions: u = g on boundary
        exact: {u: g}
        """,
        """
        # A crack
        domain: {x: [-1, 1], y: [0, 1]}
        unknowns: u
        let:
          g: (x^2 + y^2)^0.25*sin(atan2(y, x)/2)
        equations: lap(u) = 0
        conditions:
          - u = 0 on y = 0 where x > 0
          - dn(u) = 0 on y = 0 where x < 0
          - u = g on boundary where y > 0
        exact: {u: g}
        tolerance: 1e-4
        """,
        """
        # A disk tangent to its bounding box
        domain: {x: [-1, 1], y: [-1, 1]}
        region: ball([0, 0], 1)
        unknowns: u
        equations: -lap(u) = 4
        conditions: dn(u) + u = -2 on boundary
        exact: {u: 1 - x^2 - y^2}
        tolerance: 1e-10
        """,
        """
        # Periodic in both coordinates
        domain: {x: [0, 1], y: [0, 1]}
        periodic: [x, y]
        unknowns: u
        equations: lap(u) - u = -(1 + 20*pi^2)*sin(2*pi*x + 4*pi*y + 1)
        exact: {u: sin(2*pi*x + 4*pi*y + 1)}
        tolerance: 1e-8
        """,
        """
        # A wall of two layers, far from the origin
        domain: {x: [1000, 1000.02]}
        unknowns: T
        let: {k: "if(x < 1000.01, 400, 0.04)", q: 100/(0.01/400 + 0.01/0.04)}
        equations: diff(k*T_x, x) = 0
        conditions: [T = 300 on x = 1000, T = 400 on x = 1000.02]
        exact:
          T: if(x < 1000.01, 300 + q*(x - 1000)/400, 400 - q*(1000.02 - x)/0.04)
        tolerance: 1e-9
        """,
        """
        # A nonlinear condition
        domain: {x: [0, 1]}
        unknowns: T
        equations: T_xx = 0
        conditions: [T = 900 on x = 0, -dn(T) = 100*(T/800)^4 on x = 1]
        exact: {T: 900 - 100*x}
        tolerance: 1e-11
        """,
        """
        # A viscous shock
        domain: {x: [-1, 1]}
        unknowns: u
        equations: u*u_x = 0.1*u_xx
        conditions: u = -tanh(5*x) on boundary
        exact: {u: -tanh(5*x)}
        """,
        """
        # Poiseuille flow of water at atmospheric pressure
        domain: {x: [0, 0.01], y: [0, 0.002]}
        unknowns: [u, v, p]
        let: {g: 4e4*y*(0.002 - y)}
        equations:
          - 1000*(u*u_x + v*u_y) + p_x = 1e-3*lap(u)
          - 1000*(u*v_x + v*v_y) + p_y = 1e-3*lap(v)
          - u_x + v_y = 0
        conditions:
          - u = g on boundary
          - v = 0 on boundary
          - p = 1e5 on x = 0, y = 0
        exact: {u: g, p: 1e5 - 80*x}
        tolerance: 1e-4
        """,
        """
        # Steel in pure bending, with tractions on three sides
        domain: {x: [0, 3], y: [-0.5, 0.5]}
        unknowns: [u, v]
        let:
          E: 2e11
          sxx: E/0.91*(u_x + 0.3*v_y)
          syy: E/0.91*(v_y + 0.3*u_x)
          sxy: E/2.6*(u_y + v_x)
        equations:
          - diff(sxx, x) + diff(sxy, y) = 0
          - diff(sxy, x) + diff(syy, y) = 0
        conditions:
          - u = 0 on x = 0
          - v = -0.15e6*y^2/E on x = 0
          - sxx*dn(x) + sxy*dn(y) = 1e6*y*dn(x) on boundary where x > 0
          - sxy*dn(x) + syy*dn(y) = 0 on boundary where x > 0
        exact: {u: 1e6*x*y/E, v: -5e5*(x^2 + 0.3*y^2)/E}
        """);
  }

  @ParameterizedTest
  @MethodSource("closedForms")
  void errorIsWithinTolerance(String text) {
    SolverAssertions.assertMeetsTolerance(text);
  }

  /** Bratu's solutions are 2 log cosh(θ/4) at x = 0.5, where θ = √(2λ) cosh(θ/4). */
  @ParameterizedTest
  @CsvSource({"0, 0, 4", "12*x*(1 - x), 6, 20"})
  void initialGuessSelectsSolutionBranch(String guess, double low, double high) {
    double theta = new BrentSolver(1e-14).solve(200, t -> t - 2 * Math.cosh(t / 4), low, high);
    Model model =
        solve(
            "{domain: {x: [0, 1]}, unknowns: u, equations: u_xx + 2*exp(u) = 0, conditions: u = 0"
                + " on boundary, tolerance: 1e-10}",
            "guess.u=" + guess);
    assertThat(model.predictAt(0.5)[0]).isCloseTo(2 * Math.log(Math.cosh(theta / 4)), within(1e-9));
  }

  @Test
  void convergesOnPatchesWithTanhFeatures() {
    Report report = solve(INCLUSION, "fit.activation=tanh", "tolerance=1e-3").report();
    assertThat(report.status()).as(report.message()).isEqualTo(Status.CONVERGED);
    assertThat(report.accuracy().error().orElseThrow()).isLessThan(1e-3);
  }

  @Test
  void piecewiseModelRoundTripsThroughFile(@TempDir Path tempDirectory) throws IOException {
    Model model = solve(INCLUSION);
    model.save(tempDirectory.resolve("model.ulm"));
    Model loaded = SolverAssertions.ULMUS.load(tempDirectory.resolve("model.ulm"));
    double[][] points = {{0.1, 0.2}, {0.5, 0}, {-0.6, 0.8}, {0.9, 0.9}};
    double[][] values = loaded.predict(points);
    assertThat(loaded.report().sizes().patches()).isGreaterThan(1);
    assertThat(values).isEqualTo(model.predict(points));
    assertThat(values[2][0]).as("on the boundary").isCloseTo(-0.525, within(1e-4));
    assertThat(values[3][0]).as("outside the disk").isNaN();
  }
}
