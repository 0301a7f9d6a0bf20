package org.ulmus.adaptivity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.SolverAssertions;
import org.ulmus.Ulmus;
import org.ulmus.files.ProblemFile;
import org.ulmus.fit.Progress;
import org.ulmus.model.Model;
import org.ulmus.model.Report;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;

/** Steady problems whose residual understates their error. */
class ErrorEstimateTest {
  private static final String WIRE =
      """
      domain: {x: [-1, 1], y: [-1, 1]}
      let:
        a: 0.01
        q: (x - 0.3)^2 + (y - 0.2)^2
        g: 20 + 100*x + 2/pi*if(q < a^2, (1 - q/a^2)/2 - log(a), -log(q)/2)
      shapes: {wire: "ball([0.3, 0.2], a)"}
      unknowns: T
      equations: -50*lap(T) = if(inside(wire), 200/(pi*a^2), 0)
      conditions: T = 20 + 100*x - log(q)/pi on boundary
      exact: {T: g}
      tolerance: 1e-3
      """;

  @Test
  void aTimeStepThatLosesTheFluxOfASourceIsRejected() {
    String text =
        """
        domain: {x: [-1, 1], y: [-1, 1], t: [0, 1]}
        let: {a: 1e-4, q: (x - 0.3)^2 + (y - 0.2)^2}
        shapes: {wire: "ball([0.3, 0.2], a)"}
        unknowns: T
        equations: T_t - 50*lap(T) = if(inside(wire), 200*t/(pi*a^2), 0)
        conditions: [T = 20 + 10*x - t*log(q)/pi on boundary, T = 20 + 10*x on t = 0]
        tolerance: 1e-2
        fit: {max_hidden_dim: 300, stages: 2}
        """;
    // The residuals of the first run are within its tolerance at all times, with the wire's heat
    // lost. The heat grows with t, so that run must stop after its first step.
    List<Progress> runs = new ArrayList<>();
    ProblemFile file = ProblemFile.parse(text);
    try (Ulmus ulmus = Ulmus.builder().listener(runs::add).open()) {
      assertThat(ulmus.solve(file.problem(), file.settings()).report().status())
          .isEqualTo(Status.NOT_CONVERGED);
    }
    assertThat(runs.getFirst().steps()).isLessThan(2);
  }

  @Test
  void aResonanceThatNoSourceExcitesIsNotUnique() {
    String text =
        """
        domain: {x: [0, 1]}
        unknowns: u
        equations: u_xx + (200*pi)^2*u = (200*pi)^2*x
        conditions: u = x on boundary
        """;
    assertThat(SolverAssertions.solve(text).report().reason())
        .isInstanceOf(TerminationReason.NullSpace.class);
  }

  @Test
  void anOffsetChangesNeitherTheErrorNorTheWork() {
    String text =
        """
        domain: {x: [0, 1], y: [0, 1]}
        unknowns: T
        let: {c: 0, g: c + sin(3*x)*exp(y)}
        equations: lap(T) - 4*(T - c) = lap(g) - 4*(g - c)
        conditions: dn(T) + 3*T = dn(g) + 3*g on boundary
        exact: {T: g}
        tolerance: 1e-5
        """;
    Report small = SolverAssertions.assertMeetsTolerance(text, "let.c=20");
    Report large = SolverAssertions.assertMeetsTolerance(text, "let.c=1e6");
    assertThat(large.sizes().features()).isCloseTo(small.sizes().features(), withinPercentage(10));
    assertThat(large.accuracy().residual().orElseThrow())
        .isCloseTo(small.accuracy().residual().orElseThrow(), withinPercentage(50));
  }

  @Test
  void theFluxOfASmallSourceIsNotLost() {
    SolverAssertions.assertMeetsTolerance(WIRE);
  }

  @Test
  void theEstimateOfAMissCoversTheLostFlux() {
    Report report = SolverAssertions.solve(WIRE, "let.a=1e-4", "fit.max_hidden_dim=1500").report();
    assertThat(report.reason()).isInstanceOf(TerminationReason.FeatureLimit.class);
    assertThat(report.accuracy().errorEstimate().orElseThrow())
        .isGreaterThan(report.accuracy().error().orElseThrow() / 2);
  }

  /** The mode's amplitude is 1/sin(k) times a boundary mismatch that is far below the tolerance. */
  @ParameterizedTest
  @CsvSource({
    "125.664, 1e-4, 1e-3",
    "31.4159, 1e-6, 1e-2",
    "314.16, 1e-5, 1e-3",
    "147.65484672, 1e-11, 1e-7"
  })
  void aWeaklyForcedResonanceIsResolved(double wavenumber, double forcing, double tolerance) {
    SolverAssertions.assertMeetsTolerance(
        """
        domain: {x: [0, 1]}
        unknowns: u
        let: {k: 1, e: 1, p: 1 + x^2 + e*x}
        equations: u_xx + k^2*u = k^2*p + 2
        conditions: u = 1 + x^2 on boundary
        exact: {u: p - e*sin(k*x)/sin(k)}
        """,
        "let.k=" + wavenumber,
        "let.e=" + forcing,
        "tolerance=" + tolerance);
  }

  @Test
  void aResonanceInTwoDimensionsIsResolved() {
    SolverAssertions.assertMeetsTolerance(
        """
        domain: {x: [0, 1], y: [0, 1]}
        unknowns: u
        let: {k2: 41*pi^2*(1 + 1e-5), g: 1 + x*y + 0.01*sin(5*pi*x)*sin(4*pi*y)}
        equations: lap(u) + k2*u = lap(g) + k2*g
        conditions: u = 1 + x*y on boundary
        exact: {u: g}
        tolerance: 1e-3
        """);
  }

  @ParameterizedTest
  @CsvSource({"k*u_xx = 0, 1", "'diff(k*u_x, x) = 0', 0", "u_xx = k, 0"})
  void warnsOfAJumpingCoefficientOutsideTheFlux(String equation, int warningCount) {
    Report report =
        SolverAssertions.solve(
                "{domain: {x: [0, 1]}, unknowns: u, let: {k: 'if(x < 0.5, 1, 9)'}, equations: '"
                    + equation
                    + "', conditions: u = x on boundary}")
            .report();
    assertThat(report.notes()).filteredOn(note -> note.contains("flux form")).hasSize(warningCount);
  }

  @Test
  void anExpiredDeadlineStillGivesAModel() {
    Model model = SolverAssertions.solve(WIRE, "fit.max_seconds=1e-9");
    assertThat(model.report().reason()).isEqualTo(new TerminationReason.Timeout(1e-9));
    assertThat(model.predictAt(0.5, 0.5)).containsExactly(0);
  }
}
