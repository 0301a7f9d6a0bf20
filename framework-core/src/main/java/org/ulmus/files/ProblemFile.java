package org.ulmus.files;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.ulmus.fit.FitSettings;
import org.ulmus.input.InputException;
import org.ulmus.problem.Problem;
import org.ulmus.train.TrainSettings;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A parsed problem file, with the source location of each value. */
public final class ProblemFile {
  private final String name;
  private final LayeredConfiguration configuration;
  private final List<Path> dataFiles;
  private final Problem problem;
  private final FitSettings settings;
  private final TrainSettings trainSettings;

  private ProblemFile(String name, Path baseDirectory, LayeredConfiguration configuration) {
    this.name = name;
    this.configuration = configuration;
    Constants constants = new Constants(configuration);
    ProblemReader problemReader = new ProblemReader(configuration, constants, baseDirectory);
    problem = problemReader.readProblem();
    dataFiles = problemReader.getDataFiles();
    SettingsReader settingsReader = new SettingsReader(configuration, constants);
    settings = settingsReader.readFitSettings();
    trainSettings = settingsReader.readTrainSettings(settings);
  }

  /** Returns the {@code train:} block, the seed, the device and the threads. */
  public TrainSettings trainSettings() {
    return trainSettings;
  }

  /** Returns the tables that the problem has read. */
  public List<Path> dataFiles() {
    return dataFiles;
  }

  /** Returns the equations and conditions. */
  public Problem problem() {
    return problem;
  }

  /** Returns the {@code fit:} block, the seed, the device and the threads. */
  public FitSettings settings() {
    return settings;
  }

  /**
   * Adds a source location to an {@code error} from solving this problem: that of its key, or else
   * of the first setting, equation, condition or device that its message mentions. The fallback is
   * the file name.
   */
  public InputException locate(InputException error) {
    String message = String.valueOf(error.getMessage());
    Map<String, LocatedValue> mentions = new LinkedHashMap<>();
    for (String section : List.of("fit", "train")) {
      configuration
          .getSection(section)
          .forEach((key, value) -> {
            mentions.put(section + "." + key, value);
            mentions.put(key + " is ", value);
          });
    }
    Stream.concat(
            configuration.getList("equations").stream(),
            configuration.getList("conditions").stream())
        .forEach(statement -> mentions.put("'" + statement.text() + "'", statement));
    configuration
        .get("device")
        .ifPresent(device -> mentions.put("'" + device.text().split(":", 2)[0] + "'", device));
    return error
        .getKey()
        .flatMap(configuration::get)
        .or(() ->
            mentions.entrySet().stream()
                .filter(mention -> message.contains(mention.getKey()))
                .min(Comparator.comparingInt(mention -> message.indexOf(mention.getKey())))
                .map(Map.Entry::getValue))
        .map(value -> value.location().annotate(error))
        .orElseGet(() -> error.at(name));
  }

  /** Reads a file, with overrides such as {@code fit.hidden_dim=500} or {@code let.nu=0.1}. */
  public static ProblemFile read(Path file, String... overrides) throws IOException {
    try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
      return read(text, file.toString(), file.resolveSibling(""), overrides);
    }
  }

  /** Parses the text of a problem file, with overrides. */
  public static ProblemFile parse(String text, String... overrides) {
    return read(new StringReader(text), "problem", Path.of(""), overrides);
  }

  /** Parses the overrides of a command that has no problem file. */
  public static FitSettings settings(String... overrides) {
    LayeredConfiguration configuration = new LayeredConfiguration(Map.of(), List.of(overrides));
    for (String key : configuration.getKeys()) {
      if (!key.startsWith("fit.") && !List.of("device", "threads", "seed").contains(key)) {
        throw configuration
            .get(key)
            .orElseThrow()
            .createError(
                "Without a problem file, only device, threads, seed and fit.* can be set.");
      }
    }
    return new SettingsReader(configuration, new Constants(configuration)).readFitSettings();
  }

  private static ProblemFile read(
      Reader text, String name, Path baseDirectory, String... overrides) {
    LayeredConfiguration configuration =
        new LayeredConfiguration(YamlKeys.parseFile(text, name), List.of(overrides));
    for (String required : List.of("domain", "unknowns", "equations")) {
      if (configuration.getSection(required).isEmpty()
          && configuration.getList(required).isEmpty()) {
        throw new InputException(
                name
                    + ": '"
                    + required
                    + "' is missing or empty. A problem needs domain, unknowns and equations.")
            .withKey(required);
      }
    }
    return new ProblemFile(name, baseDirectory, configuration);
  }
}
