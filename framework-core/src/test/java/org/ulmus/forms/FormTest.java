package org.ulmus.forms;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.files.ProblemFile;
import org.ulmus.problem.Problem;

class FormTest {
  private static final Expr X = Expr.coordinate("x");
  private static final Expr U = Expr.unknown("u");
  private static final Expr U_X = U.diff(X);
  private static final Expr U_XX = U_X.diff(X);

  /** Evaluates at x = 2, u = 3, u_x = 5 and u_xx = 7. */
  private static double evaluate(Expr expr) {
    return new Evaluator(expr, List.of(X, U, U_X, U_XX)).evaluate(2, 3, 5, 7);
  }

  @Test
  void splitsLinearResidualIntoCoefficientsAndSource() {
    Form form = new Form(X.times(U_XX).plus(U.times(4)).minus(X.pow(3)));

    assertThat(form.linear).isTrue();
    assertThat(form.getOrder()).isEqualTo(2);
    assertThat(form.coefficients).containsOnlyKeys(U, U_XX);
    assertThat(evaluate(form.coefficients.get(U_XX))).isEqualTo(2);
    assertThat(evaluate(form.coefficients.get(U))).isEqualTo(4);
    assertThat(evaluate(form.source)).isEqualTo(8);
  }

  /** About v, the Newton step for u u_x = x is v_x u + v u_x = v v_x + x. */
  @Test
  void nonlinearResidualYieldsNewtonStep() {
    Form form = new Form(U.times(U_X).minus(X));

    assertThat(form.linear).isFalse();
    assertThat(evaluate(form.coefficients.get(U))).isEqualTo(5);
    assertThat(evaluate(form.coefficients.get(U_X))).isEqualTo(3);
    assertThat(evaluate(form.source)).isEqualTo(3 * 5 + 2);
  }

  @Test
  void onlyBranchesOnUnknownsAreNonlinear() {
    assertThat(new Form(U_X.minus(X.lessThan(Expr.ONE).select(X, Expr.ZERO))).linear).isTrue();
    assertThat(new Form(U_X.minus(U.lessThan(Expr.ONE).select(X, Expr.ZERO))).linear).isFalse();
  }

  /** About the guess x², u u_x - x linearizes to 2x u + x² u_x - 2x³ - x. */
  @Test
  void homotopyInterpolatesBetweenLinearizationAndResidual() {
    Problem problem =
        ProblemFile.parse(
                "{domain: {x: [1, 3]}, unknowns: u, equations: u*u_x = x, guess: {u: x^2}}")
            .problem();
    FormSystem system = new FormSystem(problem, ComputationalDomain.of(problem, true));
    Form form = system.equations.getFirst().form;
    Form linearized = form.linearizeAt(system.guess);
    double linearResidual = 4 * 3 + 4 * 5 - 16 - 2;
    double nonlinearResidual = 3 * 5 - 2;

    assertThat(linearized.linear).isTrue();
    assertThat(evaluate(linearized.residual)).isEqualTo(linearResidual);
    assertThat(evaluate(form.scaleNonlinearTerms(0.25, system.guess).residual))
        .isEqualTo(0.75 * linearResidual + 0.25 * nonlinearResidual);
  }
}
