package org.ulmus.simd;

import static org.ulmus.simd.Instruction.ABSENT;

import java.util.List;
import org.ulmus.compute.Extent;
import org.ulmus.compute.HostMatrix;
import org.ulmus.compute.Kernel;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.compute.Program.Grid;
import org.ulmus.compute.Program.Output;

/** Runs a program one operation at a time over strips of rows that fit L1. */
final class StripKernel implements Kernel {
  private static final int MAX_STRIP_LENGTH = 512;
  private static final int MIN_STRIP_LENGTH = 128;
  private static final int L1_ENTRY_COUNT = 4096;

  private static final double[][] NO_SUMS = {};

  /** Approximate cost of one instruction on one entry, in gemm floating-point operations. */
  private static final int INSTRUCTION_COST = 20;

  private final Program program;
  private final StripPlan plan;
  private final Kernels kernels;
  private final WorkerPool workers;

  /** Whether the program is purely element-wise, with no per-row or per-column values. */
  private final boolean elementwise;

  StripKernel(Program program, Kernels kernels, WorkerPool workers) {
    this.program = program;
    this.plan = StripPlanner.createPlan(program);
    this.kernels = kernels;
    this.workers = workers;
    elementwise =
        program.steps().stream()
                .allMatch(step -> step.extent() == Extent.ELEMENT || step.extent() == Extent.SCALAR)
            && program.outputs().stream().allMatch(output -> output.extent() == Extent.ELEMENT);
  }

  @Override
  public void run(List<Matrix> inputs, List<Matrix> outputs) {
    Grid grid = program.grid(inputs, outputs);
    HostMatrix[] hostInputs = toHostMatrices(inputs);
    HostMatrix[] hostOutputs = toHostMatrices(outputs);
    if (grid.columns() == 0) {
      for (HostMatrix output : hostOutputs) {
        output.fill(0);
      }
      return;
    }
    // Treat contiguous columns as one column, so that short columns do not produce short strips.
    boolean asOneColumn = elementwise && areContiguous(hostInputs) && areContiguous(hostOutputs);
    int rowCount = asOneColumn ? grid.rows() * grid.columns() : grid.rows();
    int columnCount = asOneColumn ? 1 : grid.columns();
    double flopCount =
        (double) INSTRUCTION_COST
            * rowCount
            * (plan.prologue.length + (double) plan.body.length * columnCount);
    int maxStripLength =
        Math.clamp(
            L1_ENTRY_COUNT / Math.max(1, plan.registerCount), MIN_STRIP_LENGTH, MAX_STRIP_LENGTH);
    int threadCount = workers.chooseThreadCount(flopCount);
    RangePartition strips =
        RangePartition.splitForThreads(
            rowCount, maxStripLength, threadCount, StripInterpreter.PADDING_UNIT);
    RangePartition tasks =
        RangePartition.splitEvenly(
            strips.getBlockCount(), asOneColumn ? threadCount : strips.getBlockCount(), 1);
    // Partial sums are stored per strip and added in order, so that the result is deterministic.
    double[][][] partialSums = new double[hostOutputs.length][][];
    for (int i = 0; i < hostOutputs.length; i++) {
      Output output = program.outputs().get(i);
      partialSums[i] =
          output.summed() && !output.extent().variesByRow()
              ? new double[strips.getBlockCount()][columnCount]
              : NO_SUMS;
    }
    StripInterpreter.Operands operands =
        new StripInterpreter.Operands(
            hostInputs, hostOutputs, plan.scalars.evaluateSlots(inputs), partialSums);
    workers.runTasks(
        tasks.getBlockCount(),
        flopCount,
        (taskIndex, workspace) -> {
          StripInterpreter interpreter =
              new StripInterpreter(kernels, operands, strips, plan.registerCount, workspace);
          // Adjacent tasks start at different columns to avoid false sharing, unless the program
          // sums over columns: then the order is fixed, so that rounding is deterministic.
          int firstColumn =
              plan.epilogue.length > 0
                  ? 0
                  : (int) ((long) columnCount * (taskIndex % threadCount) / threadCount);
          for (int stripIndex = tasks.getStart(taskIndex);
              stripIndex < tasks.getStart(taskIndex) + tasks.getSize(taskIndex);
              stripIndex++) {
            interpreter.selectStrip(stripIndex);
            interpreter.execute(plan.prologue, 0);
            for (int k = 0; k < columnCount && plan.body.length > 0; k++) {
              interpreter.execute(
                  plan.body,
                  firstColumn + k < columnCount ? firstColumn + k : firstColumn + k - columnCount);
            }
            interpreter.execute(plan.epilogue, 0);
          }
        });
    for (int i = 0; i < hostOutputs.length; i++) {
      if (!program.outputs().get(i).extent().variesByRow()) {
        writeRowInvariantOutput(
            hostOutputs[i], plan.outputSlots[i], operands.scalars, partialSums[i]);
      }
    }
  }

  private static HostMatrix[] toHostMatrices(List<Matrix> matrices) {
    HostMatrix[] hostMatrices = new HostMatrix[matrices.size()];
    for (int i = 0; i < hostMatrices.length; i++) {
      hostMatrices[i] = HostMatrix.of(matrices.get(i));
    }
    return hostMatrices;
  }

  private static boolean areContiguous(HostMatrix[] matrices) {
    for (HostMatrix matrix : matrices) {
      if (!matrix.isGapless()) {
        return false;
      }
    }
    return true;
  }

  private static void writeRowInvariantOutput(
      HostMatrix output, int slot, double[][] table, double[][] partialSums) {
    for (int j = 0; j < output.columns(); j++) {
      output.set(0, j, slot == ABSENT ? 0 : ScalarTable.getValue(table[slot], j));
    }
    for (double[] stripSums : partialSums) {
      for (int j = 0; j < stripSums.length; j++) {
        output.data()[output.index(0, Math.min(j, output.columns() - 1))] += stripSums[j];
      }
    }
  }
}
