package org.ulmus.train.rkpinn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.ulmus.input.InputException;
import org.ulmus.input.Options;
import org.ulmus.spi.Coefficients;

/**
 * The residuals of one slab of length k, as linear combinations of u/k and F at its nodes.
 * Coincident nodes, such as a last stage and the end of the slab, are merged.
 */
final class TimeScheme {
  /** One residual: its weight in the loss, and its coefficients on u/k and on F at each node. */
  static final class Row {
    final double weight;
    final double[] valueCoefficients;
    final double[] rateCoefficients;

    private Row(double weight, int nodeCount) {
      this(weight, new double[nodeCount], new double[nodeCount]);
    }

    private Row(double weight, double[] valueCoefficients, double[] rateCoefficients) {
      this.weight = weight;
      this.valueCoefficients = valueCoefficients;
      this.rateCoefficients = rateCoefficients;
    }
  }

  /**
   * The nodes as fractions of the slab: the stages, followed by the endpoints that are not stages.
   */
  final List<Double> nodes;

  /** A residual for each stage. */
  final List<Row> stageRows = new ArrayList<>();

  /** The update's residual; none for the interpolant. */
  final List<Row> updateRows = new ArrayList<>();

  TimeScheme(Coefficients method, Options options) {
    boolean rungeKutta = options.choice("residual", "rk", "interpolant").equals("rk");
    boolean extend = options.choice("q_aux", "extend", "same").equals("extend");
    Set<Double> distinctNodes = new LinkedHashSet<>();
    IntStream.range(0, method.stages()).forEach(i -> distinctNodes.add(method.c(i)));

    if (distinctNodes.size() < method.stages()) {
      throw new InputException(
          "train.tableau: Two stages share a node, but a network has one value at each time. Choose"
              + " a collocation method.");
    }
    distinctNodes.addAll(rungeKutta ? List.of(0.0, 1.0) : extend ? List.of(0.0) : List.of());
    nodes = List.copyOf(distinctNodes);
    if (nodes.size() < 2) {
      throw new InputException(
          "train.q_aux: An interpolant through one node has no time derivative. Use extend, or more"
              + " stages.");
    }
    for (int i = 0; i < method.stages(); i++) {
      int stage = i;
      // A negative weight could drive the loss below zero.
      double weight = Math.abs(method.b(i));
      stageRows.add(
          rungeKutta
              ? createRungeKuttaRow(method, method.c(i), j -> method.a(stage, j), weight)
              : createInterpolantRow(method.c(i), weight));
    }
    if (rungeKutta) {
      updateRows.add(createRungeKuttaRow(method, 1, method::b, 1));
    }
  }

  /**
   * Returns the residuals of the loss. If the last stage equals the update, they are merged and
   * their weights added.
   */
  List<Row> getLossRows() {
    List<Row> rows = new ArrayList<>(stageRows);
    Row last = stageRows.getLast();
    for (Row row : updateRows) {
      if (Arrays.equals(row.valueCoefficients, last.valueCoefficients)
          && Arrays.equals(row.rateCoefficients, last.rateCoefficients)) {
        rows.set(
            rows.size() - 1,
            new Row(row.weight + last.weight, row.valueCoefficients, row.rateCoefficients));
      } else {
        rows.add(row);
      }
    }
    return rows;
  }

  private Row createRungeKuttaRow(
      Coefficients method, double end, IntToDoubleFunction coefficient, double weight) {
    Row row = new Row(weight, nodes.size());
    row.valueCoefficients[nodes.indexOf(end)] += 1;
    row.valueCoefficients[nodes.indexOf(0.0)] -= 1;
    for (int j = 0; j < method.stages(); j++) {
      row.rateCoefficients[nodes.indexOf(method.c(j))] -= coefficient.applyAsDouble(j);
    }
    return row;
  }

  private Row createInterpolantRow(double node, double weight) {
    Row row = new Row(weight, nodes.size());
    double[] weights =
        computeDerivativeWeights(nodes.stream().mapToDouble(c -> c).toArray(), nodes.indexOf(node));
    System.arraycopy(weights, 0, row.valueCoefficients, 0, weights.length);
    row.rateCoefficients[nodes.indexOf(node)] = -1;
    return row;
  }

  /**
   * Returns the weights of the values at {@code nodes} in the derivative of their interpolant at
   * {@code nodes[nodeIndex]}.
   */
  static double[] computeDerivativeWeights(double[] nodes, int nodeIndex) {
    double[] weights = new double[nodes.length];
    for (int j = 0; j < nodes.length; j++) {
      if (j != nodeIndex) {
        weights[j] = 1 / (nodes[j] - nodes[nodeIndex]);
        for (int k = 0; k < nodes.length; k++) {
          weights[j] *=
              k == j || k == nodeIndex ? 1 : (nodes[nodeIndex] - nodes[k]) / (nodes[j] - nodes[k]);
        }
        weights[nodeIndex] -= weights[j];
      }
    }
    return weights;
  }
}
