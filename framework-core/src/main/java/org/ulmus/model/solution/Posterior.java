package org.ulmus.model.solution;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.ulmus.compute.Device;
import org.ulmus.compute.Extent;
import org.ulmus.compute.HostMatrix;
import org.ulmus.compute.Kernel;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.compute.Transpose;
import org.ulmus.expr.Expr;
import org.ulmus.numerics.MatrixScaling;
import org.ulmus.numerics.Vectors;
import org.ulmus.space.Expansion;
import org.ulmus.space.FeatureCalculus;
import org.ulmus.space.PointBatch;
import org.ulmus.space.PointProgram;
import org.ulmus.spi.LeastSquares;

/**
 * The Gaussian posterior of a fit's weights, as the upper triangular factor R of the precision RᵀR.
 * R covers the weights of all outputs in order, or of one output if they all share it.
 */
public final class Posterior {
  private final double[] factor;
  private final int order;
  private final List<Double> noiseLevels;

  /**
   * Takes ownership of {@code factor}: R in column-major order, with zeros below the diagonal.
   *
   * @param noiseLevels the estimated noise standard deviation of each output, in whose units R is
   *     given; empty if the noise was not estimated
   */
  public Posterior(double[] factor, List<Double> noiseLevels) {
    this.noiseLevels = List.copyOf(noiseLevels);
    this.factor = factor;
    order = (int) Math.round(Math.sqrt(factor.length));
    if (order * order != factor.length) {
      throw new IllegalArgumentException(
          "the precision factor is not square: length = " + factor.length);
    }
  }

  /** Returns the posterior of {@code result}, if its solver computed one. */
  public static Optional<Posterior> find(LeastSquares result) {
    return result.hasPosterior()
        ? Optional.of(
            new Posterior(
                result.precisionFactor(),
                result.tuning().map(LeastSquares.Tuning::noises).orElse(List.of())))
        : Optional.empty();
  }

  /**
   * Returns the precision matrix: the inverse of the weights' covariance, in units of any {@link
   * #noiseLevels}.
   */
  public double[][] precision() {
    return new LeastSquares(new double[order][0])
        .withPosterior(new HostMatrix(factor, 0, order, order, order))
        .precision();
  }

  /** Returns the standard deviation of each output's noise, if it was estimated from the data. */
  public List<Double> getNoiseLevels() {
    return noiseLevels;
  }

  public double[] getFactor() {
    return factor;
  }

  /** Returns |R⁻ᵀφ(x)| for each output and point. */
  public double[][] computeStandardDeviations(
      Device device, Expansion expansion, double[][] points) {
    int featureCount = expansion.space().getFeatureCount();
    Expr entry = Expr.variable("entry");
    Kernel squares =
        device.compile(
            Program.builder()
                .input(entry, Extent.ELEMENT)
                .sum(entry.times(entry), Extent.PER_ROW)
                .build());
    Expr feature = new FeatureCalculus(expansion.space()).differentiate(List.of());
    double[][] deviations = new double[expansion.weights().size()][points.length];
    PointProgram features =
        new PointProgram(
            device, expansion.space(), List.of(PointProgram.Result.perFeature(feature)));
    try (Matrix inverse = invertFactor(device)) {
      int tileRowCount = device.tileRows(order);
      for (int firstIndex = 0; firstIndex < points.length; firstIndex += tileRowCount) {
        int pointCount = Math.min(tileRowCount, points.length - firstIndex);
        try (Matrix tile = device.allocate(pointCount, featureCount);
            Matrix whitened = device.allocate(pointCount, order);
            Matrix variance = device.allocate(pointCount, 1)) {
          features.run(
              expansion,
              new PointBatch(expansion.space().domain(), points).getRange(firstIndex, pointCount),
              List.of(tile));
          for (int k = 0; k < deviations.length; k++) {
            if (k * featureCount < order) {
              device.gemm(
                  1,
                  tile,
                  Transpose.NO,
                  inverse.rowRange(k * featureCount, featureCount),
                  Transpose.NO,
                  0,
                  whitened);
              squares.run(List.of(whitened), List.of(variance));
            }
            System.arraycopy(
                Vectors.scale(
                    Arrays.stream(variance.download()).map(Math::sqrt).toArray(),
                    noiseLevels.isEmpty() ? 1 : noiseLevels.get(k)),
                0,
                deviations[k],
                firstIndex,
                pointCount);
          }
        }
      }
    }
    return deviations;
  }

  private Matrix invertFactor(Device device) {
    try (Matrix r = device.allocate(order, order)) {
      r.upload(factor);
      Matrix inverse = device.allocate(order, order);
      MatrixScaling.addToDiagonal(inverse, 1);
      device.trsm(r, Transpose.NO, inverse);
      return inverse;
    }
  }
}
