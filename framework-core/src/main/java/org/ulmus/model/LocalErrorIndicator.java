package org.ulmus.model;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.forms.Derivative;
import org.ulmus.geometry.Box;
import org.ulmus.model.solution.Solution;
import org.ulmus.numerics.SobolSequence;
import org.ulmus.space.KernelCache;

/**
 * Estimates the local part of a solution's error on each patch, from the residual of its equations
 * and its jumps across faces (Verfürth, A Posteriori Error Estimation Techniques for Finite Element
 * Methods, 2013). Unlike the solver's estimate, it does not discount singular corners.
 */
final class LocalErrorIndicator {
  private static final int SAMPLES_PER_AXIS = 16;

  private final Solution solution;
  private final KernelCache kernels;

  LocalErrorIndicator(Solution solution, KernelCache kernels) {
    this.solution = solution;
    this.kernels = kernels;
  }

  /**
   * Returns points in the patch's subdomain: clustered toward its faces, and next to its corners.
   */
  double[][] samplePoints(PatchResolution patch) {
    Box box = patch.box();
    int dimensions = box.dimensions();
    SobolSequence sequence = new SobolSequence(dimensions, new SplittableRandom(0));
    int cornerCount = 1 << Math.min(dimensions, 4);
    List<double[]> points = new ArrayList<>();
    for (int i = 0; i < cornerCount + SAMPLES_PER_AXIS * dimensions; i++) {
      double[] point = sequence.get();
      for (int axis = 0; axis < dimensions; axis++) {
        double inset = 1.0 / (patch.degrees().get(axis) + 1);
        double angle =
            i >= cornerCount ? point[axis] : (i >> (axis % 4) & 1) == 0 ? inset / 2 : 1 - inset / 2;
        point[axis] = box.axis(axis).at((1 - Math.cos(Math.PI * angle)) / 2);
      }
      if (isInSubdomain(point, patch)) {
        points.add(point);
      }
    }
    return points.toArray(double[][]::new);
  }

  private boolean isInSubdomain(double[] point, PatchResolution patch) {
    if (solution.getSubdomains().isEmpty()) {
      return true;
    }
    return solution
        .getSubdomains()
        .get(patch.subdomainIndex())
        .containsStrictly(
            solution instanceof Solution.TimeStepped ? solution.getDomain().inSpace(point) : point);
  }

  /**
   * Returns each unknown's largest jump across a face of {@code patch}, at the projections of
   * {@code points}.
   */
  double[] measureJumps(PatchResolution patch, double[][] points) {
    Box box = patch.box();
    List<double[]> pairs = new ArrayList<>();
    for (int i = 0; i < points.length; i++) {
      int axis = i / 2 % box.dimensions();
      double face = i % 2 == 0 ? box.axis(axis).low() : box.axis(axis).high();
      double[] below = points[i].clone();
      double[] above = points[i].clone();
      double offset = Math.ulp(Math.abs(face) + box.axis(axis).width());
      below[axis] = face - offset;
      above[axis] = face + offset;
      // An event between time steps is a true jump.
      if (!(box.isTime(axis) && solution instanceof Solution.TimeStepped)
          && isInSubdomain(below, patch)
          && isInSubdomain(above, patch)) {
        pairs.addAll(List.of(below, above));
      }
    }
    double[] jumps = new double[solution.outputs().size()];
    if (!pairs.isEmpty()) {
      double[][] values =
          solution.evaluate(
              kernels,
              Derivative.createZerothDerivatives(jumps.length),
              pairs.toArray(double[][]::new));
      for (int k = 0; k < jumps.length; k++) {
        for (int i = 0; i < pairs.size(); i += 2) {
          jumps[k] = Math.max(jumps[k], Math.abs(values[k][i] - values[k][i + 1]));
        }
      }
    }
    return jumps;
  }

  /**
   * Raises {@code errors}, by patch and unknown, to the amplitude of an oscillation of the patch's
   * degree that would cause the residual. Of the equations with the unknown's highest derivatives,
   * the most sensitive one counts.
   *
   * @param points the samples of each patch
   */
  void includeResiduals(
      List<Expr> equations,
      List<PatchResolution> patches,
      List<double[][]> points,
      double[][] errors) {
    List<Expr> fields =
        Expr.nodes(equations).stream().filter(node -> node.op() == Op.UNKNOWN).toList();
    List<Derivative> derivatives = Derivative.of(fields, solution.outputs());
    List<Expr> arguments =
        Stream.concat(solution.getDomain().coordinates().stream(), fields.stream()).toList();
    List<Linearized> linearized =
        equations.stream()
            .map(equation -> Linearized.of(equation, arguments, solution.outputs()))
            .toList();
    for (int p = 0; p < patches.size(); p++) {
      PatchResolution patch = patches.get(p);
      double[][] patchPoints = points.get(p);
      if (patchPoints.length == 0 || fields.isEmpty()) {
        continue;
      }
      double[][] values = solution.evaluate(kernels, derivatives, patchPoints);
      List<double[]> samples =
          IntStream.range(0, patchPoints.length)
              .mapToObj(i ->
                  DerivedField.createArguments(patchPoints[i], patchPoints[i].length, values, i))
              .toList();
      for (int unknown = 0; unknown < errors[p].length; unknown++) {
        int k = unknown;
        int maxOrder = findMaxOrder(derivatives, k);
        errors[p][k] =
            Math.max(
                errors[p][k],
                linearized.stream()
                    .filter(equation -> findMaxOrder(equation.derivatives(), k) == maxOrder)
                    .mapToDouble(equation -> equation.computeAmplitude(k, patch, samples))
                    .filter(Double::isFinite)
                    .min()
                    .orElse(0));
      }
    }
  }

  private static int findMaxOrder(List<Derivative> derivatives, int unknownIndex) {
    return derivatives.stream()
        .filter(derivative -> derivative.functionIndex() == unknownIndex)
        .mapToInt(derivative -> derivative.axes().size())
        .max()
        .orElse(-1);
  }

  /** An equation's residual, and its coefficient for each of its derivatives. */
  private record Linearized(
      Evaluator residual, List<Derivative> derivatives, List<Evaluator> coefficients) {
    static Linearized of(Expr equation, List<Expr> arguments, List<String> unknowns) {
      List<Expr> fields = equation.find(Op.UNKNOWN);
      return new Linearized(
          new Evaluator(equation, arguments),
          Derivative.of(fields, unknowns),
          fields.stream().map(field -> new Evaluator(equation.diff(field), arguments)).toList());
    }

    /** Divides maxima over the patch, because a coefficient may vanish at a point. */
    double computeAmplitude(int unknownIndex, PatchResolution patch, List<double[]> samples) {
      return computeMaxMagnitude(residual, samples)
          / IntStream.range(0, derivatives.size())
              .filter(j -> derivatives.get(j).functionIndex() == unknownIndex)
              .mapToDouble(j ->
                  computeMaxMagnitude(coefficients.get(j), samples)
                      * patch.computeInteriorGrowth(derivatives.get(j)))
              .sum();
    }

    private static double computeMaxMagnitude(Evaluator function, List<double[]> samples) {
      return samples.stream()
          .mapToDouble(sample -> Math.abs(function.evaluate(sample)))
          .filter(Double::isFinite)
          .max()
          .orElse(0);
    }
  }
}
