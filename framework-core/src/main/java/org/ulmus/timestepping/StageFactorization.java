package org.ulmus.timestepping;

import java.util.stream.DoubleStream;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.solvers.sparse.MultifrontalQr;

/**
 * The QR factorization of a stage system. It retains Q, so later steps of the same size can reuse
 * it.
 */
final class StageFactorization implements AutoCloseable {
  final StageSystem stageSystem;
  final SpatialDiscretization discretization;
  final double[] scales;
  private final MultifrontalQr qr;

  StageFactorization(StageSystem stageSystem) {
    try (var _ = Profiler.enter(Phase.FACTORIZATION)) {
      this.stageSystem = stageSystem;
      discretization = stageSystem.discretization;
      scales = stageSystem.scales;
      Profiler.addOperations(discretization.eliminationTree.estimateOperationCount());
      qr =
          MultifrontalQr.factorRetainingQ(
              discretization.kernels.getDevice(),
              discretization.eliminationTree,
              stageSystem.linearization);
    }
  }

  boolean isReusableFor(SpatialDiscretization other, Step step) {
    return discretization.equals(other) && Math.abs(stageSystem.step.size / step.size - 1) <= 1e-14;
  }

  /** Returns the Newton correction to subtract from {@code step}, given its residuals. */
  Step computeCorrection(Step step, double[][][] residuals) {
    try (var _ = Profiler.enter(Phase.FACTORIZATION)) {
      return step.fromSolutionVectors(
          qr.solve(
              stageSystem.linearization.createRightHandSide(
                  residuals, patch -> step.toSolutionVector(patch, scales))),
          scales);
    }
  }

  /** Returns the error that corresponds to {@code residuals}. */
  Step computeError(double[][][] residuals) {
    return stageSystem.step.fromSolutionVectors(
        qr.solve(stageSystem.linearization.createRightHandSide(residuals, _ -> new double[0])),
        scales);
  }

  /** Returns the error caused by random residuals of unit magnitude. */
  Step computeRandomResponse(long seed) {
    double[] ones =
        DoubleStream.generate(() -> 1).limit(discretization.mesh.getPatchCount()).toArray();
    return stageSystem.step.fromSolutionVectors(qr.solveRandomPerturbations(ones, 1, seed), scales);
  }

  @Override
  public void close() {
    qr.close();
  }
}
