package org.ulmus.compute;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;

/**
 * Expressions lowered to straight-line steps, to be computed over a grid of rows and columns.
 *
 * <p>Inputs are broadcast along the axes on which they are constant. Each step has an {@link
 * Extent}, so a backend can hoist row-invariant and column-invariant steps out of its loops.
 */
public final class Program {
  /** Integer powers up to this exponent are expanded to multiplications. */
  private static final int MAX_EXPANDED_POWER = 16;

  /**
   * One operation. The first steps are the inputs, in order, as {@link Op#VARIABLE}.
   *
   * @param op an input, a constant or an operation; never {@link Op#JUMP}
   * @param operands the indices of earlier steps
   * @param constant the value of a constant
   * @param extent how the result varies
   */
  public record Step(Op op, List<Integer> operands, double constant, Extent extent) {}

  /**
   * One result, which overwrites its matrix.
   *
   * @param step the index of the step that computes it
   * @param extent the shape of the output matrix
   * @param summed whether the step is summed over the axes along which {@code extent} is constant
   */
  public record Output(int step, Extent extent, boolean summed) {}

  /** The size of the grid in one run. */
  public record Grid(int rows, int columns) {}

  private final int inputCount;
  private final List<Step> steps;
  private final List<Output> outputs;

  private Program(Builder builder) {
    inputCount = builder.inputCount;
    steps = List.copyOf(builder.steps);
    outputs = List.copyOf(builder.outputs);
  }

  /** Starts a program. Declare its inputs first. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the steps in topological order. */
  public List<Step> steps() {
    return steps;
  }

  /** Returns the outputs. */
  public List<Output> outputs() {
    return outputs;
  }

  /**
   * Returns the grid that these matrices span, and throws if their count or dimensions do not match
   * the program.
   */
  public Grid grid(List<Matrix> inputs, List<Matrix> results) {
    if (inputs.size() != inputCount || results.size() != outputs.size()) {
      throw new IllegalArgumentException(
          "The program takes " + inputCount + " inputs and " + outputs.size() + " outputs");
    }
    int rows = -1;
    int columns = -1;
    for (int i = 0; i < inputCount + outputs.size(); i++) {
      Matrix matrix = i < inputCount ? inputs.get(i) : results.get(i - inputCount);
      Extent extent = i < inputCount ? steps.get(i).extent() : outputs.get(i - inputCount).extent();
      rows = rows < 0 && extent.variesByRow() ? matrix.rows() : rows;
      columns = columns < 0 && extent.variesByColumn() ? matrix.columns() : columns;
      DimensionChecks.require(
          matrix, extent.variesByRow() ? rows : 1, extent.variesByColumn() ? columns : 1);
    }
    return new Grid(rows < 0 ? 1 : rows, columns < 0 ? 1 : columns);
  }

  /** Lowers expressions, computing each shared subexpression once. */
  public static final class Builder {
    private final Map<Expr, Integer> stepIndices = new HashMap<>();
    private final List<Step> steps = new ArrayList<>();
    private final List<Output> outputs = new ArrayList<>();
    private int inputCount;

    private Builder() {}

    /** Declares the next input, which gives the values of this leaf. */
    public Builder input(Expr leaf, Extent extent) {
      if (!outputs.isEmpty()
          || leaf.op().arity() > 0
          || leaf.isConstant()
          || stepIndices.containsKey(leaf)) {
        throw new IllegalArgumentException(
            "An input must be a named leaf, declared once and before any output: " + leaf);
      }
      stepIndices.put(leaf, addStep(new Step(Op.VARIABLE, List.of(), 0, extent)));
      inputCount++;
      return this;
    }

    /** Declares the next inputs, all of one extent. */
    public Builder inputs(List<Expr> leaves, Extent extent) {
      leaves.forEach(leaf -> input(leaf, extent));
      return this;
    }

    /** Declares the next output: the expression's values, broadcast to this extent. */
    public Builder output(Expr expr, Extent extent) {
      int step = lower(expr);
      if (steps.get(step).extent().union(extent) != extent) {
        throw new IllegalArgumentException(
            expr + " cannot be broadcast to the output extent " + extent);
      }
      outputs.add(new Output(step, extent, false));
      return this;
    }

    /**
     * Declares the next output: the expression's sum for each row, for each column, or over the
     * whole grid.
     */
    public Builder sum(Expr expr, Extent extent) {
      outputs.add(new Output(lower(expr), extent, extent != Extent.ELEMENT));
      return this;
    }

    /** Returns the program. */
    public Program build() {
      return new Program(this);
    }

    private int lower(Expr root) {
      List<Expr> nodes = root.nodes();
      if (nodes.stream().anyMatch(node -> node.op() == Op.POWER || node.op() == Op.JUMP)) {
        nodes = expandPowersAndJumps(root).nodes();
      }
      for (Expr node : nodes) {
        if (!stepIndices.containsKey(node)) {
          stepIndices.put(node, addStep(createStep(node)));
        }
      }
      return getStepIndex(nodes.getLast());
    }

    /**
     * Replaces {@link Op#JUMP} by zero, so that backends need not support it, and constant powers
     * by cheaper operations.
     */
    private static Expr expandPowersAndJumps(Expr root) {
      return root.rewrite(node -> {
        if (node.op() == Op.JUMP) {
          return Expr.ZERO;
        }
        boolean constantPower = node.op() == Op.POWER && node.operands().get(1).isConstant();
        return constantPower
            ? expandPower(node.operands().get(0), node.operands().get(1).value())
            : node;
      });
    }

    private static Expr expandPower(Expr base, double exponent) {
      if (exponent != Math.rint(exponent) || Math.abs(exponent) > MAX_EXPANDED_POWER) {
        return exponent == 0.5 ? base.sqrt() : base.pow(exponent);
      }
      if (exponent <= 0) {
        return exponent == 0 ? Expr.ONE : Expr.ONE.dividedBy(expandPower(base, -exponent));
      }
      Expr half = expandPower(base, Math.floor(exponent / 2));
      return half.times(half).times(exponent % 2 == 1 ? base : Expr.ONE);
    }

    private Step createStep(Expr node) {
      if (node.isConstant()) {
        return new Step(Op.CONSTANT, List.of(), node.value(), Extent.SCALAR);
      }
      if (node.op().arity() == 0) {
        throw new IllegalArgumentException("'" + node + "' is not an input of the program");
      }
      List<Integer> operands = new ArrayList<>(3);
      Extent extent = Extent.SCALAR;
      for (Expr operand : node.operands()) {
        operands.add(getStepIndex(operand));
        extent = extent.union(steps.get(getStepIndex(operand)).extent());
      }
      return new Step(node.op(), List.copyOf(operands), 0, extent);
    }

    private int getStepIndex(Expr node) {
      return Objects.requireNonNull(stepIndices.get(node));
    }

    private int addStep(Step step) {
      steps.add(step);
      return steps.size() - 1;
    }
  }
}
