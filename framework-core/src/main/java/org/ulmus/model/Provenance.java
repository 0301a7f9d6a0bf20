package org.ulmus.model;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.ulmus.io.Version;

/**
 * The inputs and versions that produced a model. Its {@link Report} names the backend.
 *
 * @param problem the problem, in the format of a problem file
 * @param settings the effective settings, including the seed, by their keys in a problem file
 * @param ulmusVersion the Ulmus version that fitted the model
 * @param javaVersion the Java version that ran the fit
 */
public record Provenance(
    String problem, Map<String, String> settings, String ulmusVersion, String javaVersion) {
  /** Copies the settings. */
  public Provenance {
    settings = Collections.unmodifiableMap(new TreeMap<>(settings));
  }

  /**
   * Returns a provenance with the versions of the running Ulmus and Java.
   *
   * @hidden
   */
  public static Provenance ofCurrentRuntime(String problem, Map<String, String> settings) {
    return new Provenance(
        problem, settings, Version.NUMBER, System.getProperty("java.version", "unknown"));
  }
}
