package org.ulmus.adaptivity;

import static org.assertj.core.api.Assertions.assertThat;

import benchmarks.HostileProblem;
import benchmarks.HostileProblems;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.SolverAssertions;
import org.ulmus.model.Model;
import org.ulmus.model.Status;

class HostileProblemsTest {
  /** The seeds are of inexpensive problems, from every family. */
  @ParameterizedTest
  @ValueSource(longs = {0, 1, 3, 4, 5, 6, 7, 8, 9, 20123, 20322, 20343})
  void errorIsWithinTolerance(long seed) {
    HostileProblem problem = HostileProblems.createProblem(seed);
    Model model = SolverAssertions.solve(problem.getText());
    assertThat(model.report().status()).isEqualTo(Status.CONVERGED);
    assertThat(problem.computeError(model)).isLessThan(problem.getTolerance());
  }
}
