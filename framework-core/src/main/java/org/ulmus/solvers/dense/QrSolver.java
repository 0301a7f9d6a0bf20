package org.ulmus.solvers.dense;

import org.ulmus.compute.Device;
import org.ulmus.input.Options;
import org.ulmus.spi.LeastSquares;
import org.ulmus.spi.Rows;
import org.ulmus.spi.Solver;

/** Streamed Householder QR: the accurate choice, and the default for equations. */
public final class QrSolver implements Solver {
  @Override
  public String name() {
    return "qr";
  }

  @Override
  public LeastSquares solve(Device device, Rows rows, Options options) {
    if (UnderdeterminedSolver.isApplicable(rows)) {
      return UnderdeterminedSolver.solve(device, rows, 0);
    }
    try (StreamingQr qr = StreamingQr.factorStabilized(device, rows)) {
      return new LeastSquares(qr.solve());
    }
  }
}
