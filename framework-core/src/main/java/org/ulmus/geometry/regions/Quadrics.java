package org.ulmus.geometry.regions;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.geometry.Box;
import org.ulmus.numerics.Vectors;

/**
 * Recognizes the planes and ellipsoids on which a condition on the coordinates can change value.
 */
final class Quadrics {
  /** Limits the recursion: each abs, min, max or if doubles the number of cases. */
  private static final int MAX_BRANCH_DEPTH = 6;

  private Quadrics() {}

  /**
   * Returns surfaces that cover the zeros of all comparisons in {@code condition}, or empty if one
   * is neither a plane nor an ellipsoid.
   */
  static Optional<Set<Parametrization>> findSurfaces(Expr condition, Box domain) {
    Set<Parametrization> surfaces = new LinkedHashSet<>();
    for (Expr difference : LevelSet.findComparisonDifferences(condition)) {
      if (!addSurfaces(difference, domain, MAX_BRANCH_DEPTH, surfaces)) {
        return Optional.empty();
      }
    }
    return Optional.of(surfaces);
  }

  private static boolean addSurfaces(
      Expr levelFunction, Box domain, int remainingDepth, Set<Parametrization> surfaces) {
    List<Expr> nodes = levelFunction.nodes();
    if (nodes.stream()
        .anyMatch(
            node -> node.op().arity() == 0 && !node.isConstant() && node.op() != Op.COORDINATE)) {
      return false;
    }
    for (Expr node : nodes) {
      List<Expr> cases =
          switch (node.op()) {
            case ABS -> List.of(node.operands().get(0), node.operands().get(0).negate());
            case MIN, MAX -> node.operands();
            case IF -> node.operands().subList(1, 3);
            default -> List.of();
          };
      if (!cases.isEmpty()) {
        return remainingDepth > 0
            && cases.stream()
                .allMatch(branch ->
                    addSurfaces(
                        levelFunction.substitute(Map.of(node, branch)),
                        domain,
                        remainingDepth - 1,
                        surfaces));
      }
    }
    return addSmoothSurfaces(removeSquareRoot(levelFunction), domain, surfaces);
  }

  /** Rewrites sqrt(q) - r as q - r², which has the same zeros and may be quadratic. */
  private static Expr removeSquareRoot(Expr levelFunction) {
    if (levelFunction.op() == Op.SUBTRACT) {
      for (int operandIndex = 0; operandIndex < 2; operandIndex++) {
        Expr root = levelFunction.operands().get(operandIndex);
        Expr radius = levelFunction.operands().get(1 - operandIndex);
        boolean isRoot =
            root.op() == Op.SQRT
                || (root.op() == Op.POWER && root.operands().get(1).equals(Expr.constant(0.5)));
        if (isRoot && radius.isConstant()) {
          return root.operands().get(0).minus(radius.times(radius));
        }
      }
    }
    return levelFunction;
  }

  private static boolean addSmoothSurfaces(
      Expr levelFunction, Box domain, Set<Parametrization> surfaces) {
    List<Expr> coordinates = domain.coordinates();
    double[] point = domain.centre();
    double[] gradient = new double[point.length];
    double[] hessianDiagonal = new double[point.length];
    for (int i = 0; i < point.length; i++) {
      Expr derivative = levelFunction.diff(coordinates.get(i));
      Expr secondDerivative = derivative.diff(coordinates.get(i));
      Expr coordinate = coordinates.get(i);
      if (!secondDerivative.isConstant()
          || !derivative.find(Op.COORDINATE).stream().allMatch(coordinate::equals)) {
        return false;
      }
      gradient[i] = new Evaluator(derivative, coordinates).evaluate(point);
      hessianDiagonal[i] = secondDerivative.value();
    }
    Evaluator function = new Evaluator(levelFunction, coordinates);
    int[] axes =
        IntStream.range(0, point.length)
            .filter(i -> gradient[i] != 0 || hessianDiagonal[i] != 0)
            .toArray();
    if (axes.length == 0) {
      return true;
    }
    if (Vectors.computeMaxNorm(hessianDiagonal) == 0) {
      int steepestAxis =
          Vectors.findMaxIndex(
              IntStream.range(0, point.length)
                  .mapToDouble(i -> Math.abs(gradient[i]) * domain.axis(i).width())
                  .toArray());
      // The second Newton step corrects the rounding error of the first.
      for (int step = 0; step < 2; step++) {
        point[steepestAxis] -= function.evaluate(point) / gradient[steepestAxis];
      }
      if (axes.length == 1) {
        addFace(domain, steepestAxis, point[steepestAxis], surfaces);
      } else {
        surfaces.add(new Plane(domain, point, gradient));
      }
      return true;
    }
    if (axes.length > 3
        || Arrays.stream(axes)
            .anyMatch(i -> !(hessianDiagonal[i] / hessianDiagonal[axes[0]] > 0))) {
      return false;
    }
    Arrays.stream(axes).forEach(i -> point[i] -= gradient[i] / hessianDiagonal[i]);
    double negatedCenterValue = -function.evaluate(point);
    double[] radii =
        Arrays.stream(hessianDiagonal)
            .map(secondDerivative ->
                secondDerivative == 0 ? 0 : Math.sqrt(2 * negatedCenterValue / secondDerivative))
            .toArray();
    if (radii[axes[0]] > 0 && axes.length == 1) {
      addFace(domain, axes[0], point[axes[0]] - radii[axes[0]], surfaces);
      addFace(domain, axes[0], point[axes[0]] + radii[axes[0]], surfaces);
    } else if (radii[axes[0]] > 0) {
      surfaces.add(new Ellipsoid(domain, point, radii));
    }
    return true;
  }

  private static void addFace(
      Box domain, int axis, double coordinate, Set<Parametrization> surfaces) {
    if (domain.axis(axis).low() < coordinate && coordinate < domain.axis(axis).high()) {
      surfaces.add(Face.ofInterior(domain).withFixedCoordinate(axis, coordinate));
    }
  }
}
