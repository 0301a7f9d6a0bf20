package org.ulmus.context;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.ulmus.compute.Device;
import org.ulmus.compute.HostMatrix;
import org.ulmus.compute.Matrix;
import org.ulmus.discovery.registry.Components;
import org.ulmus.features.builtin.FourierFeatures;
import org.ulmus.features.builtin.RandomFeatures;
import org.ulmus.features.builtin.Sine;
import org.ulmus.features.builtin.SobolFeatures;
import org.ulmus.fit.FitSettings;
import org.ulmus.forms.Form;
import org.ulmus.forms.LinearizedConstraint;
import org.ulmus.geometry.Sampler;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.input.InputException;
import org.ulmus.input.NameSuggestions;
import org.ulmus.input.Options;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.solvers.dense.BayesianSolver;
import org.ulmus.solvers.dense.CrossValidation;
import org.ulmus.solvers.dense.RidgeSolver;
import org.ulmus.spi.Activation;
import org.ulmus.spi.Basis;
import org.ulmus.spi.ButcherTableau;
import org.ulmus.spi.FeatureMap;
import org.ulmus.spi.LeastSquares;
import org.ulmus.spi.Rows;
import org.ulmus.spi.Solver;

/** Settings resolved to the components that they name, and checked. */
public final class ResolvedSettings {
  /** An R factor with more columns than this would not fit in a Java array. */
  static final int MAX_COLUMNS = 40_000;

  /**
   * The default limit of {@code hidden_dim: auto}. A fit of this size takes seconds per 10,000
   * rows.
   */
  private static final int DEFAULT_MAX_HIDDEN_DIM = 1600;

  private static final List<String> BUILT_IN_KEYS =
      List.of(
          "hidden_dim",
          "max_hidden_dim",
          "max_seconds",
          "max_megabytes",
          "time",
          "tableau",
          "stages",
          "steps",
          "points",
          "boundary_points",
          "held_out",
          "features",
          "activation",
          "solver",
          "sampler",
          "equation_weight",
          "condition_weight");

  /** The keys that apply only to a fixed-size fit. */
  private static final List<String> FIXED_SIZE_KEYS =
      List.of(
          "points",
          "boundary_points",
          "w_scale",
          "freq_min",
          "freq_max",
          "penalty",
          "equation_weight",
          "condition_weight");

  public final Options options;
  final FeatureMap featureMap;
  public final Activation activation;
  final Solver solver;
  public final Sampler sampler;
  public final List<String> notes = new ArrayList<>();

  /** The hyperparameters selected from the data, by name. */
  public final Map<String, Double> tunedValues = new TreeMap<>();

  private final FitSettings settings;

  /** Resolves and validates {@code settings}. The defaults depend on {@code adaptive}. */
  public ResolvedSettings(
      FitSettings settings, Components components, boolean adaptive, String defaultSolver) {
    this.settings = settings;
    options = settings.options();
    requireKnownKeys(options, components);
    featureMap =
        InputException.withSourceLocation(
            "fit.features",
            () ->
                components.require(
                    FeatureMap.class, options.text("features", adaptive ? "sobol" : "random")));
    activation =
        settings
            .activation()
            .orElseGet(() ->
                InputException.withSourceLocation(
                    "fit.activation",
                    () ->
                        components.resolveActivation(
                            options.text("activation", adaptive ? "sin" : "tanh"))));
    solver =
        InputException.withSourceLocation(
            "fit.solver",
            () -> components.require(Solver.class, options.text("solver", defaultSolver)));
    sampler =
        settings
            .sampler()
            .orElseGet(() ->
                StandardSampler.valueOf(
                    options
                        .choice(
                            "sampler", "chebyshev", "uniform", "grid", "sobol", "latin_hypercube")
                        .toUpperCase(Locale.ROOT)));
    if (adaptive) {
      rejectFixedSizeOptions();
    }
    warnOfUnusedKeys(adaptive, components);
  }

  public static void requireKnownKeys(Options options, Components components) {
    Set<String> known = new TreeSet<>(components.getOptionKeys(FeatureMap.class));
    known.addAll(components.getOptionKeys(Solver.class));
    known.addAll(components.getOptionKeys(ButcherTableau.class));
    known.addAll(BUILT_IN_KEYS);
    for (String key : options.asMap().keySet()) {

      if (!known.contains(key)) {
        throw new InputException(
            "fit." + key + " is not a setting. " + NameSuggestions.suggest(key, known));
      }
    }
  }

