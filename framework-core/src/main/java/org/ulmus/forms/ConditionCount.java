package org.ulmus.forms;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.LUDecomposition;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.geometry.regions.Face;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.numerics.Vectors;

/**
 * Compares the number of conditions with the order of the equations along each axis. This detects a
 * missing condition whose null function is a boundary layer too thin for any basis to resolve.
 *
 * <p>The count applies only if the equations can be solved for their highest derivatives along the
 * axis throughout the domain. Otherwise, as at r = 0 in polar coordinates or for a pressure, fewer
 * conditions may suffice, and no mismatch is reported.
 */
public final class ConditionCount {
  private static final int SAMPLE_COUNT = 8;

  /** A leading determinant below this fraction of its maximum is treated as zero. */
  private static final double ZERO_THRESHOLD = 1e-10;

  private final FormSystem system;

  public ConditionCount(FormSystem system) {
    this.system = system;
  }

  /** Returns the first mismatch that proves conditions to be missing, if any. */
  public Optional<ConditionMismatch> findDeficit() {
    boolean entireFaces =
        system.problem.region().isBox()
            && system.conditions.stream()
                .flatMap(condition -> condition.surfaces.stream())
                .allMatch(TrimmedSurface::isEntireFace);
    return IntStream.range(0, system.domain.dimensions())
        .filter(axis -> entireFaces || system.domain.isTime(axis))
        .mapToObj(this::findDeficitAlongAxis)
        .<ConditionMismatch>flatMap(Optional::stream)
        .findFirst()
        .or(() -> new BoundaryConditionCheck(system).deficit);
  }

  /**
   * Returns the deficit of conditions along {@code axis}, if any. All conditions at fixed values of
   * that coordinate must hold on entire planes.
   */
  public Optional<ConditionMismatch.AlongAxis> findDeficitAlongAxis(int axis) {
    String name = system.domain.names().get(axis);
    int requiredCount = Arrays.stream(computeOrders(axis)).sum();
    int givenCount = findConditionPlanes(axis).size();
    if (givenCount >= requiredCount
        || system.problem.periodic().contains(name)
        || !isRegular(axis)) {
      return Optional.empty();
    }
    return Optional.of(new ConditionMismatch.AlongAxis(name, requiredCount, givenCount));
  }

  /**
   * Returns the number of additional conditions that the derivatives along {@code axis} require.
   */
  public int countMissingConditions(int axis) {
    return Math.max(0, Arrays.stream(computeOrders(axis)).sum() - findConditionPlanes(axis).size());
  }

  /** Returns whether the system is a set of ODEs with all conditions at one point. */
  public boolean isInitialValueProblem() {
    List<Face> planes = findConditionPlanes(0);
    return system.domain.dimensions() == 1
        && planes.size() == Arrays.stream(computeOrders(0)).sum()
        && planes.stream().map(face -> face.getFixedValue(0)).distinct().count() == 1
        && system.conditions.stream().map(form -> form.rmsCoefficients.keySet()).distinct().count()
            == planes.size()
        && isRegular(0);
  }

  /** Returns the order of each unknown's highest unmixed derivative along {@code axis}. */
  private int[] computeOrders(int axis) {
    int[] orders = new int[system.unknowns.size()];
    String name = system.domain.names().get(axis);
    for (LinearizedConstraint equation : system.equations) {
      for (Expr field : equation.rmsCoefficients.keySet()) {
        if (field.derivativeAxes().stream().allMatch(name::equals)) {
          int k = system.unknowns.indexOf(field.name());
          orders[k] = Math.max(orders[k], field.derivativeAxes().size());
        }
      }
    }
    return orders;
  }

  /** Returns a face for each condition that holds across an entire plane normal to the axis. */
  private List<Face> findConditionPlanes(int axis) {
    return system.conditions.stream()
        .flatMap(condition ->
            condition.surfaces.stream().flatMap(surface -> surface.getFace().stream()).distinct())
        .filter(face -> face.getNormalAxis() == axis)
        .toList();
  }

  private boolean isRegular(int axis) {
    int unknownCount = system.unknowns.size();
    if (system.equations.size() != unknownCount) {
      return false;
    }
    List<double[]> points = new ArrayList<>(List.of(samplePoints(Face.ofInterior(system.domain))));
    for (int faceAxis = 0; faceAxis < system.domain.dimensions(); faceAxis++) {
      Box.Axis range = system.domain.axes().get(faceAxis);
      for (double bound : new double[] {range.low(), range.high()}) {
        points.addAll(
            List.of(
                samplePoints(Face.ofInterior(system.domain).withFixedCoordinate(faceAxis, bound))));
      }
    }
    points.removeIf(point -> !system.problem.region().contains(point));
    int[] orders = computeOrders(axis);
    double[][][] leadingCoefficients = new double[points.size()][unknownCount][unknownCount];
    for (int i = 0; i < unknownCount; i++) {
      LinearizedConstraint equation = system.equations.get(i);
      if (equation.getKnownFunctions().stream()
          .skip(1)
          .map(equation::createEvaluator)
          .anyMatch(coefficient ->
              points.stream().anyMatch(point -> !Double.isFinite(coefficient.evaluate(point))))) {
        return false;
      }
      for (int k = 0; k < unknownCount; k++) {
        Expr highestDerivative =
            Expr.unknown(system.unknowns.get(k))
                .diff(system.domain.coordinates().get(axis), orders[k]);
        Evaluator coefficient =
            equation.createEvaluator(equation.linearized.residual.diff(highestDerivative));
        for (int p = 0; p < leadingCoefficients.length; p++) {
          leadingCoefficients[p][i][k] = coefficient.evaluate(points.get(p));
        }
      }
    }
    double[] determinants =
        Arrays.stream(leadingCoefficients)
            .mapToDouble(matrix ->
                new LUDecomposition(new Array2DRowRealMatrix(matrix), Double.MIN_NORMAL)
                    .getDeterminant())
            .toArray();
    double threshold = ZERO_THRESHOLD * Vectors.computeMaxNorm(determinants);
    return determinants.length > 0
        && Arrays.stream(determinants)
            .allMatch(value -> value * Math.signum(determinants[0]) > threshold);
  }

  private static double[][] samplePoints(Face face) {
    return TrimmedSurface.of(face)
        .samplePoints(StandardSampler.SOBOL, SAMPLE_COUNT, new SplittableRandom(0));
  }
}
