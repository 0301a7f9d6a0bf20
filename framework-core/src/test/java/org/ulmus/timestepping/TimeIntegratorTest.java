package org.ulmus.timestepping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.ulmus.SolverAssertions.assertMeetsTolerance;
import static org.ulmus.SolverAssertions.solve;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.ode.FirstOrderDifferentialEquations;
import org.apache.commons.math3.ode.nonstiff.DormandPrince853Integrator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.ulmus.SolverAssertions;
import org.ulmus.model.Model;
import org.ulmus.model.Report;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;

/** Initial-value problems against closed forms. */
class TimeIntegratorTest {
  private static final String LOGISTIC =
      "{domain: {t: [0, 2]}, unknowns: u, equations: u_t = 3*u*(1 - u), conditions: u = 0.1 on t ="
          + " 0, exact: {u: 1/(1 + 9*exp(-3*t))}}";

  private static final String WAVE =
      """
      domain: {x: [0, 1], t: [0, 10]}
      unknowns: u
      equations: u_tt = u_xx
      conditions: [u = 0 on boundary, u = sin(pi*x) on t = 0, u_t = 0 on t = 0]
      exact: {u: sin(pi*x)*cos(pi*t)}
      """;

  private static final String CIRCULAR_MOTION =
      """
      # A constraint of index 3
      domain: {t: [0, 5]}
      unknowns: [x, y, a, b, L]
      let: {radius: 1}
      equations: [x_t = a, y_t = b, a_t = -L*x, b_t = -L*y, x^2 + y^2 = 1]
      conditions: [x = radius on t = 0, y = 0 on t = 0, a = 0 on t = 0, b = 2 on t = 0]
      exact: {x: cos(2*t), y: sin(2*t), L: 4}
      tolerance: 1e-8
      """;

