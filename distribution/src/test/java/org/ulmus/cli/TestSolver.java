package org.ulmus.cli;

import org.ulmus.Ulmus;
import org.ulmus.files.ProblemFile;
import org.ulmus.model.Model;

/** Creates the models for the command-line tests. */
final class TestSolver {
  static final Ulmus ULMUS = Ulmus.open();

  private TestSolver() {}

  static Model solve(String text, String... overrides) {
    ProblemFile file = ProblemFile.parse(text, overrides);
    return ULMUS.solve(file.problem(), file.settings());
  }
}
