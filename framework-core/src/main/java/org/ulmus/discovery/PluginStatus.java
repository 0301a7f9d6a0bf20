package org.ulmus.discovery;

/**
 * The discovery result for one component.
 *
 * @param kind the extension point, such as "activation" or "backend"
 * @param name the component's name, or its class name if it failed to load
 * @param source the JAR or directory that contains it
 * @param cause why it is unusable; empty if it is usable
 * @param remedy the fix; for a usable component, a performance hint or an empty string
 */
public record PluginStatus(String kind, String name, String source, String cause, String remedy) {
  /** Returns whether the component can be used. */
  public boolean usable() {
    return cause.isEmpty();
  }
}