  private void rejectFixedSizeOptions() {
    for (String key : FIXED_SIZE_KEYS) {
      if (options.has(key)) {
        throw new InputException(
            "fit."
                + key
                + " needs fit.hidden_dim: without that, sizes, scales and weights are chosen to"
                + " meet the tolerance. Add hidden_dim, or remove "
                + key
                + ".");
      }
    }
    if (!solver.name().equals("qr")) {
      throw new InputException(
          "fit.solver: '"
              + solver.name()
              + "' needs fit.hidden_dim: without that, the solve is by QR. Add hidden_dim, or"
              + " remove solver.");
    }
  }

  /** Unused keys are only a warning: comparing solvers with --set leaves such keys in the file. */
  private void warnOfUnusedKeys(boolean adaptive, Components components) {
    for (String key : options.asMap().keySet()) {
      boolean isUsed =
          switch (key) {
            case "activation" -> featureMap.usesActivation();
            case "max_hidden_dim" -> adaptive || selectsHiddenDim();
            case "max_megabytes" -> adaptive;
            case "freq_min", "freq_max" ->
                featureMap.optionKeys().contains(key) && !featureMap.wantsScaleSearch(options);
            default ->
                BUILT_IN_KEYS.contains(key)
                    || (options.has("tableau")
                        && components.getOptionKeys(ButcherTableau.class).contains(key))
                    || featureMap.optionKeys().contains(key)
                    || solver.optionKeys().contains(key);
          };
      if (!isUsed) {
        notes.add(
            "fit."
                + key
                + " has no effect on this fit, with features '"
                + featureMap.name()
                + "' and solver '"
                + solver.name()
                + "'.");
      }
    }
  }

  /** Returns whether the features are sinusoids, whose bandwidth {@code BasisOrder} can predict. */
  public boolean usesSinusoidalFeatures() {
    return featureMap instanceof FourierFeatures
        || (featureMap instanceof SobolFeatures && activation instanceof Sine);
  }

  /** Returns whether the features have the form σ(w·x + b), with the parameters w and then b. */
  public boolean usesRidgeFunctions() {
    return featureMap instanceof RandomFeatures || featureMap instanceof SobolFeatures;
  }

  public boolean selectsHiddenDim() {
    return CrossValidation.isAuto(options, "hidden_dim");
  }

  /** Returns the limit of a regression that selects its feature count. */
  public int getMaxHiddenDim() {
    return options.count("max_hidden_dim", DEFAULT_MAX_HIDDEN_DIM, MAX_COLUMNS);
  }

  /** Returns whether the solver selects the prior of a posterior by its marginal likelihood. */
  public boolean tunesPrior() {
    return solver instanceof BayesianSolver && tunesRegularization();
  }

  public boolean requiresScaleSearch() {
    return featureMap.wantsScaleSearch(options) || CrossValidation.isAuto(options, "w_scale");
  }

  public boolean tunesRegularization() {
    return Stream.of("ridge_lambda", "prior_precision")
        .anyMatch(key -> solver.optionKeys().contains(key) && CrossValidation.isAuto(options, key));
  }

  /**
   * Returns the settings with the size, scale and regularization set to "auto", unless they are
   * given.
   */
  public FitSettings enableAutoTuning() {
    // A plugin may use the same keys without supporting the value "auto".
    Optional<String> regularizationKey =
        solver instanceof RidgeSolver
            ? Optional.of("ridge_lambda")
            : solver instanceof BayesianSolver ? Optional.of("prior_precision") : Optional.empty();
    Optional<String> scale =
        featureMap instanceof FourierFeatures
            ? Optional.of("freq_init")
            : usesRidgeFunctions() ? Optional.of("w_scale") : Optional.empty();
    FitSettings sized =
        options.has("hidden_dim") ? settings : settings.with("hidden_dim", CrossValidation.AUTO);
    FitSettings tuned =
        regularizationKey
            .filter(key -> !options.has(key))
            .map(key -> sized.with(key, CrossValidation.AUTO))
            .orElse(sized);
    boolean hasScale =
        Stream.of("w_scale", "freq_init", "freq_min", "freq_max").anyMatch(options::has);
    return scale
        .filter(_ -> !hasScale)
        .map(key -> tuned.with(key, CrossValidation.AUTO))
        .orElse(tuned);
  }