  static List<String> closedForms() {
    return List.of(
        LOGISTIC,
        WAVE,
        CIRCULAR_MOTION,
        """
        # A multiplier field of index 3
        domain: {x: [0, 2*pi], t: [0, 1]}
        periodic: x
        unknowns: [a, b, L]
        let: {w: sin(x)*cos(t)}
        equations: [a_tt = a_xx + L*a, b_tt = b_xx + L*b, a^2 + b^2 = 1]
        conditions: [a = cos(w) on t = 0, b = sin(w) on t = 0, a_t = 0 on t = 0, b_t = 0 on t = 0]
        exact: {a: cos(w), b: sin(w), L: (cos(x)*cos(t))^2 - (sin(x)*sin(t))^2}
        """,
        """
        # An unstable equilibrium, perturbed by less than the tolerance
        domain: {t: [0, 1]}
        unknowns: u
        equations: u_t = 5000*(u - 1)*(1 - (u - 1)^2)
        conditions: u = 1 + 1e-8 on t = 0
        exact: {u: 1 + 1/sqrt(1 + 1e16*exp(-10000*t))}
        """,
        """
        # The same about a time-dependent solution, and backward in time
        domain: {t: [-2, 0]}
        unknowns: u
        let: {w: u - 1 - sin(t)}
        equations: u_t = -2000*w*(1 - w^2) + cos(t)
        conditions: u = 1 + 1e-8 on t = 0
        exact: {u: 1 + sin(t) + 1/sqrt(1 + 1e16*exp(4000*t))}
        """,
        """
        # A growing oscillation of small amplitude and high frequency
        domain: {t: [0, 0.15]}
        unknowns: [a, b]
        let: {p: a - sin(t), q: b - cos(t)}
        equations:
          - a_t = 100*p - 900*q + cos(t)
          - b_t = 100*q + 900*p - sin(t)
        conditions: [a = 1e-9 on t = 0, b = 1 on t = 0]
        exact:
          a: sin(t) + 1e-9*exp(100*t)*cos(900*t)
          b: cos(t) + 1e-9*exp(100*t)*sin(900*t)
        """,
        """
        # An unstable Fourier mode, where the constant mode is neutral
        domain: {x: [0, 2*pi], t: [0, 0.02]}
        periodic: x
        unknowns: u
        equations: u_t = -2000*u_xx - 1000*u_xxxx + 1
        conditions: u = 1 + 1e-8*cos(x) on t = 0
        exact: {u: 1 + t + 1e-8*cos(x)*exp(1000*t)}
        tolerance: 1e-4
        """,
        """
        # A narrow range in which the heat capacity is large
        domain: {t: [0, 100]}
        unknowns: u
        equations: if(50 < u < 51, 20, 1)*u_t = 1
        conditions: u = 0 on t = 0
        exact: {u: "max(min(t, 50 + (t - 50)/20), t - 19)"}
        """,
        """
        # A state-dependent discontinuity, at a tight tolerance
        domain: {t: [0, 3]}
        unknowns: u
        equations: u_t = if(u < 1, 1, 2 - 1.5*u)
        conditions: u = 0.13 on t = 0
        exact: {u: "if(t < 0.87, 0.13 + t, 4/3 - exp(-1.5*(t - 0.87))/3)"}
        tolerance: 1e-11
        """,
        """
        # A discontinuous force, whose local error is only in the velocity
        domain: {t: [0, 7]}
        unknowns: u
        equations: u_tt = if(u < 0, 1, -1)
        conditions: [u = 0.5 on t = 0, u_t = 0 on t = 0]
        exact: {u: "(1 - t^2)/2 + max(0, t - 1)^2 - max(0, t - 3)^2 + max(0, t - 5)^2"}
        tolerance: 1e-9
        """,
        """
        # A force on an interval narrower than the spacing of the stages
        domain: {t: [0, 10]}
        unknowns: u
        let: {v: sqrt(1.4), out: 3.69 + (v - 1)/10}
        equations: u_tt = if((u - 3.7)^2 < 1e-4, 10, 0)
        conditions: [u = 0 on t = 0, u_t = 1 on t = 0]
        exact: {u: "if(t < out, t + 5*max(0, t - 3.69)^2, 3.71 + v*(t - out))"}
        """,
        """
        # A sign written as a quotient
        domain: {t: [0, 5]}
        unknowns: u
        equations: u_tt = -u/abs(u)
        conditions: [u = 0.5 on t = 0, u_t = 0 on t = 0]
        exact: {u: "(1 - t^2)/2 + max(0, t - 1)^2 - max(0, t - 3)^2"}
        """,
        """
        # A fall from rest, where the speed in the drag has no derivative
        domain: {t: [0, 3]}
        unknowns: [a, b]
        let: {speed: sqrt(a_t^2 + b_t^2)}
        equations: [a_tt = 0.6 - speed*a_t, b_tt = 0.8 - speed*b_t]
        conditions: [a = 0 on t = 0, a_t = 0 on t = 0, b = 0 on t = 0, b_t = 0 on t = 0]
        exact: {a: 0.6*log(cosh(t)), b: 0.8*log(cosh(t))}
        """,
        """
        # Decay by 1e-13, and growth again
        domain: {t: [0, 2*pi]}
        unknowns: u
        equations: u_t = -15*sin(t)*u
        conditions: u = 1 on t = 0
        exact: {u: exp(15*(cos(t) - 1))}
        """,
        """
        # Stiff
            domain: {t: [0, 10]}
            unknowns: u
            equations: u_t = -1e8*(u - sin(t)) + cos(t)
            conditions: u = 0 on t = 0
            exact: {u: sin(t)}
            tolerance: 1e-9
        """,
        """
        # A traveling front
        domain: {x: [-1, 1], t: [0, 1]}
        unknowns: u
        let: {g: 0.5 - 0.5*tanh((x - t/2)/0.02)}
        equations: u_t + u*u_x = 0.005*u_xx
        conditions: [u = g on boundary, u = g on t = 0]
        exact: {u: g}
        """,
        """
        # Initial values that are incompatible with the boundary conditions
        domain: {x: [0, 1], t: [0, 0.005]}
        unknowns: u
        equations: u_t = u_xx
        conditions: [u = 0 on x = 0, u = 1 on x = 1, u = 1 on t = 0]
        exact: {u: erf(x/2/sqrt(t))}
        """,
        """
        # A membrane, in which unresolved waves must not grow
        domain: {x: [0, 1], y: [0, 1], t: [0, 3]}
        unknowns: u
        let: {g: sin(pi*x)*sin(2*pi*y)*cos(sqrt(5)*pi*t)}
        equations: u_tt = lap(u)
        conditions: [u = 0 on boundary, u = g on t = 0, u_t = 0 on t = 0]
        exact: {u: g}
        """,
        """
        # Incompressible flow in a disk
        domain: {x: [0, 1], y: [0, 1], t: [0, 1]}
        region: ball([0.5, 0.5], 0.5)
        unknowns: [u, v, p]
        let: {U: -cos(x)*sin(y)*exp(-t/5), V: sin(x)*cos(y)*exp(-t/5), P: -(cos(2*x) + cos(2*y))/4*exp(-2*t/5)}
        equations:
          - u_t + u*u_x + v*u_y + p_x = lap(u)/10
          - v_t + u*v_x + v*v_y + p_y = lap(v)/10
          - u_x + v_y = 0
        conditions: [u = U on boundary, v = V on boundary, u = U on t = 0, v = V on t = 0, "p = P on x = 0.5, y = 0.5"]
        exact: {u: U, v: V, p: P}
        tolerance: 1e-5
        """,
        """
        # Backward in time, with a discontinuous source
        domain: {t: [0, 2]}
        unknowns: u
        equations: u_t = if(t < 0.7, 1, -2)
        conditions: u = 0 on t = 2
        exact: {u: "min(t + 1.9, 4 - 2*t)"}
        """);
  }

