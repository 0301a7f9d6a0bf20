package org.ulmus.solvers.dense;

import java.util.Set;
import org.ulmus.compute.Device;
import org.ulmus.input.Options;
import org.ulmus.spi.LeastSquares;
import org.ulmus.spi.Rows;
import org.ulmus.spi.Solver;

/**
 * Solves (AᵀA + λI)β = Aᵀy, for λ = {@code ridge_lambda}. It needs half the operations of QR and
 * gives half the significant digits, which suffices for noisy data. With {@code auto}, λ is
 * selected by {@link CrossValidation}.
 */
public final class RidgeSolver implements Solver {
  @Override
  public String name() {
    return "ridge";
  }

  @Override
  public Set<String> optionKeys() {
    return Set.of("ridge_lambda");
  }

  static double getLambda(Options options) {
    return options.nonNegative("ridge_lambda", 1e-8);
  }

  @Override
  public LeastSquares solve(Device device, Rows rows, Options options) {
    if (CrossValidation.isAuto(options, "ridge_lambda")) {
      return CrossValidation.solve(device, rows, false);
    }
    return UnderdeterminedSolver.isApplicable(rows)
        ? UnderdeterminedSolver.solve(device, rows, Math.sqrt(getLambda(options)))
        : NormalEquations.solve(device, rows, getLambda(options), (result, _) -> result);
  }
}
