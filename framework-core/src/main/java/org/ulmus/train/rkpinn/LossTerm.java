package org.ulmus.train.rkpinn;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.ulmus.expr.Expr;
import org.ulmus.train.Loss;

/**
 * A sum of squares in the loss. Each sample has one point per node, and its residuals are fixed
 * linear combinations of the quantities at those points.
 *
 * @param toLoss maps the sum of squares to its component of the loss
 * @param groups the nodes, in order, grouped by the quantities computed at them
 * @param extraVariables the variables that follow a point's coordinates
 * @param mixingMatrix a row of coefficients per residual, ordered by group, then quantity, then
 *     node
 * @param sampler generates the samples, indexed by node, entry of a point, and sample
 */
record LossTerm(
    DoubleFunction<Loss> toLoss,
    List<Group> groups,
    List<Expr> extraVariables,
    List<double[]> mixingMatrix,
    Function<RandomGenerator, double[][][]> sampler) {
  /**
   * Consecutive nodes with the same quantities, each multiplied by the square root of its weight.
   */
  record Group(int nodeCount, List<Expr> quantities) {}

  /**
   * Returns a term with one residual per quantity: the combination of its values at the nodes with
   * {@code nodeCoefficients}.
   */
  static LossTerm ofIndependentQuantities(
      DoubleFunction<Loss> toLoss,
      List<Expr> quantities,
      List<Expr> extraVariables,
      Function<RandomGenerator, double[][][]> sampler,
      double... nodeCoefficients) {
    List<double[]> mixingMatrix = new ArrayList<>();
    for (int q = 0; q < quantities.size(); q++) {
      double[] row = new double[quantities.size() * nodeCoefficients.length];
      System.arraycopy(
          nodeCoefficients, 0, row, q * nodeCoefficients.length, nodeCoefficients.length);
      mixingMatrix.add(row);
    }
    return new LossTerm(
        toLoss,
        List.of(new Group(nodeCoefficients.length, quantities)),
        extraVariables,
        mixingMatrix,
        sampler);
  }
}
