package org.ulmus;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.ulmus.analysis.FitPipeline;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.discovery.PluginStatus;
import org.ulmus.discovery.SelectedDevice;
import org.ulmus.discovery.registry.Components;
import org.ulmus.discovery.registry.Devices;
import org.ulmus.features.Features;
import org.ulmus.files.ProblemFile;
import org.ulmus.fit.FitSettings;
import org.ulmus.fit.Progress;
import org.ulmus.input.InputException;
import org.ulmus.model.Model;
import org.ulmus.problem.Dataset;
import org.ulmus.problem.Problem;
import org.ulmus.solvers.WeightedBlock;
import org.ulmus.spi.Component;
import org.ulmus.spi.LeastSquares;
import org.ulmus.spi.Rows;
import org.ulmus.train.Residuals;
import org.ulmus.train.TrainSettings;
import org.ulmus.train.TrainingCancelledException;
import org.ulmus.train.TrainingStep;
import org.ulmus.train.rkpinn.TrainPipeline;

/**
 * Solves problems with the components on the class path. Instances are thread-safe; closing one
 * stops the threads of its devices. Interrupting a thread cancels its fit with a {@link
 * CancellationException}. Invalid input throws an {@link InputException}.
 */
public final class Ulmus implements AutoCloseable {
  private final Components components;
  private final Devices devices;
  private final FitPipeline fitPipeline;
  private final TrainPipeline trainPipeline;

  private Ulmus(Components components, Builder builder) {
    this.components = components;
    devices = new Devices(components);
    fitPipeline = new FitPipeline(components, devices, builder.listener);
    trainPipeline = new TrainPipeline(components, devices, builder.trainingListener);
  }

  /**
   * Opens an instance with the components of the thread's context class loader, or of Ulmus's class
   * loader if that is not the context loader or one of its ancestors.
   */
  public static Ulmus open() {
    return builder().open();
  }

  /** Returns a builder that configures the components and listeners. */
  public static Builder builder() {
    return new Builder();
  }

  /** Solves to the problem's tolerance. The model's report says whether that was met. */
  public Model solve(Problem problem) {
    return solve(problem, FitSettings.defaults());
  }

  /** Solves to the problem's tolerance, or at the size that the settings fix. */
  public Model solve(Problem problem, FitSettings settings) {
    return components.runWithErrorTranslation(
        () -> fitPipeline.fit(problem, Optional.empty(), settings));
  }

  /** Fits data alone, by ridge regression unless the settings name another solver. */
  public Model fit(Dataset data, FitSettings settings) {
    return components.runWithErrorTranslation(() -> fitPipeline.regress(data, settings));
  }

  /**
   * Fits the {@code targets} columns of a table of any length. By default, 20% of the rows are held
   * out for scoring, and the feature scale and λ are selected from the rest.
   *
   * @param inputs the columns to predict from; if empty, all other numeric columns
   */
  public Model fit(Path table, List<String> inputs, List<String> targets, FitSettings settings)
      throws IOException {
    return fitPipeline.regress(table, inputs, targets, settings);
  }

  /** Fits data together with a problem's equations and conditions, at a fixed size. */
  public Model fit(Dataset data, Problem problem, FitSettings settings) {
    return components.runWithErrorTranslation(
        () -> fitPipeline.fit(problem, Optional.of(data), settings));
  }

  /**
   * Trains a Runge-Kutta PINN on a problem of the form u_t = F(u, its space derivatives, x, t).
   *
   * @throws TrainingCancelledException if interrupted after training starts; it holds a checkpoint
   */
  public Model train(Problem problem, TrainSettings settings) {
    return components.runWithErrorTranslation(() -> trainPipeline.train(problem, settings));
  }

  /** Returns the residuals of the settings' time scheme on the problem's exact solution. */
  public Residuals residuals(Problem problem, TrainSettings settings) {
    return components.runWithErrorTranslation(
        () -> trainPipeline.computeResiduals(problem, settings));
  }

  /** Generates the features that {@code settings} describes, on unscaled coordinates. */
  public Features features(int dimensions, FitSettings settings) {
    return components.runWithErrorTranslation(
        () -> fitPipeline.generateFeatures(dimensions, settings));
  }

  /** Solves {@code rows}, such as those from {@link WeightedBlock#stack}, with any solver. */
  public LeastSquares leastSquares(Rows rows, FitSettings settings) {
    return components.runWithErrorTranslation(() -> fitPipeline.solveLeastSquares(rows, settings));
  }

  /** Throws if either block of a file has an unknown key, whichever pipeline is going to run. */
  public void requireKnownKeys(ProblemFile file) {
    fitPipeline.requireKnownKeys(file.settings());
    trainPipeline.requireKnownKeys(file.trainSettings());
  }

  /** Reads a model that {@link Model#save} wrote. It needs none of the plugins that made it. */
  public Model load(Path file) throws IOException {
    return Model.read(file, devices.createCpuDeviceFactory(DeviceSelection.AUTO));
  }

  /**
   * Returns the device for a workload of about {@code operationCount} floating-point operations. It
   * stays open until this instance is closed. An early call lets a backend initialize concurrently.
   */
  public SelectedDevice device(DeviceSelection deviceSelection, double operationCount) {
    return devices.selectDevice(deviceSelection, operationCount);
  }

  /** Returns the status of every discovered component, with the reason if it is unusable. */
  public List<PluginStatus> plugins() {
    return components.getStatuses();
  }

  @Override
  public void close() {
    devices.close();
  }

  /** Configures component discovery and listeners. */
  public static final class Builder {
    private final List<Component> registered = new ArrayList<>();
    private ClassLoader loader = findDefaultLoader();
    private boolean discoveryEnabled = true;
    private Consumer<Progress> listener = _ -> {};

    private Consumer<TrainingStep> trainingListener = _ -> {};

    private Builder() {}

    /** The context class loader may not see Ulmus at all, or may see another copy of it. */
    private static ClassLoader findDefaultLoader() {
      ClassLoader ulmusLoader = Ulmus.class.getClassLoader();
      return Stream.iterate(
                  Thread.currentThread().getContextClassLoader(),
                  Objects::nonNull,
                  ClassLoader::getParent)
              .anyMatch(ulmusLoader::equals)
          ? Thread.currentThread().getContextClassLoader()
          : ulmusLoader;
    }

    /** Discovers components through this class loader. */
    public Builder classLoader(ClassLoader classLoader) {
      loader = classLoader;
      return this;
    }

    /**
     * Disables discovery, including that of the built-in components. Only registered ones are used.
     */
    public Builder withoutDiscovery() {
      discoveryEnabled = false;
      return this;
    }

    /** Registers {@code components}. Each replaces any discovered one of the same type and name. */
    public Builder register(Component... components) {
      registered.addAll(List.of(components));
      return this;
    }

    /** Sets the listener that is called after each adaptive iteration, on the solving thread. */
    public Builder listener(Consumer<Progress> progressListener) {
      listener = progressListener;
      return this;
    }

    /** Sets the listener that is called after each training step, on the training thread. */
    public Builder trainingListener(Consumer<TrainingStep> stepListener) {
      trainingListener = stepListener;
      return this;
    }

    /** Discovers the components and opens the instance. Devices are opened on first use. */
    public Ulmus open() {
      Components components = discoveryEnabled ? Components.discover(loader) : Components.none();
      for (Component component : registered) {
        components = components.with(component);
      }
      return new Ulmus(components, this);
    }
  }
}
