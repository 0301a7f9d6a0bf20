package org.ulmus.discovery.registry;

import java.util.Set;
import java.util.regex.Pattern;
import org.ulmus.input.InputException;
import org.ulmus.spi.Component;

/** A loaded component, with the name and option keys that it reported at registration. */
record RegisteredComponent(
    ExtensionPoint extensionPoint,
    Component component,
    String name,
    Set<String> optionKeys,
    String source) {
  private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_-]*");

  static RegisteredComponent of(ExtensionPoint extensionPoint, Component component, String source) {
    String name = String.valueOf(component.name());
    if (!NAME.matcher(name).matches()) {
      throw new InputException(
          "The name '"
              + name
              + "' must be lower-case letters, digits, '-' and '_', starting with a letter.");
    }
    return new RegisteredComponent(
        extensionPoint, component, name, Set.copyOf(component.optionKeys()), source);
  }
}
