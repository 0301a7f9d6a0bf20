package org.ulmus.train;

import java.util.List;
import java.util.Optional;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.geometry.Sampler;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.input.Options;
import org.ulmus.model.Model;
import org.ulmus.problem.Samples;

/**
 * The settings of a training: the {@code train:} block of a problem file, with its seed and device.
 * Keys and values are validated when training starts.
 *
 * @param options the keys of the block
 * @param seed the seed of all random number generators
 * @param placement the device and the thread count
 * @param sampler generates points in space
 * @param initialSamples initial values along a line, in any order, which replace initial conditions
 * @param start a trained model to resume from, which also fixes the architecture
 */
public record TrainSettings(
    Options options,
    long seed,
    DeviceSelection placement,
    Sampler sampler,
    Optional<Samples> initialSamples,
    Optional<Model> start) {
  /** Returns the default settings. */
  public static TrainSettings defaults() {
    return new TrainSettings(
        Options.NONE.inSection("train"),
        42,
        DeviceSelection.AUTO,
        StandardSampler.CHEBYSHEV,
        Optional.empty(),
        Optional.empty());
  }

  /** Sets any key of the {@code train:} block. A list is given as a {@link List}. */
  public TrainSettings with(String key, Object value) {
    return new TrainSettings(
        options.with(key, value), seed, placement, sampler, initialSamples, start);
  }

  /** Sets the seed. */
  public TrainSettings withSeed(long newSeed) {
    return new TrainSettings(options, newSeed, placement, sampler, initialSamples, start);
  }

  /** Sets the device and threads. */
  public TrainSettings withPlacement(DeviceSelection deviceSelection) {
    return new TrainSettings(options, seed, deviceSelection, sampler, initialSamples, start);
  }

  /** Sets the sampler, which is given the box of the space coordinates. */
  public TrainSettings withSampler(Sampler newSampler) {
    return new TrainSettings(options, seed, placement, newSampler, initialSamples, start);
  }

  /** Gives the initial values as samples of x and each unknown, for one space dimension. */
  public TrainSettings withInitialSamples(Samples samples) {
    return new TrainSettings(options, seed, placement, sampler, Optional.of(samples), start);
  }

  /** Resumes training from {@code model}, a trained model or a checkpoint. */
  public TrainSettings resuming(Model model) {
    return new TrainSettings(options, seed, placement, sampler, initialSamples, Optional.of(model));
  }
}
