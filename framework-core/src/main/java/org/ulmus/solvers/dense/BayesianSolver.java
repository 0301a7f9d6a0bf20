package org.ulmus.solvers.dense;

import java.util.Set;
import org.ulmus.compute.Device;
import org.ulmus.input.Options;
import org.ulmus.spi.LeastSquares;
import org.ulmus.spi.Rows;
import org.ulmus.spi.Solver;

/**
 * The Gaussian posterior of the weights under the prior N(0, I/α), for α = {@code prior_precision}.
 * Its precision is αI + AᵀA, where the weight of a row is the precision of its noise. With {@code
 * auto}, the noise and α are chosen by {@link CrossValidation}.
 */
public final class BayesianSolver implements Solver {
  @Override
  public String name() {
    return "bayesian";
  }

  @Override
  public Set<String> optionKeys() {
    return Set.of("prior_precision");
  }

  @Override
  public LeastSquares solve(Device device, Rows rows, Options options) {
    return CrossValidation.isAuto(options, "prior_precision")
        ? CrossValidation.solve(device, rows, true)
        : NormalEquations.solve(
            device, rows, options.positive("prior_precision", 1e-4), LeastSquares::withPosterior);
  }
}
