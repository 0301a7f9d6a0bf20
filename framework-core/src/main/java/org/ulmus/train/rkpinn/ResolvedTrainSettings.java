package org.ulmus.train.rkpinn;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ulmus.discovery.registry.Components;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.Face;
import org.ulmus.input.InputException;
import org.ulmus.input.NameSuggestions;
import org.ulmus.input.Options;
import org.ulmus.network.Architecture;
import org.ulmus.network.Network;
import org.ulmus.spi.Activation;
import org.ulmus.spi.ButcherTableau;
import org.ulmus.spi.Coefficients;
import org.ulmus.train.TrainSettings;

/** Settings resolved to components and values, with problem-dependent defaults. */
final class ResolvedTrainSettings {
  private static final double PARAMETER_COPY_COUNT = 16;

  private static final List<String> KEYS =
      List.of(
          "tableau",
          "stages",
          "slabs",
          "time_mesh",
          "residual",
          "q_aux",
          "n_x_train",
          "ic_weight",
          "width",
          "depth",
          "activation",
          "optimizer",
          "steps",
          "learning_rate",
          "max_seconds");
  private static final int MAX_STAGES = 20;
  private static final int MAX_SAMPLES = 10_000_000;

  final TrainSettings settings;
  final Options options;
  final String tableauName;
  final Coefficients method;
  final TimeScheme scheme;
  final double[] timeMesh;
  final int pointsPerSlab;
  final double initialWeight;
  final Architecture architecture;
  final String optimizer;
  final int maxStepCount;

  ResolvedTrainSettings(
      EvolutionProblem evolutionProblem, TrainSettings settings, Components components) {
    this.settings = settings;
    options = settings.options();
    ButcherTableau family =
        InputException.withSourceLocation(
            "train.tableau",
            () -> components.require(ButcherTableau.class, options.text("tableau", "radau-iia")));
    requireKnownKeys(options, family.optionKeys());
    tableauName = family.name();
    int stageCount = options.count("stages", 8, MAX_STAGES);
    method = family.coefficients(stageCount, options);
    if (options.has("stages") && method.stages() != stageCount) {
      throw new InputException(
          "train.stages is "
              + stageCount
              + ", but the tableau has "
              + method.stages()
              + ". Remove stages.");
    }
    scheme = new TimeScheme(method, options);
    int spaceDimensionCount = evolutionProblem.getSpaceAxes().length;
    // Fewer stages get more slabs, so that the number of time nodes stays about constant.
    timeMesh =
        resolveTimeMesh(
            evolutionProblem.getTimeSpan(),
            Math.max(1, (spaceDimensionCount <= 1 ? 48 : 24) / method.stages()));
    pointsPerSlab =
        spaceDimensionCount == 0
            ? 1
            : options.count(
                "n_x_train",
                spaceDimensionCount == 1 ? 40 : 100 * spaceDimensionCount,
                MAX_SAMPLES / (timeMesh.length - 1));
    initialWeight = options.nonNegative("ic_weight", 1);
    architecture = resolveArchitecture(evolutionProblem, components);
    optimizer = options.choice("optimizer", "lm", "adam", "lbfgs");
    maxStepCount = options.count("steps", optimizer.equals("lm") ? 1000 : 5000, Integer.MAX_VALUE);
  }

  /** Returns the network to resume from, if any. */
  Optional<Network> findResumedNetwork() {
    return settings
        .start()
        .map(model ->
            model
                .network()
                .orElseThrow(() ->
                    new InputException(
                        "Only a trained model can be resumed, and this one was fitted.")));
  }

  private Architecture resolveArchitecture(
      EvolutionProblem evolutionProblem, Components components) {
    Optional<Architecture> resumed = findResumedNetwork().map(Network::architecture);
    Activation activation =
        InputException.withSourceLocation(
            "train.activation",
            () -> components.resolveActivation(options.text("activation", "tanh")));
    int order =
        Expr.nodes(evolutionProblem.rates).stream()
            .filter(node -> node.op() == Op.UNKNOWN)
            .mapToInt(field -> field.derivativeAxes().size())
            .max()
            .orElse(0);
    if (activation.smoothness() < Math.max(1, order) - 1) {
      throw new InputException(
          "train.activation: '"
              + activation.name()
              + "' is not smooth enough for derivatives of order "
              + order
              + ": training would ignore its kinks. Choose a smooth one, such as tanh.");
    }
    Architecture requested =
        new Architecture(
            evolutionProblem.domain,
            evolutionProblem.unknowns.size(),
            options.count(
                "width",
                resumed
                    .map(Architecture::width)
                    .orElse(evolutionProblem.getSpaceAxes().length <= 1 ? 20 : 24),
                4096),
            options.count("depth", resumed.map(Architecture::depth).orElse(2), 64),
            options.has("activation") || resumed.isEmpty()
                ? activation.apply(Architecture.ARGUMENT)
                : resumed.get().activation());
    // The copies are the parameters, a gradient per thread, and the optimizer's state.
    if (PARAMETER_COPY_COUNT * Double.BYTES * requested.depth() * Math.pow(requested.width(), 2)
        > Runtime.getRuntime().maxMemory()) {
      throw new InputException(
          "train.width: A network of "
              + requested.depth()
              + " layers of width "
              + requested.width()
              + " does not fit in the Java heap of "
              + (Runtime.getRuntime().maxMemory() >> 20)
              + " MB. Lower width or depth, or raise -Xmx.");
    }
    if (resumed.isPresent() && !resumed.get().equals(requested)) {
      throw new InputException(
          "The model to resume differs in its domain, unknowns, width, depth or activation."
              + " Give the problem and network that it was trained with.");
    }
    return requested;
  }

