package org.ulmus.forms;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.numerics.Vectors;

/**
 * Finds the narrow peaks of a Java function. It has no formula for {@link CriticalPointFinder} to
 * analyze, so it is sampled much more densely than the collocation points.
 */
final class PeakScanner {
  private static final int MAX_PEAKS = 4;

  private PeakScanner() {}

  /** Returns the points at which each Java function has its largest absolute second differences. */
  static List<double[]> findPeaks(LinearizedConstraint constraint, Box domain, int scanPointCount) {
    List<double[]> peaks = new ArrayList<>();
    for (Expr function : constraint.form.residual.find(Op.SAMPLED)) {
      for (TrimmedSurface surface : constraint.surfaces) {
        if (surface.getParameterBox().dimensions() > 0) {
          peaks.addAll(
              scanSurface(
                  point -> function.sample(Arrays.copyOf(point, domain.dimensions())),
                  surface,
                  scanPointCount / constraint.surfaces.size() + MAX_PEAKS));
        }
      }
    }
    return peaks;
  }

  private static List<double[]> scanSurface(
      ToDoubleFunction<double[]> function, TrimmedSurface surface, int pointCount) {
    Box box = surface.getParameterBox();
    double relativeStep = Math.min(0.1, 2 * Math.pow(pointCount, -1.0 / box.dimensions()));
    Supplier<double[]> sampleSupplier =
        StandardSampler.SOBOL.sample(box, pointCount, new SplittableRandom(0));
    List<double[]> peaks = new ArrayList<>(Collections.nCopies(MAX_PEAKS, new double[0]));
    double[] negatedCurvatures = new double[MAX_PEAKS];
    Arrays.fill(negatedCurvatures, 1);
    for (int i = 0; i < pointCount; i++) {
      double[] center = sampleSupplier.get();
      double[] below = center.clone();
      double[] above = center.clone();
      for (int j = 0; j < center.length; j++) {
        Box.Axis range = box.axis(j);
        double step =
            Math.min(
                relativeStep * range.width(),
                Math.min(center[j] - range.low(), range.high() - center[j]) / 2);
        below[j] -= step;
        above[j] += step;
      }
      double[] point = surface.evaluateIfInside(center);
      double[] before = surface.evaluateIfInside(below);
      double[] after = surface.evaluateIfInside(above);
      if (point != null && before != null && after != null) {
        double curvature =
            function.applyAsDouble(before)
                - 2 * function.applyAsDouble(point)
                + function.applyAsDouble(after);
        int weakestPeakIndex = Vectors.findMaxIndex(negatedCurvatures);
        if (-Math.abs(curvature) < negatedCurvatures[weakestPeakIndex]) {
          negatedCurvatures[weakestPeakIndex] = -Math.abs(curvature);
          peaks.set(weakestPeakIndex, point);
        }
      }
    }
    return peaks.stream().filter(point -> point.length > 0).toList();
  }
}
