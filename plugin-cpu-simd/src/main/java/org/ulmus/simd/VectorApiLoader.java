package org.ulmus.simd;

import org.ulmus.input.InputException;

/** The only entry point to the Vector API kernels, whose incubator module may be absent. */
final class VectorApiLoader {
  static final String MISSING_MODULE_MESSAGE =
      "Java was started without the Vector API, so the slower plain kernels run. Add the flag"
          + " --add-modules jdk.incubator.vector.";

  private VectorApiLoader() {}

  static boolean isAvailable() {
    return ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent();
  }

  static Kernels loadKernels() {
    if (!isAvailable()) {
      throw new InputException(MISSING_MODULE_MESSAGE);
    }
    VectorApiLoader.class
        .getModule()
        .addReads(ModuleLayer.boot().findModule("jdk.incubator.vector").orElseThrow());
    return VectorKernels.create();
  }
}
