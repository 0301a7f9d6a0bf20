package org.ulmus.files;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.configuration2.CompositeConfiguration;
import org.apache.commons.configuration2.Configuration;
import org.apache.commons.configuration2.MapConfiguration;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.fit.FitSettings;
import org.ulmus.input.NameSuggestions;
import org.ulmus.problem.Problem;

/**
 * The effective configuration: overrides take precedence over the file, and the file over the
 * defaults.
 */
final class LayeredConfiguration {
  private static final Map<String, LocatedValue> DEFAULTS =
      Map.ofEntries(
          createDefault("tolerance", Double.toString(Problem.DEFAULT_TOLERANCE)),
          createDefault("seed", Long.toString(FitSettings.defaults().seed())),
          createDefault("device", DeviceSelection.AUTO.device()));

  private final Configuration configuration;

  /** The keys in file order, which is significant for coordinates and definitions. */
  private final Set<String> keys = new LinkedHashSet<>();

  LayeredConfiguration(Map<String, LocatedValue> file, List<String> settings) {
    Map<String, LocatedValue> overrides = new LinkedHashMap<>();
    settings.forEach(setting -> overrides.putAll(YamlKeys.parseOverride(setting)));
    keys.addAll(file.keySet());
    for (Map.Entry<String, LocatedValue> override : overrides.entrySet()) {
      String key = override.getKey();
      // A misspelled name would otherwise silently add an unused definition.
      if (keys.add(key)
          && (key.startsWith("let.")
              || key.startsWith("parameters.")
              || key.startsWith("domain.")
              || key.startsWith("shapes."))) {
        String section = key.substring(0, key.indexOf('.') + 1);
        throw override
            .getValue()
            .createError(
                "There is no "
                    + key
                    + " to override. "
                    + NameSuggestions.suggest(
                        key,
                        file.keySet().stream()
                            .filter(known -> known.startsWith(section))
                            .toList()));
      }
    }
    configuration =
        new CompositeConfiguration(
            Stream.of(overrides, file, DEFAULTS).map(MapConfiguration::new).toList());
    configuration.setInterpolator(null);
  }

  private static Map.Entry<String, LocatedValue> createDefault(String key, String text) {
    return Map.entry(
        key,
        LocatedValue.ofScalar(new SourceLocation("the default", key, OptionalInt.empty()), text));
  }

  Set<String> getKeys() {
    return keys;
  }

  Optional<LocatedValue> get(String key) {
    return Optional.ofNullable((LocatedValue) configuration.getProperty(key));
  }

  /** Returns the values of a section, keyed without the section prefix. */
  Map<String, LocatedValue> getSection(String name) {
    Map<String, LocatedValue> section = new LinkedHashMap<>();
    for (String key : keys) {
      if (key.startsWith(name + ".")) {
        section.put(key.substring(name.length() + 1), get(key).orElseThrow());
      }
    }
    return section;
  }

  List<LocatedValue> getList(String key) {
    return get(key).map(LocatedValue::asList).orElse(List.of());
  }
}
