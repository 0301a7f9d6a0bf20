package org.ulmus.timestepping;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.ulmus.SolverAssertions;
import org.ulmus.model.Model;
import org.ulmus.model.Report;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;

/** Small modes that long implicit steps would damp in every run. */
class GrowthTest {
  private static final String PARAMETRIC_RESONANCE =
      """
      domain: {t: [0, 1]}
      unknowns: u
      let: {a: 1e-7, e: 0.25, w: 100}
      equations: u_tt = -w^2*(1 + 2*e*sin(2*w*t) - e^2*cos(w*t)^4)*(u - 293 - t)
      conditions: [u = 293 + a on t = 0, u_t = 1 + a*e*w on t = 0]
      exact: {u: 293 + t + a*exp(e*(w*t/2 + sin(2*w*t)/4))*cos(w*t)}
      tolerance: 1e-3
      """;

  static List<String> smallModes() {
    return List.of(
        PARAMETRIC_RESONANCE,
        """
        # An oscillation that grows by only 6 e-foldings
        domain: {t: [0, 1]}
        unknowns: [a, b]
        let: {p: a - sin(t), q: b - cos(t)}
        equations: [a_t = 6*p - 900*q + cos(t), b_t = 6*q + 900*p - sin(t)]
        conditions: [a = 1e-5 on t = 0, b = 1 on t = 0]
        exact: {a: sin(t) + 1e-5*exp(6*t)*cos(900*t)}
        tolerance: 1e-3
        """,
        """
        # A string with negative damping
        domain: {x: [0, 1], t: [0, 1]}
        unknowns: u
        equations: u_tt = 1e4*u_xx + 20*(u_t - 1)
        conditions: [u = t on boundary, u = 1e-6*sin(pi*x) on t = 0, u_t = 1 + 1e-5*sin(pi*x) on t = 0]
        exact: {u: t + 1e-6*sin(pi*x)*exp(10*t)*cos(sqrt(1e4*pi^2 - 100)*t)}
        tolerance: 1e-3
        """,
        """
        # A growing wave that is advected quickly
        domain: {x: [0, 2*pi], t: [0, 1]}
        periodic: x
        unknowns: u
        equations: u_t + 300*u_x = 10*(u - t) + 1
        conditions: u = 1e-6*sin(x) on t = 0
        exact: {u: t + 1e-6*exp(10*t)*sin(x - 300*t)}
        tolerance: 1e-3
        """,
        """
        # An advected wave that decays in part of the domain, and grows on average
        domain: {x: [0, 2*pi], t: [0, 1]}
        periodic: x
        unknowns: u
        equations: u_t + 300*u_x = (10 + 15*cos(x))*(u - t) + 1
        conditions: u = 1e-6*sin(x)*exp(sin(x)/20) on t = 0
        exact: {u: t + 1e-6*exp(10*t + sin(x)/20)*sin(x - 300*t)}
        tolerance: 1e-3
        """,
        """
        # A tapered string with negative damping, whose equation has a first derivative
        domain: {x: [0, 1], t: [0, 1]}
        unknowns: u
        let:
          c: sqrt(1e4*(pi^2 + 1) - 100)
        equations: u_tt = 1e4*(u_xx + 2*u_x) + 20*(u_t - 1)
        conditions:
          - u = t on boundary
          - u = 1e-6*exp(-x)*sin(pi*x) on t = 0
          - u_t = 1 + 1e-5*exp(-x)*sin(pi*x) on t = 0
        exact: {u: t + 1e-6*sin(pi*x)*exp(10*t - x)*cos(c*t)}
        tolerance: 1e-3
        """,
        """
        # A string whose end amplifies each reflection by exp(0.2)
        domain: {x: [0, 1], t: [0, 1]}
        unknowns: u
        let:
          f: exp(10*t + x/10)*cos(pi*(100*t + x)) - exp(10*t - x/10)*cos(pi*(100*t - x))
        equations: u_tt = 1e4*u_xx
        conditions:
          - u = t on x = 0
          - 100*tanh(0.1)*u_x = u_t - 1 on x = 1
          - u = 1e-6*f on t = 0
          - u_t = 1 + 1e-6*diff(f, t) on t = 0
        exact: {u: t + 1e-6*f}
        tolerance: 1e-3
        """,
        """
        # A forced beam, whose undamped fifth mode is near the tolerance
        domain: {x: [0, 1], t: [0, 10]}
        unknowns: u
        let:
          a: sin(pi*x)*(sin(5*t) - 5/pi^2*sin(pi^2*t))/(pi^4 - 25)
          b: sin(3*pi*x)*(sin(5*t) - 5/(3*pi)^2*sin((3*pi)^2*t))/((3*pi)^4 - 25)
          c: sin(5*pi*x)*(sin(5*t) - 5/(5*pi)^2*sin((5*pi)^2*t))/((5*pi)^4 - 25)
        equations: u_tt + u_xxxx = (sin(pi*x) + sin(3*pi*x) + sin(5*pi*x))*sin(5*t)
        conditions: [u = 0 on boundary, u_xx = 0 on boundary, u = 0 on t = 0, u_t = 0 on t = 0]
        exact: {u: a + b + c}
        tolerance: 1e-4
        """);
  }

