package org.ulmus.files;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.ulmus.input.InputException;
import org.ulmus.problem.Problem;
import org.ulmus.problem.ProblemBuilder;

/** Reads the keys that define the problem, and adds the source location to any error. */
final class ProblemReader {
  private static final String COMMA = "\\s*,\\s*";

  private final LayeredConfiguration configuration;
  private final Constants constants;
  private final Path baseDirectory;
  private final ProblemBuilder builder = Problem.builder();
  private final List<Path> dataFiles = new ArrayList<>();

  /** Creates a reader that resolves data file paths against {@code baseDirectory}. */
  ProblemReader(LayeredConfiguration configuration, Constants constants, Path baseDirectory) {
    this.configuration = configuration;
    this.constants = constants;
    this.baseDirectory = baseDirectory;
  }

  /** Returns the tables that {@link #readProblem} has read. */
  List<Path> getDataFiles() {
    return List.copyOf(dataFiles);
  }

  Problem readProblem() {
    configuration.getSection("domain").forEach(this::addCoordinate);
    configuration.getList("periodic").forEach(name -> name.parseWith(builder::periodic));
    configuration
        .getList("unknowns")
        .forEach(names -> names.parseWith(text -> builder.unknowns(text.split(COMMA, -1))));
    addEntries(
        configuration.getSection("parameters"),
        (name, text) -> builder.parameter(name, constants.parseNumber(text)));
    // Shapes may use constants, and other definitions may use shapes.
    Map<String, LocatedValue> definitions = configuration.getSection("let");
    for (String name : constants.getNames()) {
      Objects.requireNonNull(definitions.remove(name)).parseWith(text -> builder.let(name, text));
    }
    addEntries(configuration.getSection("shapes"), builder::shape);
    configuration.get("region").ifPresent(region -> region.parseWith(builder::region));
    addEntries(definitions, builder::let);
    configuration.getList("equations").forEach(equation -> equation.parseWith(builder::equation));
    configuration
        .getList("conditions")
        .forEach(condition -> condition.parseWith(builder::condition));
    configuration.getSection(ProblemKeys.DATA).forEach(this::addData);
    addEntries(configuration.getSection("guess"), builder::guess);
    addEntries(configuration.getSection("exact"), builder::exact);
    configuration
        .get("tolerance")
        .orElseThrow()
        .parseWith(text -> builder.tolerance(constants.parseNumber(text)));
    try {
      return builder.build();
    } catch (InputException e) {
      throw e.getKey()
          .flatMap(configuration::get)
          .map(value -> value.location().annotate(e))
          .orElseGet(() -> e.at("problem"));
    }
  }

  private static void addEntries(
      Map<String, LocatedValue> section, BiFunction<String, String, ProblemBuilder> builderMethod) {
    section.forEach((name, value) -> value.parseWith(text -> builderMethod.apply(name, text)));
  }

  private void addCoordinate(String name, LocatedValue range) {
    List<Double> bounds =
        range.items().orElse(List.of()).stream()
            .map(bound -> bound.parseWith(constants::parseNumber))
            .toList();
    if (bounds.size() != 2) {
      throw range.createError(
          "The range of " + name + " must be two numbers, as in " + name + ": [0, 1.5].");
    }
    LocatedValue.ofScalar(range.location(), name)
        .parseWith(coordinate -> builder.domain(coordinate, bounds.get(0), bounds.get(1)));
  }

  /**
   * Processes a key such as {@code 1.file} or {@code 1.noise}. The {@code file} key loads its whole
   * entry.
   */
  private void addData(String key, LocatedValue value) {
    String entry = ProblemKeys.DATA + "." + key.substring(0, key.indexOf('.'));
    if (configuration.get(entry + ".file").isEmpty()) {
      throw value.createError(
          "This entry of data names no file. Add one, as in {file: sensors.csv, noise: 0.01}.");
    }
    if (key.matches("\\d+\\.file")) {
      Map<String, Double> noise = readNoise(entry + ".noise");
      value.parseWith(name -> addTable(name, noise));
    }
  }

  /** Returns the noise of each unknown, from a common value or from per-unknown values. */
  private Map<String, Double> readNoise(String key) {
    Map<String, Double> noise = new HashMap<>();
    configuration
        .get(key)
        .ifPresent(commonValue ->
            configuration.getList("unknowns").stream()
                .flatMap(names -> Stream.of(names.text().split(COMMA, -1)))
                .forEach(name -> noise.put(name, commonValue.parseWith(constants::parseNumber))));
    configuration
        .getSection(key)
        .forEach((name, value) -> noise.put(name, value.parseWith(constants::parseNumber)));
    return noise;
  }

  private ProblemBuilder addTable(String name, Map<String, Double> noise) {
    try {
      Path file = baseDirectory.resolve(name);
      dataFiles.add(file);
      return builder.data(file, noise);
    } catch (IOException | InvalidPathException e) {
      throw new InputException(
          "The data in '"
              + name
              + "' cannot be read ("
              + e.getClass().getSimpleName().replace("Exception", "")
              + ": "
              + e.getMessage()
              + "). The path is relative to the problem file.",
          e);
    }
  }
}
