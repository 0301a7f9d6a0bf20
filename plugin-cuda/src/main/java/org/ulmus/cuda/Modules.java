package org.ulmus.cuda;

import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleUnload;
import static jcuda.nvrtc.JNvrtc.nvrtcCompileProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcCreateProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcDestroyProgram;
import static jcuda.nvrtc.JNvrtc.nvrtcGetCUBIN;
import static jcuda.nvrtc.JNvrtc.nvrtcGetCUBINSize;
import static jcuda.nvrtc.JNvrtc.nvrtcGetNumSupportedArchs;
import static jcuda.nvrtc.JNvrtc.nvrtcGetPTX;
import static jcuda.nvrtc.JNvrtc.nvrtcGetProgramLog;
import static jcuda.nvrtc.JNvrtc.nvrtcGetSupportedArchs;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.nvrtc.nvrtcProgram;
import jcuda.nvrtc.nvrtcResult;
import org.ulmus.compute.DeviceException;

/**
 * Compiles CUDA C for one GPU, and caches the modules. Use only within {@link CudaContext#call}.
 */
final class Modules {
  private static final int MAX_CACHED_MODULES = 512;

  private record LoadedModule(CUmodule module, CUfunction function) {}

  private final int capability;

  /** Keyed by source, in least-recently-used order. */
  private final SequencedMap<String, LoadedModule> cache = new LinkedHashMap<>(16, 0.75f, true);

  Modules(int capability) {
    this.capability = capability;
  }

  CUfunction getFunction(String source) {
    LoadedModule cached = cache.get(source);
    if (cached != null) {
      return cached.function;
    }
    if (cache.size() == MAX_CACHED_MODULES) {
      unloadOldest();
    }
    LoadedModule loaded = new LoadedModule(new CUmodule(), new CUfunction());
    CudaContext.checkStatus(cuModuleLoadData(loaded.module, compile(source)));
    cache.put(source, loaded);
    CudaContext.checkStatus(
        cuModuleGetFunction(loaded.function, loaded.module, KernelSource.ENTRY_POINT));
    return loaded.function;
  }

  /**
   * Returns a cubin if NVRTC supports the GPU's architecture, because a driver rejects PTX that is
   * newer than itself. Otherwise the driver is newer than NVRTC, and PTX is returned.
   */
  private byte[] compile(String source) {
    int target = findTargetArchitecture();
    nvrtcProgram program = new nvrtcProgram();
    checkStatus(nvrtcCreateProgram(program, source, "ulmus.cu", 0, null, null));
    try {
      String[] text = {""};
      int code =
          nvrtcCompileProgram(
              program,
              1,
              new String[] {
                "--gpu-architecture=" + (target == capability ? "sm_" : "compute_") + target
              });
      if (code != nvrtcResult.NVRTC_SUCCESS) {
        checkStatus(nvrtcGetProgramLog(program, text));
        throw CudaContext.createFailure(nvrtcResult.stringFor(code) + " (" + text[0].strip() + ")");
      }
      if (target != capability) {
        checkStatus(nvrtcGetPTX(program, text));
        return (text[0] + '\0').getBytes(StandardCharsets.US_ASCII);
      }
      long[] size = {0};
      checkStatus(nvrtcGetCUBINSize(program, size));
      byte[] binary = new byte[Math.toIntExact(size[0])];
      checkStatus(nvrtcGetCUBIN(program, binary));
      return binary;
    } finally {
      checkStatus(nvrtcDestroyProgram(program));
    }
  }

  private int findTargetArchitecture() {
    int[] count = {0};
    checkStatus(nvrtcGetNumSupportedArchs(count));
    int[] targets = new int[count[0]];
    checkStatus(nvrtcGetSupportedArchs(targets));
    return Arrays.stream(targets)
        .filter(target -> target <= capability)
        .max()
        .orElseThrow(() ->
            new DeviceException(
                "The GPU's compute capability, "
                    + capability / 10.0
                    + ", is too old for this version of CUDA. Install CUDA 12, or use device:"
                    + " cpu."));
  }

  private void unloadOldest() {
    CudaContext.checkStatus(cuCtxSynchronize());
    CUmodule module = cache.pollFirstEntry().getValue().module;
    CudaContext.checkStatus(cuModuleUnload(module));
  }

  void unloadAll() {
    while (!cache.isEmpty()) {
      unloadOldest();
    }
  }

  private static void checkStatus(int code) {
    if (code != nvrtcResult.NVRTC_SUCCESS) {
      throw CudaContext.createFailure(nvrtcResult.stringFor(code));
    }
  }
}
