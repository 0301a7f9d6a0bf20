package org.ulmus.space;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.ulmus.forms.Derivative;
import org.ulmus.geometry.Box;
import org.ulmus.numerics.Chebyshev;

/** Functions of space and time that are polynomials in time on each slab. Immutable. */
public final class DenseOutput {
  /**
   * The functions between the times {@code from} and {@code to}, which may be in either order.
   *
   * @param series the Chebyshev coefficients as functions of space, ordered by function and then by
   *     degree
   */
  public record Slab(double from, double to, PiecewiseExpansion series) {}

  private final Box domain;
  private final int functionCount;
  private final int timeAxis;
  private final List<Slab> slabs;

  /** The earliest time of each slab, in ascending order. */
  private final double[] startTimes;

  /**
   * Creates the output from one or more contiguous {@code slabs}, which need not cover the domain's
   * time range.
   */
  public DenseOutput(Box domain, int functionCount, List<Slab> slabs) {
    this.domain = domain;
    this.functionCount = functionCount;
    this.slabs = slabs.stream().sorted(Comparator.comparingDouble(Slab::from)).toList();
    timeAxis = domain.names().indexOf(Box.TIME);
    startTimes = this.slabs.stream().mapToDouble(slab -> Math.min(slab.from, slab.to)).toArray();
  }

  /** Returns the space-time domain. */
  public Box getDomain() {
    return domain;
  }

  /** Returns the slabs, earliest first. */
  public List<Slab> getSlabs() {
    return slabs;
  }

  /** Returns whether a point is, up to rounding, in the region and in one of the slabs. */
  public boolean contains(double[] point) {
    Slab last = slabs.getLast();
    return new Box.Axis(Box.TIME, startTimes[0], Math.max(last.from, last.to))
            .contains(point[timeAxis])
        && last.series.findSubdomainIndex(domain.inSpace(point)) >= 0;
  }

  /**
   * Evaluates {@code derivatives} at {@code points}, one row per derivative. Values outside the
   * slabs are unspecified.
   */
  public double[][] evaluate(
      KernelCache kernelCache, List<Derivative> derivatives, double[][] points) {
    int termCount =
        slabs.getFirst().series.getPatches().getFirst().expansion().weights().size()
            / functionCount;
    List<Derivative> series = new ArrayList<>();
    for (Derivative derivative : derivatives) {

      IntStream.range(0, termCount)
          .forEach(n ->
              series.add(
                  new Derivative(
                      derivative.functionIndex() * termCount + n, derivative.getSpatialAxes())));
    }
    double[][] values = new double[derivatives.size()][points.length];
    PointPartitioner.forEachGroup(
        kernelCache.getDevice(),
        points,
        point -> {
          int searchIndex = Arrays.binarySearch(startTimes, point[timeAxis]);
          return searchIndex >= 0 ? searchIndex : Math.max(0, -searchIndex - 2);
        },
        (pointIndices, slabIndex) -> {
          Slab slab = slabs.get(slabIndex);
          double[][] spatialPoints = new double[pointIndices.length][];
          Arrays.setAll(spatialPoints, i -> domain.inSpace(points[pointIndices[i]]));
          double[][] coefficients = slab.series.evaluate(kernelCache, series, spatialPoints);
          double timeScale = 2 / (slab.to - slab.from);
          for (int w = 0; w < values.length; w++) {
            int order = derivatives.get(w).getTimeOrder();
            double factor = Math.pow(timeScale, order);
            for (int i = 0; i < pointIndices.length; i++) {
              double[] polynomials =
                  Chebyshev.evaluateDerivatives(
                      Math.clamp(
                          (points[pointIndices[i]][timeAxis] - slab.from) * timeScale - 1,
                          -1.0,
                          1.0),
                      termCount,
                      order);
              for (int n = 0; n < termCount; n++) {
                values[w][pointIndices[i]] +=
                    factor * polynomials[n] * coefficients[w * termCount + n][i];
              }
            }
          }
        });
    return values;
  }
}