  /** Estimates the floating-point operation count of the training. */
  double estimateOperationCount() {
    double parameterCount = architecture.getParameterCount();
    double pointCount = (double) getSlabCount() * pointsPerSlab * method.stages();
    return maxStepCount
        * parameterCount
        * pointCount
        * (optimizer.equals("lm") ? parameterCount / 4 : 20);
  }

  /** Returns the settings with more slabs and a wider network, unless the user set those. */
  TrainSettings createEnlargedSettings() {
    TrainSettings enlarged =
        options.has("slabs") || options.has("time_mesh")
            ? settings
            : settings.with("slabs", 3 * getSlabCount());
    return options.has("width") ? enlarged : enlarged.with("width", 32);
  }

  /** Returns the effective settings, by their keys in a problem file. */
  Map<String, String> toMap() {
    Options effectiveOptions =
        options
            .with("tableau", tableauName)
            .with("stages", method.stages())
            .with("slabs", getSlabCount())
            .with("n_x_train", pointsPerSlab)
            .with("width", architecture.width())
            .with("depth", architecture.depth())
            .with("optimizer", optimizer);
    Map<String, String> entries =
        new HashMap<>(
            Map.of(
                "seed", Long.toString(settings.seed()), "device", settings.placement().device()));
    effectiveOptions.asMap().forEach((key, value) -> entries.put("train." + key, value));
    return entries;
  }

  static void requireKnownKeys(Options options, Set<String> tableauKeys) {
    List<String> knownKeys = Stream.concat(KEYS.stream(), tableauKeys.stream()).toList();
    for (String key : options.asMap().keySet()) {
      if (!knownKeys.contains(key)) {
        throw new InputException(
            "train." + key + " is not a known setting. " + NameSuggestions.suggest(key, knownKeys));
      }
    }
  }

  private double[] resolveTimeMesh(Box.Axis span, int defaultSlabCount) {
    if (!options.has("time_mesh")) {
      int slabCount = options.count("slabs", defaultSlabCount, 100_000);
      return IntStream.rangeClosed(0, slabCount)
          .mapToDouble(n -> span.at((double) n / slabCount))
          .toArray();
    }
    double[] nodes = options.numbers("time_mesh");
    double tolerance = 1e-9 * span.width();
    boolean coversSpan =
        nodes.length > 1
            && Math.abs(nodes[0] - span.low()) <= tolerance
            && Math.abs(nodes[nodes.length - 1] - span.high()) <= tolerance;
    if (options.has("slabs")
        || !coversSpan
        || IntStream.range(1, nodes.length).anyMatch(n -> nodes[n] <= nodes[n - 1])) {
      throw new InputException(
          "train.time_mesh must increase from "
              + span.low()
              + " to "
              + span.high()
              + ", and cannot be combined with slabs.");
    }
    return nodes;
  }

  int getSlabCount() {
    return timeMesh.length - 1;
  }

  /**
   * Samples spatial points at the start time of each of the first {@code slabCount} slabs, in slab
   * order.
   */
  double[][] sampleSlabPoints(
      EvolutionProblem evolutionProblem, int slabCount, RandomGenerator random) {
    double[][] points = new double[slabCount * pointsPerSlab][];
    for (int n = 0; n < slabCount; n++) {
      Face start =
          Face.ofInterior(evolutionProblem.domain)
              .withFixedCoordinate(evolutionProblem.timeAxis, timeMesh[n]);
      System.arraycopy(
          start.samplePoints(settings.sampler(), pointsPerSlab, random),
          0,
          points,
          n * pointsPerSlab,
          pointsPerSlab);
    }
    return points;
  }
}
