package org.ulmus.timestepping;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.files.ProblemFile;
import org.ulmus.problem.Problem;

class IndexReductionTest {
  private static Problem parseProblem(String unknowns, String equations) {
    return ProblemFile.parse(
            "{domain: {t: [0, 1]}, unknowns: [%s], equations: [%s]}".formatted(unknowns, equations))
        .problem();
  }

  /** Evaluates at x = 2, y = 3, a = 5, b = 7, a_t = 11 and b_t = 13. */
  private static double evaluate(Expr residual) {
    Expr time = Expr.coordinate("t");
    Expr a = Expr.unknown("a");
    Expr b = Expr.unknown("b");
    List<Expr> fields =
        List.of(Expr.unknown("x"), Expr.unknown("y"), a, b, a.diff(time), b.diff(time));
    return new Evaluator(residual, fields).evaluate(2, 3, 5, 7, 11, 13);
  }

  /** The derivatives of x² + y² - 1 are 2(xa + yb) and 2(a² + b² + x a_t + y b_t). */
  @Test
  void differentiatesIndexThreeConstraintTwice() {
    Problem problem =
        parseProblem("x, y, a, b, L", "x_t = a, y_t = b, a_t = -L*x, b_t = -L*y, x^2 + y^2 = 1");
    IndexReduction reduction = new IndexReduction(problem, new int[] {1, 1, 1, 1, 0});

    assertThat(reduction.hiddenConstraints)
        .extracting(IndexReduction.HiddenConstraint::derivativeOrder)
        .containsExactly(0, 1);
    assertThat(reduction.hiddenConstraints)
        .extracting(constraint -> evaluate(constraint.residual()))
        .containsExactly(4.0 + 9 - 1, 2.0 * (2 * 5 + 3 * 7));
    assertThat(evaluate(reduction.equations.getLast().residual()))
        .isEqualTo(2.0 * (25 + 49 + 2 * 11 + 3 * 13));
  }

  @Test
  void leavesIndexOneSystemUnchanged() {
    Problem problem = parseProblem("x, L", "x_t = L, x + L = 1");
    IndexReduction reduction = new IndexReduction(problem, new int[] {1, 0});

    assertThat(reduction.hiddenConstraints).isEmpty();
    assertThat(reduction.equations).isEqualTo(problem.equations());
  }
}
