package org.ulmus.model.solution;

import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.random.RandomGenerator;
import org.ulmus.compute.Device;
import org.ulmus.expr.Evaluator;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.numerics.ErrorScale;
import org.ulmus.numerics.Vectors;
import org.ulmus.problem.Problem;

/** Computes the error of a solution against a problem's exact solution. */
public final class ExactError {
  private static final int POINT_COUNT = 2048;

  private ExactError() {}

  /** Returns the maximum relative L2 error over the unknowns that have an exact solution. */
  public static OptionalDouble computeRelativeError(
      Device device, Problem problem, Solution solution, RandomGenerator random) {
    try (var _ = Profiler.enter(Phase.ESTIMATION)) {
      if (problem.exact().isEmpty()) {
        return OptionalDouble.empty();
      }
      double[][] points =
          problem
              .region()
              .findInterior(problem.domain())
              .orElseThrow()
              .samplePoints(StandardSampler.SOBOL, POINT_COUNT, random);
      double[][] values = solution.evaluateValues(device, points);
      return problem.exact().entrySet().stream()
          .mapToDouble(exact -> {
            Evaluator function = new Evaluator(exact.getValue(), problem.domain().coordinates());
            double[] exactValues = Arrays.stream(points).mapToDouble(function::evaluate).toArray();
            double difference =
                Vectors.computeRms(
                    Vectors.subtract(
                        values[problem.unknowns().indexOf(exact.getKey())], exactValues));
            // The relative error is undefined if the exact solution is zero.
            double scale = ErrorScale.compute(exactValues, problem.tolerance());
            return scale == 0 ? difference : difference / scale;
          })
          .max();
    }
  }
}
