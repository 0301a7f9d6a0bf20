package org.ulmus;

import static org.assertj.core.api.Assertions.assertThat;

import org.ulmus.files.ProblemFile;
import org.ulmus.model.Model;
import org.ulmus.model.Report;
import org.ulmus.model.Status;

/** Solves problem files given as text, with the SIMD, tableau and activation plugins. */
public final class SolverAssertions {
  public static final Ulmus ULMUS = Ulmus.open();

  private SolverAssertions() {}

  public static Model solve(String text, String... overrides) {
    ProblemFile file = ProblemFile.parse(text, overrides);
    return ULMUS.solve(file.problem(), file.settings());
  }

  /** Checks a solve against the problem's exact solution, and returns its report. */
  public static Report assertMeetsTolerance(String text, String... overrides) {
    Report report = solve(text, overrides).report();
    assertThat(report.status()).as(report.message()).isEqualTo(Status.CONVERGED);
    assertThat(report.accuracy().error().orElseThrow())
        .isLessThan(ProblemFile.parse(text, overrides).problem().tolerance())
        .isLessThan(10 * report.accuracy().errorEstimate().orElseThrow());
    return report;
  }
}
