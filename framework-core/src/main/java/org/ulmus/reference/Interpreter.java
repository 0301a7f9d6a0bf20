package org.ulmus.reference;

import java.util.Arrays;
import java.util.List;
import org.ulmus.compute.Extent;
import org.ulmus.compute.HostMatrix;
import org.ulmus.compute.Kernel;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.compute.Program.Grid;
import org.ulmus.compute.Program.Output;
import org.ulmus.compute.Program.Step;

/** Runs a program entry by entry, row after row. */
final class Interpreter implements Kernel {
  private final Program program;
  private final int[][] operands;

  Interpreter(Program program) {
    this.program = program;
    operands =
        program.steps().stream()
            .map(step -> Arrays.copyOf(step.operands().stream().mapToInt(i -> i).toArray(), 3))
            .toArray(int[][]::new);
  }

  @Override
  public void run(List<Matrix> inputs, List<Matrix> outputs) {
    Grid grid = program.grid(inputs, outputs);
    // An output may alias an input, so results are accumulated in separate matrices.
    List<HostMatrix> results =
        outputs.stream().map(output -> HostMatrix.zeros(output.rows(), output.columns())).toList();
    double[] values = new double[operands.length];
    for (int row = 0; row < grid.rows(); row++) {
      for (int column = 0; column < grid.columns(); column++) {
        evaluateSteps(inputs, row, column, values);
        for (int k = 0; k < results.size(); k++) {
          Output output = program.outputs().get(k);
          int i = output.extent().variesByRow() ? row : 0;
          int j = output.extent().variesByColumn() ? column : 0;
          results
              .get(k)
              .set(i, j, values[output.step()] + (output.summed() ? results.get(k).get(i, j) : 0));
        }
      }
    }
    for (int k = 0; k < results.size(); k++) {
      results.get(k).copyTo(HostMatrix.of(outputs.get(k)));
    }
  }

  private void evaluateSteps(List<Matrix> inputs, int row, int column, double[] values) {
    for (int s = 0; s < values.length; s++) {
      Step step = program.steps().get(s);
      Extent extent = step.extent();
      if (column > 0 && !extent.variesByColumn()) {
        continue;
      }
      values[s] =
          switch (step.op()) {
            case CONSTANT -> step.constant();
            case VARIABLE ->
                HostMatrix.of(inputs.get(s)).get(extent.variesByRow() ? row : 0, column);
            default ->
                step.op()
                    .apply(values[operands[s][0]], values[operands[s][1]], values[operands[s][2]]);
          };
    }
  }
}
