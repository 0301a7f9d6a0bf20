package org.ulmus.cuda;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jcuda.Pointer;
import jcuda.driver.JCudaDriver;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Kernel;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.compute.Program.Grid;
import org.ulmus.compute.Program.Output;
import org.ulmus.compute.Transpose;
import org.ulmus.expr.Expr;

/** Launches a program's {@link KernelSource}, and reduces its partial sums. */
final class CudaKernel implements Kernel {
  private static final int BLOCK_THREADS = 128;

  /** The maximum thread count: several times the resident threads of the largest GPU. */
  private static final int MAX_THREADS = 1 << 20;

  /** Limits the row partitions of a column sum, which stores a partial sum for each. */
  private static final int MAX_REDUCTION_ROW_THREADS = 256;

  /** Limits the column partitions of a row sum, which stores a partial sum for each. */
  private static final int MAX_REDUCTION_COLUMN_THREADS = 32;

  private static final Program ONES = Program.builder().output(Expr.ONE, Extent.PER_ROW).build();

  private final CudaDevice device;
  private final Program program;
  private final String source;
  private final int maxRowThreads;
  private final int maxColumnThreads;

  CudaKernel(CudaDevice device, Program program) {
    this.device = device;
    this.program = program;
    source = KernelSource.of(program);
    maxRowThreads =
        program.outputs().stream().anyMatch(KernelSource::isColumnSum)
            ? MAX_REDUCTION_ROW_THREADS
            : MAX_THREADS;
    maxColumnThreads =
        program.outputs().stream().anyMatch(KernelSource::isRowSum)
            ? MAX_REDUCTION_COLUMN_THREADS
            : MAX_THREADS;
  }

  @Override
  public void run(List<Matrix> inputs, List<Matrix> outputs) {
    Grid grid = program.grid(inputs, outputs);
    device.context.run(() -> {
      if (grid.rows() == 0 || grid.columns() == 0) {
        outputs.forEach(output -> device.getBlas().scale(0, device.requireResident(output)));
        return;
      }
      List<CudaMatrix> scratch = new ArrayList<>();
      try {
        run(grid, inputs, outputs, scratch);
      } finally {
        scratch.forEach(CudaMatrix::close);
      }
    });
  }

  private void run(Grid grid, List<Matrix> inputs, List<Matrix> outputs, List<CudaMatrix> scratch) {
    int rowThreads = Math.min(grid.rows(), maxRowThreads);
    int columnThreads =
        Math.min(Math.min(grid.columns(), maxColumnThreads), MAX_THREADS / rowThreads);
    List<Matrix> matrices = new ArrayList<>(inputs);
    for (int k = 0; k < outputs.size(); k++) {
      Output output = program.outputs().get(k);
      matrices.add(
          KernelSource.isRowSum(output)
              ? allocateScratch(grid.rows(), columnThreads, scratch)
              : KernelSource.isColumnSum(output)
                  ? allocateScratch(rowThreads, grid.columns(), scratch)
                  : outputs.get(k));
    }
    long[] argumentTable =
        Arrays.copyOf(
            new long[] {grid.rows(), grid.columns(), rowThreads, columnThreads},
            KernelSource.HEADER_SLOTS + 2 * matrices.size());
    for (int m = 0; m < matrices.size(); m++) {
      argumentTable[KernelSource.HEADER_SLOTS + 2 * m] =
          device.requireResident(matrices.get(m)).getAddress();
      argumentTable[KernelSource.HEADER_SLOTS + 2 * m + 1] =
          device.requireResident(matrices.get(m)).getStride();
    }
    launchKernel(argumentTable, rowThreads * columnThreads, scratch);
    for (int k = 0; k < outputs.size(); k++) {
      if (program.outputs().get(k).summed()) {
        reducePartialSums(matrices.get(inputs.size() + k), outputs.get(k), scratch);
      }
    }
  }

  private void launchKernel(long[] argumentTable, int threadCount, List<CudaMatrix> scratch) {
    long[] argument = argumentTable;
    if (argumentTable.length > KernelSource.MAX_BY_VALUE_SLOTS) {
      CudaMatrix resident = allocateScratch(argumentTable.length, 1, scratch);
      CudaContext.checkStatus(
          JCudaDriver.cuMemcpyHtoD(
              resident.getPointer(), Pointer.to(argumentTable), resident.getByteCount()));
      argument = new long[] {resident.getAddress()};
    }
    CudaContext.checkStatus(
        JCudaDriver.cuLaunchKernel(
            device.modules.getFunction(source),
            (threadCount + BLOCK_THREADS - 1) / BLOCK_THREADS,
            1,
            1,
            BLOCK_THREADS,
            1,
            1,
            0,
            null,
            Pointer.to(Pointer.to(argument)),
            null));
  }

  /**
   * Reduces {@code partialSums} along each dimension in which {@code output} is smaller, by
   * multiplying with a vector of ones.
   */
  private void reducePartialSums(Matrix partialSums, Matrix output, List<CudaMatrix> scratch) {
    Matrix sums = partialSums;
    if (sums.rows() > output.rows()) {
      sums = allocateScratch(1, partialSums.columns(), scratch);
      device.gemm(
          1,
          createOnes(partialSums.rows(), scratch),
          Transpose.YES,
          partialSums,
          Transpose.NO,
          0,
          sums);
    }
    if (sums.columns() > output.columns()) {
      device.gemm(
          1, sums, Transpose.NO, createOnes(sums.columns(), scratch), Transpose.NO, 0, output);
    } else {
      device.copy(sums, output);
    }
  }

  private Matrix createOnes(int rows, List<CudaMatrix> scratch) {
    Matrix ones = allocateScratch(rows, 1, scratch);
    device.compile(ONES).run(List.of(), List.of(ones));
    return ones;
  }

  private CudaMatrix allocateScratch(int rows, int columns, List<CudaMatrix> scratch) {
    CudaMatrix matrix = new CudaMatrix(device, rows, columns);
    scratch.add(matrix);
    return matrix;
  }
}
