package org.ulmus.cuda;

import static jcuda.driver.JCudaDriver.cuCtxPopCurrent;
import static jcuda.driver.JCudaDriver.cuCtxPushCurrent;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDeviceGetAttribute;
import static jcuda.driver.JCudaDriver.cuDeviceGetCount;
import static jcuda.driver.JCudaDriver.cuDeviceGetName;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRelease;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;

import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUresult;
import org.ulmus.compute.DeviceException;
import org.ulmus.input.InputException;

/**
 * A GPU and its primary context. Calls are serialized on the default stream: they are asynchronous
 * but execute in order, so memory can be reused without synchronization.
 */
final class CudaContext {
  final String name;

  /** The compute capability, such as 90. */
  final int capability;

  private final CUdevice device = new CUdevice();
  private final CUcontext context = new CUcontext();
  private boolean released;

  CudaContext(int ordinal) {
    int[] deviceCount = {0};
    checkStatus(cuDeviceGetCount(deviceCount));
    if (ordinal >= deviceCount[0]) {
      throw new InputException(
          "There is no GPU cuda:"
              + ordinal
              + ". Choose a device from cuda:0 to cuda:"
              + (deviceCount[0] - 1)
              + ".");
    }
    checkStatus(cuDeviceGet(device, ordinal));
    byte[] nameBytes = new byte[256];
    checkStatus(cuDeviceGetName(nameBytes, nameBytes.length, device));
    name = new String(nameBytes, StandardCharsets.US_ASCII).split("\0", 2)[0];
    capability =
        10 * getAttribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
            + getAttribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    checkStatus(cuDevicePrimaryCtxRetain(context, device));
  }

  private int getAttribute(int attribute) {
    int[] value = {0};
    checkStatus(cuDeviceGetAttribute(value, attribute, device));
    return value[0];
  }

  /**
   * Calls {@code action} with this context current, then restores the thread's previous context.
   */
  synchronized <T> T call(Supplier<T> action) {
    if (released) {
      throw new IllegalStateException("The device is closed");
    }
    checkStatus(cuCtxPushCurrent(context));
    try {
      return action.get();
    } finally {
      checkStatus(cuCtxPopCurrent(new CUcontext()));
    }
  }

  void run(Runnable action) {
    call(() -> {
      action.run();
      return this;
    });
  }

  /** Runs {@code cleanup} in the context and releases the context. Later calls do nothing. */
  synchronized void release(Runnable cleanup) {
    if (!released) {
      try {
        run(cleanup);
      } finally {
        released = true;
        checkStatus(cuDevicePrimaryCtxRelease(device));
      }
    }
  }

  /** Throws unless the driver's result {@code code} is CUDA_SUCCESS. */
  static void checkStatus(int code) {
    if (code != CUresult.CUDA_SUCCESS) {
      throw createFailure(CUresult.stringFor(code));
    }
  }

  static DeviceException createFailure(String status) {
    return status.contains("OUT_OF_MEMORY") || status.contains("ALLOC_FAILED")
        ? createOutOfMemoryFailure("")
        : new DeviceException(
            "The GPU failed with " + status + ". Check it with nvidia-smi, or use device: cpu.");
  }

  static DeviceException createOutOfMemoryFailure(String detail) {
    return new DeviceException(
        "The GPU ran out of memory"
            + detail
            + ". Stop other programs that use it, choose fewer features or a narrower network, or"
            + " use device: cpu.");
  }
}
