package org.ulmus.discovery.registry;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.ulmus.expr.Expr;
import org.ulmus.spi.ComputeBackend;

/** Finds the plugin that caused an exception, from its stack trace. */
final class PluginFaultLocator {
  /** The packages and classes that call plugins. A stack frame in one of them ends the search. */
  static final List<String> CORE_NAMES =
      List.of(
          "org.ulmus.Ulmus",
          "org.ulmus.adaptivity",
          "org.ulmus.analysis",
          "org.ulmus.assembly",
          "org.ulmus.context",
          "org.ulmus.features",
          "org.ulmus.forms",
          "org.ulmus.mesh",
          "org.ulmus.model",
          "org.ulmus.numerics.TiledRows",
          "org.ulmus.reference",
          "org.ulmus.space",
          "org.ulmus.timestepping",
          "org.ulmus.train");

  private PluginFaultLocator() {}

  /**
   * Returns the innermost plugin in the stack trace, unless the exception came from core or host
   * code that the plugin called.
   */
  static Optional<RegisteredComponent> findFaultyPlugin(
      Throwable thrown, List<RegisteredComponent> plugins) {
    if (Arrays.stream(thrown.getStackTrace()).anyMatch(PluginFaultLocator::isHostCallback)) {
      return Optional.empty();
    }
    return Arrays.stream(thrown.getStackTrace())
        .map(StackTraceElement::getClassName)
        .takeWhile(name -> !isCore(name))
        .flatMap(name -> plugins.stream().filter(plugin -> belongsToPlugin(plugin, name)))
        .findFirst();
  }

  private static boolean isHostCallback(StackTraceElement frame) {
    return frame.getClassName().equals(Expr.class.getName())
        && frame.getMethodName().equals("sample");
  }

  private static boolean isCore(String className) {
    return CORE_NAMES.stream()
        .anyMatch(name -> (className.replace('$', '.') + ".").startsWith(name + "."));
  }

  /**
   * Returns whether {@code className} is the plugin's class or nested in it or, for a backend, in
   * its package.
   */
  private static boolean belongsToPlugin(RegisteredComponent plugin, String className) {
    Class<?> pluginClass = plugin.component().getClass();
    return !isCore(pluginClass.getName())
        && (className.equals(pluginClass.getName())
            || className.startsWith(pluginClass.getName() + "$")
            || (plugin.component() instanceof ComputeBackend
                && className.startsWith(pluginClass.getPackageName() + ".")));
  }
}