  @ParameterizedTest
  @MethodSource("closedForms")
  void errorIsWithinToleranceAtAllTimes(String text) {
    assertThat(assertMeetsTolerance(text).effort().method()).isEqualTo(Report.Method.MARCHING);
  }

  @ParameterizedTest
  @CsvSource({
    "gauss, 1, 2",
    "gauss, 2, 4",
    "gauss, 3, 6",
    "radau-iia, 2, 3",
    "radau-iia, 3, 5",
    "lobatto-iiia, 2, 2",
    "lobatto-iiia, 3, 4"
  })
  void convergesAtClassicalOrder(String family, int stageCount, int order) {
    double[] errors =
        IntStream.of(16, 32)
            .mapToDouble(stepCount ->
                solve(
                            LOGISTIC,
                            "tolerance=1e-13",
                            "fit.tableau=" + family,
                            "fit.stages=" + stageCount,
                            "fit.steps=" + stepCount)
                        .predictAt(2)[0]
                    - 1 / (1 + 9 * Math.exp(-6)))
            .toArray();
    assertThat(Math.log(errors[0] / errors[1]) / Math.log(2)).isCloseTo(order, within(0.2));
  }

  @Test
  void reusesFactorizationForLinearProblem() {
    Report.Marching statistics = solve(WAVE).report().effort().marching().orElseThrow();
    assertThat(statistics.steps()).isGreaterThan(4 * statistics.factorisations());
  }

  @Test
  void reportsBlowUpTime() {
    Model model =
        solve(
            "{domain: {t: [0, 1]}, unknowns: u, equations: u_t = u^2, conditions: u = 4 on t = 0}");
    assertThat(model.report().status()).isEqualTo(Status.NOT_CONVERGED);
    assertThat(model.report().reason())
        .isInstanceOfSatisfying(
            TerminationReason.BlowUp.class,
            reason -> assertThat(reason.time()).isCloseTo(0.25, within(1e-4)));
    assertThat(model.report().effort().marching().orElseThrow().endTime())
        .hasValueCloseTo(0.25, within(1e-4));
    assertThat(model.predictAt(0.2)[0]).isCloseTo(20, within(1e-4));
    assertThat(model.predictAt(0.3)[0]).isNaN();
  }

