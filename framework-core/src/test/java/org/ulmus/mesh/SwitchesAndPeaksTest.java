package org.ulmus.mesh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.ulmus.SolverAssertions.assertMeetsTolerance;
import static org.ulmus.SolverAssertions.solve;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.model.Model;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;

/** Sources and data that sampling misses, in space and in time, against closed forms. */
class SwitchesAndPeaksTest {
  static List<String> closedForms() {
    return List.of(
"""
# A daily square wave, in seconds and kelvin
domain: {t: [0, 30*86400]}
unknowns: T
let: {w: 2*pi/86400, g: 293 + acos(cos(w*t)) + sin(w*t)}
equations: T_t = if(sin(w*t) > 0, w, -w) + w*cos(w*t) - (T - g)/7200
conditions: T = 293 on t = 0
exact: {T: g}
tolerance: 1e-4
""",
"""
# A pulse of 1e-9 of the span, from rest
domain: {t: [0, 1]}
unknowns: q
equations: q_t = 1e9*exp(-((t - 0.37)*1e9)^2)
conditions: q = 0 on t = 0
exact: {q: sqrt(pi)/2*(1 + erf((t - 0.37)*1e9))}
tolerance: 1e-5
""",
"""
# A rectified sine as a steady source
domain: {x: [0, 70]}
unknowns: u
equations: u_xx = pi^2*(abs(sin(pi*x)) - 2/pi)
conditions: u = -pi/4 on boundary
exact: {u: -abs(sin(pi*x)) - atan(tan(pi*(x - 0.5)))^2/pi}
""",
"""
# Mirrored steady sources of width 1e-7
domain: {x: [-1, 1]}
unknowns: u
let: {s: (abs(x) - 0.37)*1e7, g: (abs(x) - 0.37)*(1 + erf(s)) + 1e-7*exp(-s^2)/sqrt(pi)}
equations: u_xx = 2e7*exp(-s^2)/sqrt(pi)
conditions: u = 1.26 on boundary
exact: {u: g}
tolerance: 1e-5
""",
"""
# A square wave as the source of a heat equation
domain: {x: [0, 1], t: [0, 20]}
unknowns: u
let: {c: acos(cos(2*pi*t))}
equations: u_t = 0.1*u_xx + sin(pi*x)*(if(sin(2*pi*t) > 0, 2*pi, -2*pi) + 0.1*pi^2*c)
conditions: [u = 0 on boundary, u = 0 on t = 0]
exact: {u: c*sin(pi*x)}
tolerance: 1e-4
""");
  }

  @ParameterizedTest
  @MethodSource("closedForms")
  void meetsTolerance(String problem) {
    assertMeetsTolerance(problem);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sin(x + y)/k", "exp(-k*(1 + x)/20)"})
  void aJumpInAnArgumentIsNotAPeak(String source) {
    String text =
        """
        domain: {x: [0, 1], y: [0, 1]}
        unknowns: u
        let: {k: "if((x - 0.5)^2 + (y - 0.5)^2 < 0.1, 900, 1)"}
        conditions: u = 0 on boundary
        tolerance: 1e-2
        equations: lap(u) = SOURCE
        """;
    Model model = solve(text.replace("SOURCE", source), "fit.max_hidden_dim=3000");
    assertThat(model.report().status()).isEqualTo(Status.CONVERGED);
  }

  @Test
  void countsEveryDailyDose() {
    Model model =
        solve(
"""
domain: {t: [0, 365]}
unknowns: q
equations: q_t = if(cos(2*pi*(t - 0.3)) > cos(pi/96), 96, 0)
conditions: q = 1 on t = 0
tolerance: 1e-3
""");
    assertThat(model.report().status()).isEqualTo(Status.CONVERGED);
    assertThat(model.predictAt(365)[0]).isCloseTo(366, within(1e-8));
  }

  @Test
  void keepsTheMassOfMirroredInitialPeaks() {
    Model model =
        solve(
"""
domain: {x: [0, 1], t: [0, 1e-3]}
unknowns: u
equations: u_t = 1e-6*u_xx
conditions: [u = 1 on boundary, u = 1 + exp(-((abs(x - 0.5) - 0.2)/1e-5)^2) on t = 0]
tolerance: 1e-3
""");
    assertThat(model.report().status()).isEqualTo(Status.CONVERGED);
    assertThat(model.predictAt(0.3, 1e-3)[0]).isCloseTo(1 + Math.sqrt(1.0 / 41), within(1e-4));
    assertThat(model.predictAt(0.7, 1e-3)[0]).isCloseTo(1 + Math.sqrt(1.0 / 41), within(1e-4));
  }

  @ParameterizedTest
  @ValueSource(strings = {"seed=0", "fit.hidden_dim=20"})
  void reportsAnExhaustedSearch(String setting) {
    assertThat(
            solve(
"""
domain: {t: [0, 1]}
unknowns: q
equations: q_t = 1 + if(sin(1e7*t) > 0.99999999, 1, 0)
conditions: q = 0 on t = 0
""",
                    setting)
                .report()
                .reason())
        .isInstanceOf(TerminationReason.SearchLimit.class);
  }
}