  public int getHiddenDim() {
    return options.count("hidden_dim", FitSettings.DEFAULT_HIDDEN_DIM, MAX_COLUMNS);
  }

  /**
   * Rejects an activation whose derivative of the constraint's order contains a Dirac delta, which
   * collocation cannot detect.
   */
  public void requireSmoothEnough(LinearizedConstraint constraint) {
    Form form = constraint.form;
    if (featureMap.usesActivation()
        && form.getOrder() > 0
        && activation.smoothness() < form.getOrder() - 1) {
      throw new InputException(
          "fit.activation: '"
              + activation.name()
              + "' is not smooth enough for '"
              + constraint.text
              + "', which has derivatives of order "
              + form.getOrder()
              + ": collocation would ignore its derivative discontinuities. Choose a smooth"
              + " activation, such as tanh or sin.");
    }
  }

  /** Generates a basis at {@code scale} or, if that is empty, at the scale in the options. */
  public Basis generateBasis(
      int dimensions, int featureCount, OptionalDouble scale, RandomGenerator random) {
    Basis basis =
        featureMap.draw(
            new FeatureMap.Request(
                dimensions,
                featureCount,
                scale.orElse(1),
                scale.isPresent(),
                activation,
                random,
                options));
    if (basis.width() != featureCount || basis.dimensions() != dimensions) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "FeatureMap '%s' returned %d features in %d dimensions: expected %d in %d. Report"
                  + " this to its author.",
              featureMap.name(),
              basis.width(),
              basis.dimensions(),
              featureCount,
              dimensions));
    }
    if (!Arrays2D.isFinite(basis.parameters())) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "FeatureMap '%s' returned parameters that are not finite (width = %d, dimensions ="
                  + " %d, scale = %s). Report this to its author.",
              featureMap.name(),
              featureCount,
              dimensions,
              scale.orElse(1)));
    }
    return basis;
  }

  /** Returns the solver's result, or empty if it is not finite. */
  public Optional<LeastSquares> solve(Device device, Rows rows) {
    requireMemory(device, rows.features() + rows.targets());
    LeastSquares result;
    try (var _ = Profiler.enter(Phase.FACTORIZATION)) {
      Profiler.addOperations(2.0 * (double) rows.count() * rows.features() * rows.features());
      result = solver.solve(device, rows, options);
    } catch (ArithmeticException _) {
      return Optional.empty();
    }
    double[][] weights = result.weights();
    if (weights.length != rows.features() || weights[0].length != rows.targets()) {
      throw new InputException(
          "The solver '"
              + solver.name()
              + "' did not return "
              + rows.features()
              + " by "
              + rows.targets()
              + " weights. Report this to its author.");
    }
    return Arrays2D.isFinite(weights) ? Optional.of(result) : Optional.empty();
  }

  private static void requireMemory(Device device, long columnCount) {
    // GPU tiles are not on the heap.
    long tileRows;
    try (Matrix sample = device.allocate(0, 0)) {
      tileRows = sample instanceof HostMatrix ? device.tileRows((int) columnCount) : 0;
    }
    long requiredBytes = Double.BYTES * columnCount * (2 * columnCount + tileRows);
    if (columnCount > MAX_COLUMNS || requiredBytes > Runtime.getRuntime().maxMemory() * 0.8) {
      throw new InputException(
          "A fit with "
              + columnCount
              + " columns needs about "
              + (requiredBytes >> 20)
              + " MB, and Java may use "
              + (Runtime.getRuntime().maxMemory() >> 20)
              + " MB; the limit is "
              + MAX_COLUMNS
              + " columns. Lower fit.hidden_dim, or raise -Xmx.");
    }
  }

  /** Returns the effective settings, for a model's provenance. */
  public Map<String, String> toProvenanceMap() {
    Map<String, String> entries = new HashMap<>();
    options.asMap().forEach((key, value) -> entries.put("fit." + key, value));
    entries.put("fit.features", featureMap.name());
    entries.put("fit.solver", solver.name());
    if (featureMap.usesActivation()) {
      entries.put("fit.activation", activation.name());
    }
    tunedValues.forEach((key, value) -> entries.put("chosen." + key, Double.toString(value)));
    entries.put("seed", Long.toString(settings.seed()));
    entries.put("device", settings.placement().device());
    return entries;
  }
}
