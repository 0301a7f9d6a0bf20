package org.ulmus.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.SolverAssertions;
import org.ulmus.expr.Parser;
import org.ulmus.expr.Scope;
import org.ulmus.files.ProblemFile;

/** Integrals of derived fields of saved and reloaded models, against closed forms. */
class DerivedFieldTest {
  private static final Map<String, Model> MODELS = new HashMap<>();

  @BeforeAll
  static void solveAndReloadModels(@TempDir Path tempDirectory) throws IOException {
    Map<String, Model> solved =
        Map.of(
            "inclusion",
                SolverAssertions.ULMUS.solve(
                    ProblemFile.read(Path.of("../examples/inclusion.yaml")).problem()),
            "hole",
                SolverAssertions.solve(
                    "{domain: {x: [0, 1], y: [0, 1]}, shapes: {hole: \"ball([0.37, 0.61],"
                        + " 0.003)\"}, region: domain - hole, unknowns: u, equations: lap(u) = 4,"
                        + " conditions: u = x^2 + y^2 on boundary, tolerance: 1e-8}"),
            "heat",
                SolverAssertions.solve(
                    "{domain: {x: [0, pi], t: [0, 1]}, unknowns: u, equations: u_t = u_xx,"
                        + " conditions: [u = 0 on boundary, u = sin(x) on t = 0], tolerance:"
                        + " 1e-8}"),
            "inverse",
                SolverAssertions.solve(
                    "{domain: {x: [0, 1]}, unknowns: u, parameters: {k: 1}, equations: u_x = k,"
                        + " conditions: u = 3*x on boundary}"),
            "ball",
                SolverAssertions.solve(
                    "{domain: {x: [-1, 1], y: [-1, 1], z: [-1, 1]}, region: \"ball([0, 0, 0], 1)\","
                        + " unknowns: u, equations: lap(u) = 6, conditions: u = 1 on boundary,"
                        + " tolerance: 1e-5}"));
    for (Map.Entry<String, Model> model : solved.entrySet()) {
      model.getValue().save(tempDirectory.resolve("model.ulm"));
      MODELS.put(model.getKey(), SolverAssertions.ULMUS.load(tempDirectory.resolve("model.ulm")));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          inclusion | k                                                   | 3*pi/4 + 3*pi/4 | 1e-9
          inclusion | if(inside(core), k*u_x, 0)                          | 3*pi/8          | 1e-5
          inclusion | dn(u) on boundary where x > 0                       | 9/4             | 1e-5
          hole      | 1                                                   | 1 - pi*0.003^2  | 1e-10
          inclusion | if(inside(ball([0.7, 0.1], 0.002)), 1, 0) on domain | pi*0.002^2      | 1e-12
          inverse   | u*exp(-((x - 0.3)/1e-4)^2)                          | 0.9e-4*sqrt(pi) | 1e-11
          hole      | dn(u) on hole                                       | -4*pi*0.003^2   | 1e-7
          hole      | dn(u) on outer                                      | 4               | 1e-6
          heat      | u                                                   | 2 - 2*exp(-1)   | 1e-8
          heat      | u_t on t = 0.5                                      | -2*exp(-0.5)    | 1e-6
          heat      | u_x on x = 0, t = 1                                 | exp(-1)         | 1e-7
          inverse   | k*u                                                 | 4.5             | 1e-8
          ball      | dn(u) on boundary                                   | 8*pi            | 1e-3
          ball      | x^2 on boundary                                     | 4*pi/3          | 1e-8
          ball      | 1 on z = 0                                          | pi              | 1e-9
          """)
  void integralMatchesClosedForm(String model, String text, String exact, double tolerance) {
    Integral integral = MODELS.get(model).integrate(text);
    assertThat(integral.value())
        .isCloseTo(Parser.parseNumber(exact, Scope.EMPTY), within(tolerance))
        .isCloseTo(
            Parser.parseNumber(exact, Scope.EMPTY), within(integral.errorEstimate().orElseThrow()));
  }
}