  /** The oracle is the Dormand-Prince method of Commons Math. */
  @ParameterizedTest
  @CsvSource({"5682, 1.25057, 1e-8", "1000, 0.7, 1e-8", "1000, 1.05, 1e-6", "357, 1.48, 1e-7"})
  void errorIsWithinToleranceForSteepFriction(
      double steepness, double initialValue, double tolerance) {
    Model model =
        solve(
            "{domain: {t: [0, 30]}, unknowns: u, equations: u_tt + u = -tanh(%s*u_t)/10, conditions: [u = %s on t = 0, u_t = 0 on t = 0], tolerance: %s}"
                .formatted(steepness, initialValue, tolerance));
    FirstOrderDifferentialEquations friction =
        new FirstOrderDifferentialEquations() {
          @Override
          public int getDimension() {
            return 2;
          }

          @Override
          public void computeDerivatives(double t, double[] y, double[] derivatives) {
            derivatives[0] = y[1];
            derivatives[1] = -y[0] - Math.tanh(steepness * y[1]) / 10;
          }
        };

    assertThat(model.report().status()).isEqualTo(Status.CONVERGED);
    double[] state = {initialValue, 0};
    for (int t = 1; t <= 30; t++) {
      new DormandPrince853Integrator(1e-12, 1, 1e-13, 1e-13)
          .integrate(friction, t - 1, state, t, state);
      assertThat(model.predictAt(t)[0]).isCloseTo(state[0], within(0.3 * tolerance));
    }
  }

  @Test
  void reportsChatteringTimeForDryFriction() {
    Report report =
        solve(
                """
                domain: {t: [0, 30]}
                unknowns: u
                equations: u_tt + u = if(u_t < 0, 0.15, -0.15)
                conditions: [u = 1 on t = 0, u_t = 0 on t = 0]
                """)
            .report();

    assertThat(report.status()).isEqualTo(Status.NOT_CONVERGED);
    // Each half period takes π and reduces the amplitude by 0.3, so the third ends in sticking.
    assertThat(report.reason())
        .isInstanceOfSatisfying(
            TerminationReason.Chattering.class,
            reason -> assertThat(reason.time()).isCloseTo(3 * Math.PI, within(0.01)));
  }

  @Test
  void timeoutReturnsAcceptedSteps() {
    Model model =
        solve(
            "{domain: {t: [0, 1e7]}, unknowns: u, equations: u_t = cos(t), conditions: u = 0 on t ="
                + " 0}",
            "fit.max_seconds=1");
    assertThat(model.report().reason()).isEqualTo(new TerminationReason.Timeout(1));
    double endTime = model.report().effort().marching().orElseThrow().endTime().orElseThrow();
    assertThat(model.predictAt(endTime / 2)[0]).isCloseTo(Math.sin(endTime / 2), within(1e-3));
  }

  @Test
  void timeoutBeforeFirstStepIsReported() {
    assertThat(solve(WAVE, "fit.max_seconds=1e-9").report().reason())
        .isEqualTo(new TerminationReason.Timeout(1e-9));
  }

  @Test
  void reportsRoundingLimitAtRoundingLevel() {
    assertThat(solve(LOGISTIC, "tolerance=1e-16").report().reason())
        .isEqualTo(new TerminationReason.RoundingLimit());
  }

  @Test
  void reportsInconsistentInitialValues() {
    Report report = solve(CIRCULAR_MOTION, "let.radius=1.01").report();
    assertThat(report.status()).isEqualTo(Status.NOT_CONVERGED);
    assertThat(report.reason())
        .isEqualTo(new TerminationReason.InconsistentInitialValues("x^2 + y^2 = 1", 0));
  }

  @Test
  void conditionsAtTwoTimesSelectSpaceTimeMethod() {
    String text =
        "{domain: {t: [0, 1]}, unknowns: u, equations: u_tt = -u, conditions: [u = 0 on t = 0, u ="
            + " sin(1) on t = 1], exact: {u: sin(t)}}";
    assertThat(assertMeetsTolerance(text).effort().method()).isEqualTo(Report.Method.SPACE_TIME);
    assertThatThrownBy(() -> solve(text, "fit.tableau=gauss"))
        .hasMessageContaining("conditions at several times");
  }

  @Test
  void timeSteppedModelRoundTripsThroughFile(@TempDir Path tempDirectory) throws IOException {
    Model model = solve(WAVE);
    model.save(tempDirectory.resolve("model.ulm"));
    Model loaded = SolverAssertions.ULMUS.load(tempDirectory.resolve("model.ulm"));
    double[][] points = {{0.1, 0}, {0.5, 3.21}, {0.7, 10}};
    assertThat(loaded.predict(points)).isEqualTo(model.predict(points));
    assertThat(loaded.report()).isEqualTo(model.report());
  }
}
