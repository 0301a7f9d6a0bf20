package org.ulmus.solvers.dense;

import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.input.Options;
import org.ulmus.numerics.MatrixScaling;
import org.ulmus.spi.LeastSquares;
import org.ulmus.spi.Rows;
import org.ulmus.spi.Solver;

/**
 * Minimizes |Aβ - y|² + λ|Lβ|², for λ = {@code ridge_lambda}, by stacking √λ L under A. If no
 * penalty is given, L is the identity.
 */
public final class TikhonovSolver implements Solver {
  @Override
  public String name() {
    return "tikhonov";
  }

  @Override
  public Set<String> optionKeys() {
    return Set.of("ridge_lambda", "penalty");
  }

  @Override
  public LeastSquares solve(Device device, Rows rows, Options options) {
    double sqrtLambda = Math.sqrt(RidgeSolver.getLambda(options));
    Optional<Rows> stacked =
        rows.penalty().map(penalty -> new StackedRows(rows, penalty, sqrtLambda));
    try (StreamingQr qr = StreamingQr.factorStabilized(device, stacked.orElse(rows))) {
      if (stacked.isEmpty()) {
        qr.addDamping(sqrtLambda);
      }
      return new LeastSquares(qr.solve());
    }
  }

  /** Both matrices as one system, so that the stabilizing damping accounts for the penalty rows. */
  private record StackedRows(Rows upper, Rows lower, double lowerFactor) implements Rows {
    @Override
    public int features() {
      return upper.features();
    }

    @Override
    public int targets() {
      return upper.targets();
    }

    @Override
    public long count() {
      return upper.count() + lower.count();
    }

    @Override
    public void forEachTile(Device device, Consumer<Matrix> consumer) {
      upper.forEachTile(device, consumer);
      lower.forEachTile(
          device,
          tile -> {
            MatrixScaling.multiply(device, tile, lowerFactor);
            consumer.accept(tile);
          });
    }
  }
}
