package org.ulmus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.ulmus.discovery.registry.Components;
import org.ulmus.spi.Component;

/**
 * Contract tests common to every {@link Component}. Tests extend one of its subclasses.
 *
 * @param <T> the extension point
 */
public abstract class ComponentContract<T extends Component> {
  private final Class<T> extensionPoint;

  ComponentContract(Class<T> extensionPoint) {
    this.extensionPoint = extensionPoint;
  }

  abstract T getComponent();

  @Test
  void isRegisteredUnderItsName() {
    T component = getComponent();
    Components components = Components.discover(component.getClass().getClassLoader());
    assertThat(components.getNames(extensionPoint))
        .as(
            "the names from META-INF/services/%s, where %s must be listed",
            extensionPoint.getName(), component.getClass().getName())
        .contains(component.name());
    assertThat(components.require(extensionPoint, component.name()))
        .isInstanceOf(component.getClass());
  }
}
