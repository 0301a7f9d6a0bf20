package org.ulmus.cuda;

import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoD;

import java.util.Objects;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import org.ulmus.compute.DimensionChecks;
import org.ulmus.compute.HostMatrix;
import org.ulmus.compute.Matrix;

/** A column-major matrix in device memory. */
final class CudaMatrix implements Matrix {
  private final CudaDevice device;
  private final DeviceMemoryPool.Block block;
  private final long offset;
  private final int stride;
  private final int rows;
  private final int columns;
  private boolean ownsBlock;

  /** Allocates an uninitialized matrix. */
  CudaMatrix(CudaDevice device, int rows, int columns) {
    this(
        device,
        device.memoryPool.acquireBlock((long) rows * columns),
        0,
        Math.max(1, rows),
        rows,
        columns);
    ownsBlock = true;
  }

  private CudaMatrix(
      CudaDevice device,
      DeviceMemoryPool.Block block,
      long offset,
      int stride,
      int rows,
      int columns) {
    this.device = device;
    this.block = block;
    this.offset = offset;
    this.stride = stride;
    this.rows = rows;
    this.columns = columns;
  }

  boolean isOnDevice(CudaDevice other) {
    return device.equals(other);
  }

  CUdeviceptr getPointer() {
    return block.withByteOffset(offset * Double.BYTES);
  }

  long getAddress() {
    return block.getAddress() + offset * Double.BYTES;
  }

  /** Returns the distance in entries from one column to the next. */
  int getStride() {
    return stride;
  }

  long getByteCount() {
    return (long) rows * columns * Double.BYTES;
  }

  boolean isEmpty() {
    return rows == 0 || columns == 0;
  }

  /** Returns the entries of a single column as a row. */
  CudaMatrix asRow() {
    return new CudaMatrix(device, block, offset, 1, 1, rows);
  }

  @Override
  public int rows() {
    return rows;
  }

  @Override
  public int columns() {
    return columns;
  }

  @Override
  public CudaMatrix view(int row, int column, int rows, int columns) {
    Objects.checkFromIndexSize(row, rows, this.rows);
    Objects.checkFromIndexSize(column, columns, this.columns);
    return new CudaMatrix(
        device, block, offset + row + (long) column * stride, stride, rows, columns);
  }

  @Override
  public Matrix diagonal() {
    DimensionChecks.requireSquare(this, rows);
    return new CudaMatrix(device, block, offset, stride + 1, 1, columns);
  }

  @Override
  public void upload(double[] values) {
    if (values.length != (long) rows * columns) {
      throw new IllegalArgumentException(
          "values.length = "
              + values.length
              + " does not match a "
              + rows
              + " by "
              + columns
              + " matrix");
    }
    device.context.run(() -> {
      if (isStrided()) {
        try (CudaMatrix contiguous = new CudaMatrix(device, rows, columns)) {
          contiguous.upload(values);
          device.copy(contiguous, this);
        }
      } else if (!isEmpty()) {
        CudaContext.checkStatus(cuMemcpyHtoD(getPointer(), Pointer.to(values), getByteCount()));
      }
    });
  }

  @Override
  public double[] download() {
    return device.context.call(() -> {
      if (isStrided()) {
        try (CudaMatrix contiguous = new CudaMatrix(device, rows, columns)) {
          device.copy(this, contiguous);
          return contiguous.download();
        }
      }
      double[] values = new double[HostMatrix.entries(rows, columns)];
      if (!isEmpty()) {
        CudaContext.checkStatus(cuMemcpyDtoH(Pointer.to(values), getPointer(), getByteCount()));
      }
      return values;
    });
  }

  private boolean isStrided() {
    return !isEmpty() && columns > 1 && stride != rows;
  }

  @Override
  public void close() {
    synchronized (device.context) {
      if (ownsBlock) {
        ownsBlock = false;
        device.memoryPool.releaseBlock(block);
      }
    }
  }
}
