package org.ulmus.assembly;

import java.util.List;
import org.ulmus.expr.Expr;
import org.ulmus.forms.Derivative;
import org.ulmus.forms.InitialGuess;
import org.ulmus.space.KernelCache;
import org.ulmus.space.PiecewiseExpansion;
import org.ulmus.space.PointBatch;

/** Evaluates the unknowns of an initial guess or of a previous solution. */
public interface FieldEvaluator {
  /** Returns each field's values at points of one subdomain. */
  double[][] evaluate(KernelCache kernels, List<Expr> fields, PointBatch points, int subdomain);

  static FieldEvaluator of(PiecewiseExpansion solution, List<String> unknowns) {
    return (kernels, fields, points, subdomain) ->
        solution.evaluate(kernels, Derivative.of(fields, unknowns), points, _ -> subdomain);
  }

  static FieldEvaluator of(InitialGuess guess) {
    return (_, fields, points, _) -> guess.evaluate(fields, points.getPoints());
  }
}
