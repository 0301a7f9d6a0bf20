package org.ulmus.tableaux;

import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;
import org.ulmus.input.InputException;
import org.ulmus.input.Options;
import org.ulmus.spi.ButcherTableau;
import org.ulmus.spi.Coefficients;

/** The collocation method defined by the option {@code nodes}, with one stage per node. */
public final class Collocation implements ButcherTableau {
  @Override
  public String name() {
    return "collocation";
  }

  @Override
  public Set<String> optionKeys() {
    return Set.of("nodes");
  }

  @Override
  public Coefficients coefficients(int stageCount, Options options) {
    return fromNodes(options.numbers("nodes"));
  }

  /**
   * Returns the method in which aᵢⱼ is the integral of the j-th Lagrange polynomial from 0 to
   * {@code nodes[i]}.
   */
  public static Coefficients fromNodes(double... nodes) {
    int stageCount = nodes.length;
    boolean ordered = IntStream.range(1, stageCount).allMatch(i -> nodes[i - 1] < nodes[i]);
    if (stageCount < 1
        || stageCount > Legendre.MAX_STAGE_COUNT
        || !ordered
        || !(nodes[0] >= 0 && nodes[stageCount - 1] <= 1)) {
      throw new InputException(
          "nodes is "
              + Arrays.toString(nodes)
              + ", but must list from 1 to "
              + Legendre.MAX_STAGE_COUNT
              + " increasing numbers in [0, 1].");
    }
    double[][] a =
        Arrays.stream(nodes)
            .mapToObj(node -> integrateLagrangeBasis(nodes, node))
            .toArray(double[][]::new);
    return new Coefficients(a, integrateLagrangeBasis(nodes, 1), nodes);
  }

  /**
   * Integrates each Lagrange polynomial over [0, {@code upperLimit}] by Gauss quadrature, which is
   * exact and avoids the cancellation of a monomial expansion.
   */
  private static double[] integrateLagrangeBasis(double[] nodes, double upperLimit) {
    int stageCount = nodes.length;
    double[] integrals = new double[stageCount];
    for (double point : Legendre.computeGaussNodes(stageCount)) {
      double weight =
          4
              * point
              * (1 - point)
              / Math.pow(stageCount * Legendre.evaluatePolynomial(stageCount - 1, point), 2);
      for (int j = 0; j < stageCount; j++) {
        double lagrange = 1;
        for (int k = 0; k < stageCount; k++) {
          lagrange *= k == j ? 1 : (upperLimit * point - nodes[k]) / (nodes[j] - nodes[k]);
        }
        integrals[j] += upperLimit * weight * lagrange;
      }
    }
    return integrals;
  }
}
