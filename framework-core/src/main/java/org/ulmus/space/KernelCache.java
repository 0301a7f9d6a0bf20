package org.ulmus.space;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.ulmus.compute.Device;
import org.ulmus.expr.Expr;

/**
 * Caches the programs compiled for one device, for reuse across patches and iterations.
 * Thread-safe.
 */
public final class KernelCache {
  private record Key(Object resultsKey, Expr formula) {}

  private final Device device;
  private final Map<Key, PointProgram> programs = new ConcurrentHashMap<>();
  private final Map<Expr, FeatureCalculus> calculusByFormula = new HashMap<>();

  /** Creates an empty cache. All spaces used with it must have the same coordinates. */
  public KernelCache(Device device) {
    this.device = device;
  }

  /** Returns the device. */
  public Device getDevice() {
    return device;
  }

  /**
   * Returns the program for {@code resultsKey} and the formula of {@code prototype}, and compiles
   * it if it is absent. Equal keys must denote equal {@code results}.
   */
  public PointProgram getOrCompile(
      Object resultsKey,
      FeatureSpace prototype,
      Function<FeatureCalculus, List<PointProgram.Result>> results) {
    Key key = new Key(resultsKey, prototype.basis().formula());
    PointProgram cached = programs.get(key);
    if (cached != null) {
      return cached;
    }
    synchronized (this) {
      return programs.computeIfAbsent(
          key,
          _ ->
              new PointProgram(
                  device,
                  prototype,
                  results.apply(
                      calculusByFormula.computeIfAbsent(
                          key.formula, _ -> new FeatureCalculus(prototype)))));
    }
  }
}