  @ParameterizedTest
  @MethodSource("smallModes")
  void smallModeIsResolved(String text) {
    SolverAssertions.assertMeetsTolerance(text);
  }

  static List<String> unstableProblems() {
    return List.of(
        "{domain: {t: [0, 5]}, unknowns: u, equations: u_t = 200*cos(t)*u*(1 - u), conditions: u ="
            + " 0.5 on t = 0, tolerance: 1e-3}",
        "{domain: {t: [0, 1]}, unknowns: u, equations: u_t = 28*(u - sin(t)) + cos(t), conditions:"
            + " u = 0 on t = 0}",
        PARAMETRIC_RESONANCE.replace("a: 1e-7, e: 0.25, w: 100", "a: 0, e: 0.25, w: 400"),
        """
        # Growth through first derivatives
        domain: {x: [0, 2*pi], t: [0, 10]}
        periodic: x
        unknowns: [u, v]
        equations: [u_t = v_x + 1, v_t = 1 - u_x]
        conditions: [u = 1e-9*sin(3*x) on t = 0, v = 0 on t = 0]
        tolerance: 1e-3
        """);
  }

  @ParameterizedTest
  @MethodSource("unstableProblems")
  void reportsAmplifiedRoundingErrors(String text) {
    assertThat(SolverAssertions.solve(text).report().reason())
        .isInstanceOf(TerminationReason.UnstableGrowth.class);
  }

  @Test
  void temporaryAmplificationIsNotUnstableGrowth() {
    Model model =
        SolverAssertions.solve(
            "{domain: {t: [0, 2500]}, unknowns: u, equations: u_tt = 1000*(1 - u^2)*u_t - u,"
                + " conditions: [u = 2 on t = 0, u_t = 0 on t = 0], tolerance: 1e-3}");
    assertThat(model.report().status()).isEqualTo(Status.CONVERGED);
  }

  @Test
  void dampedStiffProblemKeepsLongSteps() {
    Report report =
        SolverAssertions.assertMeetsTolerance(
            "{domain: {t: [0, 10]}, unknowns: u, equations: u_t = -1e8*(2 + sin(1e4*t))*(u -"
                + " sin(t)) + cos(t), conditions: u = 0 on t = 0, exact: {u: sin(t)}}");
    assertThat(report.effort().marching().orElseThrow().steps()).isLessThan(20);
  }

  @Test
  void interpolationErrorIsRelativeToVariation() {
    // Linear interpolation from the times 1 and 2 to 0.5 and 1.5, of 100 + t².
    double[][] weights = {{1.5, -0.5}, {0.5, 0.5}};
    double[] values = {101, 104};
    double[] checkValues = {100.25, 102.25};
    assertThat(
            CoefficientResolution.computeInterpolationErrorRatio(
                values, checkValues, weights, 0.5, 0))
        .isEqualTo(0.5);
    assertThat(
            CoefficientResolution.computeInterpolationErrorRatio(
                values, checkValues, weights, 0.5, 3))
        .isEqualTo(0.25);
  }

  @Test
  void legendreRecurrenceMatchesClosedForm() {
    assertThat(OscillationErrorEstimator.evaluateLegendre(3, 0.5)).isEqualTo(-0.4375);
  }
}
