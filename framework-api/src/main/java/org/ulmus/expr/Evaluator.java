package org.ulmus.expr;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.ulmus.input.InputException;

/**
 * Interprets one expression on the host, one point per call. It is intended for a few thousand
 * evaluations; use a compiled program on a device for more.
 */
public final class Evaluator {
  final Expr[] nodes;

  /** Three entries per node: the indices of its operands, or of the argument that it is. */
  final int[] operandIndices;

  private final int coordinateCount;

  /** Creates an evaluator of {@code expr} as a function of the leaves in {@code arguments}. */
  public Evaluator(Expr expr, List<Expr> arguments) {
    coordinateCount =
        (int) arguments.stream().filter(argument -> argument.op() == Op.COORDINATE).count();
    nodes = expr.nodes().toArray(Expr[]::new);
    operandIndices = new int[3 * nodes.length];
    Map<Expr, Integer> nodeIndices = new HashMap<>();
    for (int n = 0; n < nodes.length; n++) {
      Expr node = nodes[n];
      nodeIndices.put(node, n);
      for (int i = 0; i < node.operands().size(); i++) {
        operandIndices[3 * n + i] = Objects.requireNonNull(nodeIndices.get(node.operands().get(i)));
      }
      if (node.op().arity() == 0 && !node.isConstant() && node.op() != Op.SAMPLED) {
        operandIndices[3 * n] = arguments.indexOf(node);
        if (operandIndices[3 * n] < 0) {
          throw new InputException(
              "'" + expr + "' uses '" + node + "', which has no value in this context.");
        }
      }
    }
  }

  /** Returns the value for these arguments. Coordinates come first, for sampled functions. */
  public double evaluate(double... arguments) {
    return evaluateNodes(arguments)[nodes.length - 1];
  }

  private double[] evaluateNodes(double[] arguments) {
    double[] values = new double[nodes.length];
    for (int n = 0; n < values.length; n++) {
      Expr node = nodes[n];
      values[n] =
          switch (node.op()) {
            case CONSTANT -> node.value();
            case SAMPLED -> node.sample(Arrays.copyOf(arguments, coordinateCount));
            case COORDINATE, VARIABLE, UNKNOWN -> arguments[operandIndices[3 * n]];
            default ->
                node.op()
                    .apply(
                        values[operandIndices[3 * n]],
                        values[operandIndices[3 * n + 1]],
                        values[operandIndices[3 * n + 2]]);
          };
    }
    return values;
  }

  /**
   * Returns the subexpression that makes the value infinite or NaN at this point, or empty if the
   * value is finite.
   */
  public Optional<Expr> findUndefinedSubexpression(double... arguments) {
    double[] values = evaluateNodes(arguments);
    int nodeIndex = values.length - 1;
    if (Double.isFinite(values[nodeIndex])) {
      return Optional.empty();
    }
    for (int operandIndex = nodeIndex;
        operandIndex >= 0;
        operandIndex = findUndefinedOperand(nodeIndex, values)) {
      nodeIndex = operandIndex;
    }
    return Optional.of(nodes[nodeIndex]);
  }

  private int findUndefinedOperand(int n, double[] values) {
    Op op = nodes[n].op();
    for (int i = 0; i < op.arity(); i++) {
      boolean untakenBranch = op == Op.IF && i == (values[operandIndices[3 * n]] == 0 ? 1 : 2);
      if (!untakenBranch && !Double.isFinite(values[operandIndices[3 * n + i]])) {
        return operandIndices[3 * n + i];
      }
    }
    return -1;
  }
}
