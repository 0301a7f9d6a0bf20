package org.ulmus.discovery.registry;

import java.util.Arrays;
import org.ulmus.spi.Activation;
import org.ulmus.spi.ButcherTableau;
import org.ulmus.spi.Component;
import org.ulmus.spi.ComputeBackend;
import org.ulmus.spi.FeatureMap;
import org.ulmus.spi.Solver;

/** The extension points, with their user-facing labels and installation hints. */
enum ExtensionPoint {
  ACTIVATION(Activation.class, "activation", "plugin-activations provides more."),
  FEATURE_MAP(FeatureMap.class, "feature map", ""),
  SOLVER(Solver.class, "solver", ""),
  TABLEAU(ButcherTableau.class, "tableau", "plugin-tableaux provides the tableaux."),
  BACKEND(
      ComputeBackend.class, "backend", "A backend's JAR must be in plugins/ or on the class path.");

  final Class<? extends Component> type;
  final String label;
  final String hint;

  ExtensionPoint(Class<? extends Component> type, String label, String hint) {
    this.type = type;
    this.label = label;
    this.hint = hint;
  }

  static ExtensionPoint of(Class<? extends Component> type) {
    return Arrays.stream(values())
        .filter(extensionPoint -> extensionPoint.type == type)
        .findFirst()
        .orElseThrow();
  }
}
