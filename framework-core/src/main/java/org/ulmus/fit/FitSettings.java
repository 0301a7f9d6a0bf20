package org.ulmus.fit;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Sampler;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.input.Options;
import org.ulmus.spi.Activation;

/**
 * The settings of a fit: the {@code fit:} block of a problem file, with its seed and device.
 * Immutable; each method returns a modified copy. Keys and values are validated when a fit starts.
 *
 * <p>A fixed-size fit defaults to 200 random tanh features, λ = 1e-8 and the seed 42.
 */
public final class FitSettings {
  /** The number of features when a fixed size is needed and none is given. */
  public static final int DEFAULT_HIDDEN_DIM = 200;

  private static final FitSettings DEFAULTS =
      new FitSettings(Options.NONE.inSection("fit"), Map.of(), 42, DeviceSelection.AUTO);

  private final Options options;

  /** Objects given in place of a name, by key. */
  private final Map<String, Object> instances;

  private final long seed;
  private final DeviceSelection deviceSelection;

  private FitSettings(
      Options options, Map<String, Object> instances, long seed, DeviceSelection deviceSelection) {
    this.options = options;
    this.instances = instances;
    this.seed = seed;
    this.deviceSelection = deviceSelection;
  }

  /** Returns the default settings, in which no key is set. */
  public static FitSettings defaults() {
    return DEFAULTS;
  }

  /** Sets any key of the {@code fit:} block, such as {@code freq_max} or a plugin's own. */
  public FitSettings with(String key, Object value) {
    Map<String, Object> remaining = new HashMap<>(instances);
    remaining.remove(key);
    return new FitSettings(options.with(key, value), remaining, seed, deviceSelection);
  }

  private FitSettings withInstance(String key, String name, Object instance) {
    Map<String, Object> updated = new HashMap<>(instances);
    updated.put(key, instance);
    return new FitSettings(options.with(key, name), updated, seed, deviceSelection);
  }

  /** Fixes the number of features for each unknown. There is then no error estimate. */
  public FitSettings hiddenDim(int features) {
    return with("hidden_dim", features);
  }

  /** Sets the number of interior points, and of points on all conditions together. */
  public FitSettings points(int interior, int boundary) {
    return with("points", interior).with("boundary_points", boundary);
  }

  /** Chooses the feature map: {@code random}, {@code fourier}, {@code sobol} or a plugin's. */
  public FitSettings features(String name) {
    return with("features", name);
  }

  /** Sets the range of the random weights. */
  public FitSettings weightScale(double scale) {
    return with("w_scale", scale);
  }

  /** Chooses the activation by name, or as a formula in z such as {@code z*tanh(z)}. */
  public FitSettings activation(String nameOrFormula) {
    return with("activation", nameOrFormula);
  }

  /** Gives the activation as a function that builds its formula. */
  public FitSettings activation(UnaryOperator<Expr> formula) {
    String text = formula.apply(Expr.variable("z")).toString();
    return withInstance("activation", text, Activation.of(text, formula));
  }

  /**
   * Chooses {@code qr}, {@code ridge}, {@code rrqr}, {@code bayesian}, {@code tikhonov} or a
   * plugin's.
   */
  public FitSettings solver(String name) {
    return with("solver", name);
  }

  /** Sets λ for the solvers {@code ridge} and {@code tikhonov}. */
  public FitSettings ridgeLambda(double lambda) {
    return with("ridge_lambda", lambda);
  }

  /** Sets the sampler of interior collocation points: a {@link StandardSampler} or a custom one. */
  public FitSettings sampler(Sampler sampler) {
    return withInstance(
        "sampler",
        sampler instanceof StandardSampler standard
            ? standard.name().toLowerCase(Locale.ROOT)
            : "(a Java sampler)",
        sampler);
  }

  /** Sets the seed of all random number generation. */
  public FitSettings seed(long value) {
    return new FitSettings(options, instances, value, deviceSelection);
  }

  /** Returns the seed. */
  public long seed() {
    return seed;
  }

  /** Chooses {@code auto}, {@code cpu}, or a backend by name. */
  public FitSettings device(String name) {
    return new FitSettings(
        options, instances, seed, new DeviceSelection(name, deviceSelection.threads()));
  }

  /** Limits the CPU threads; 0, the default, means all. */
  public FitSettings threads(int count) {
    return new FitSettings(
        options, instances, seed, new DeviceSelection(deviceSelection.device(), count));
  }

  /**
   * Returns the device name and thread count.
   *
   * @hidden
   */
  public DeviceSelection placement() {
    return deviceSelection;
  }

  /** Returns the keys of the {@code fit:} block that have been set. */
  public Options options() {
    return options;
  }

  /** Returns the activation, if it was given as a Java function. */
  public Optional<Activation> activation() {
    return Optional.ofNullable(instances.get("activation")).map(Activation.class::cast);
  }

  /** Returns the sampler, if it was given as an object. */
  public Optional<Sampler> sampler() {
    return Optional.ofNullable(instances.get("sampler")).map(Sampler.class::cast);
  }
}
