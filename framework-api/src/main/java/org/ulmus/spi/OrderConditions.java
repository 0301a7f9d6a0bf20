package org.ulmus.spi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The order of a Runge-Kutta method, computed by Butcher's theory of rooted trees. */
final class OrderConditions {
  /** There are 1,205 trees up to this order, and 20 million up to order 20. */
  private static final int MAX_TREE_ORDER = 10;

  private static final double DEFECT_TOLERANCE = 1e-11;

  private final Coefficients method;
  private final int stageCount;

  /**
   * A tree's order, density, elementary weight at each stage, and the index of its last subtree.
   */
  private static final class Tree {
    final int order;
    final double density;
    final double[] weights;
    final int lastSubtreeIndex;

    Tree(int order, double density, double[] weights, int lastBranch) {
      this.order = order;
      this.density = density;
      this.weights = weights;
      this.lastSubtreeIndex = lastBranch;
    }
  }

  OrderConditions(Coefficients method) {
    this.method = method;
    this.stageCount = method.stages();
  }

  int computeOrder() {
    int quadratureOrder = computeQuadratureOrder();
    int lowerBound = Math.min(quadratureOrder, computeOrderFromSimplifyingAssumptions());
    // The quadrature order is an upper bound, so the standard families need no tree conditions.
    if (lowerBound == quadratureOrder && lowerBound > 2) {
      return lowerBound;
    }
    int treeOrder = computeOrderFromTrees();
    return treeOrder < MAX_TREE_ORDER ? treeOrder : Math.max(treeOrder, lowerBound);
  }

  private int computeOrderFromTrees() {
    List<Tree> trees = new ArrayList<>(List.of(new Tree(1, 1, mapStages(_ -> 1), 0)));
    for (int order = 2; order <= MAX_TREE_ORDER; order++) {
      int treeCount = trees.size();
      // Attaching subtrees in non-decreasing index order generates each tree exactly once.
      for (Tree baseTree : List.copyOf(trees)) {
        for (int index = baseTree.lastSubtreeIndex; index < treeCount; index++) {
          Tree subtree = trees.get(index);
          if (baseTree.order + subtree.order == order) {
            double[] weights =
                mapStages(i ->
                    baseTree.weights[i] * sumOverStages(j -> method.a(i, j) * subtree.weights[j]));
            double density = baseTree.density / baseTree.order * subtree.density * order;
            if (Math.abs(density * sumOverStages(i -> method.b(i) * weights[i]) - 1)
                > 100 * DEFECT_TOLERANCE) {
              return order - 1;
            }
            trees.add(new Tree(order, density, weights, index));
          }
        }
      }
    }
    return MAX_TREE_ORDER;
  }

  /**
   * Returns the p of B(p). Legendre polynomials replace monomials, whose defects fall below the
   * rounding error at high degree.
   */
  private int computeQuadratureOrder() {
    return countSatisfiedConditions(
        k -> sumOverStages(i -> method.b(i) * legendre(k, method.c(i))) - integrateLegendre(k, 1));
  }

  /** With B(p), C(η) and D(ζ) give order p if p ≤ η + ζ + 1 and p ≤ 2η + 2. */
  private int computeOrderFromSimplifyingAssumptions() {
    int stageOrder =
        countSatisfiedConditions(k ->
            computeMaxNorm(i ->
                sumOverStages(j -> method.a(i, j) * legendre(k, method.c(j)))
                    - integrateLegendre(k, method.c(i))));
    int adjointOrder =
        countSatisfiedConditions(k ->
            computeMaxNorm(j ->
                sumOverStages(i -> method.b(i) * legendre(k, method.c(i)) * method.a(i, j))
                    - method.b(j) * (integrateLegendre(k, 1) - integrateLegendre(k, method.c(j)))));
    return Math.min(stageOrder + adjointOrder + 1, 2 * stageOrder + 2);
  }

  private int countSatisfiedConditions(IntToDoubleFunction defectAtDegree) {
    int degree = 0;
    while (degree < 2 * stageCount
        && Math.abs(defectAtDegree.applyAsDouble(degree)) < DEFECT_TOLERANCE) {
      degree++;
    }
    return degree;
  }

  /** The Legendre polynomial of this degree, shifted to [0, 1]. */
  private static double legendre(int degree, double t) {
    double previous = 0;
    double current = 1;
    for (int n = 0; n < degree; n++) {
      double next = ((2 * n + 1) * (2 * t - 1) * current - n * previous) / (n + 1);
      previous = current;
      current = next;
    }
    return current;
  }

  private static double integrateLegendre(int degree, double upperLimit) {
    return degree == 0
        ? upperLimit
        : (legendre(degree + 1, upperLimit) - legendre(degree - 1, upperLimit)) / (4 * degree + 2);
  }

  private double[] mapStages(IntToDoubleFunction value) {
    return IntStream.range(0, stageCount).mapToDouble(value).toArray();
  }

  private double sumOverStages(IntToDoubleFunction term) {
    return Arrays.stream(mapStages(term)).sum();
  }

  private double computeMaxNorm(IntToDoubleFunction term) {
    return Arrays.stream(mapStages(term)).map(Math::abs).max().orElse(0);
  }
}
