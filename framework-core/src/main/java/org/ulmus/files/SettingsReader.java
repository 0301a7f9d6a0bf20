package org.ulmus.files;

import java.util.Map;
import java.util.Set;
import org.ulmus.fit.FitSettings;
import org.ulmus.input.Options;
import org.ulmus.train.TrainSettings;

/**
 * Reads the solver settings: the {@code fit} and {@code train} sections, the seed, the device and
 * the thread count.
 */
record SettingsReader(LayeredConfiguration configuration, Constants constants) {
  /** Settings that are names or formulas, and never numbers. */
  private static final Set<String> TEXT_SETTINGS =
      Set.of(
          "features",
          "activation",
          "solver",
          "sampler",
          "penalty",
          "freq_init",
          "tableau",
          "optimizer",
          "residual",
          "q_aux");

  private static final int MAX_THREADS = 1 << 16;

  FitSettings readFitSettings() {
    FitSettings settings =
        FitSettings.defaults()
            .seed(configuration.get("seed").orElseThrow().parseWith(this::parseSeed))
            .device(configuration.get("device").orElseThrow().parseWith(text -> text))
            .threads(
                configuration
                    .get("threads")
                    .map(value -> value.parseWith(this::parseThreadCount))
                    .orElse(0));
    for (Map.Entry<String, LocatedValue> setting : configuration.getSection("fit").entrySet()) {
      settings =
          settings.with(setting.getKey(), resolveValue(setting.getKey(), setting.getValue()));
    }
    return settings;
  }

  /**
   * Reads the {@code train} section. The seed, the device selection and the default of {@code
   * max_seconds} are copied from {@code fitSettings}.
   */
  TrainSettings readTrainSettings(FitSettings fitSettings) {
    TrainSettings settings =
        TrainSettings.defaults()
            .withSeed(fitSettings.seed())
            .withPlacement(fitSettings.placement());
    if (fitSettings.options().has("max_seconds")) {
      settings = settings.with("max_seconds", fitSettings.options().positive("max_seconds", 0));
    }
    for (Map.Entry<String, LocatedValue> setting : configuration.getSection("train").entrySet()) {
      settings =
          settings.with(setting.getKey(), resolveValue(setting.getKey(), setting.getValue()));
    }
    return settings;
  }

  private long parseSeed(String text) {
    return Options.of("seed", constants.evaluateIfConstant(text)).integer("seed", 0);
  }

  private int parseThreadCount(String text) {
    return text.equalsIgnoreCase("all")
        ? 0
        : Options.of("threads", constants.evaluateIfConstant(text))
            .count("threads", 0, MAX_THREADS);
  }

  private String resolveValue(String key, LocatedValue value) {
    return value
        .items()
        .map(items -> items.stream().map(item -> resolveValue(key, item)).toList().toString())
        .orElseGet(() ->
            value.parseWith(
                text -> TEXT_SETTINGS.contains(key) ? text : constants.evaluateIfConstant(text)));
  }
}
