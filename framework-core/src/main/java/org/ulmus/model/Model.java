package org.ulmus.model;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import org.ulmus.compute.Device;
import org.ulmus.expr.Expr;
import org.ulmus.features.Features;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.Region;
import org.ulmus.input.InputException;
import org.ulmus.io.AtomicFile;
import org.ulmus.model.solution.Posterior;
import org.ulmus.model.solution.Solution;
import org.ulmus.network.Network;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.problem.Constraint;
import org.ulmus.problem.Definitions;
import org.ulmus.problem.Problem;
import org.ulmus.space.Expansion;
import org.ulmus.space.KernelCache;

/**
 * A fitted solution, with its report and provenance. It is immutable and thread-safe, holds no
 * device, and remains usable after the {@code Ulmus} that created it is closed.
 *
 * <p>A point has an entry for each of {@link #coordinates}. The solution of an equation is NaN
 * outside its region; a regression extrapolates. Pass many points in one call: each call compiles a
 * kernel.
 */
public final class Model {
  private final Solution solution;
  private final Definitions definitions;
  private final Report report;
  private final Provenance provenance;
  private final Supplier<Device> cpuSupplier;

  /**
   * Creates a model that evaluates on devices from {@code cpuSupplier}, each closed after use.
   *
   * @hidden
   */
  public Model(
      Solution solution,
      Definitions definitions,
      Report report,
      Provenance provenance,
      Supplier<Device> cpuSupplier) {
    this.definitions = definitions;
    this.solution = solution;
    this.report = report;
    this.provenance = provenance;
    this.cpuSupplier = cpuSupplier;
  }

  /** Returns the report of the fit. Check its status before using a prediction. */
  public Report report() {
    return report;
  }

  /** Returns the problem, settings and versions that produced the model. */
  public Provenance provenance() {
    return provenance;
  }

  /** Returns the problem's domain or, for a regression, the bounding box of the training inputs. */
  public Box domain() {
    return solution.getDomain();
  }

  /** Returns the names of the inputs, in order. */
  public List<String> coordinates() {
    return domain().names();
  }

  /** Returns the names of the outputs, in order. */
  public List<String> outputs() {
    return solution.outputs();
  }

  /** Returns a row for each point, with the value of each output. */
  public double[][] predict(double[][] points) {
    try (Device device = cpuSupplier.get()) {
      return predict(points, device);
    }
  }

  /** Same as {@link #predict(double[][])}, on the caller's {@code device}. */
  public double[][] predict(double[][] points, Device device) {
    Arrays2D.requireColumnCount(points, domain().dimensions(), "points");
    return transposeAndMask(points, solution.evaluateValues(device, points));
  }

  /** Returns the value of each output at one point. */
  public double[] predictAt(double... point) {
    return predict(new double[][] {point})[0];
  }

  /** Returns the problem's named shapes and formulas, its equations and its exact solution. */
  public Definitions definitions() {
    return definitions;
  }

  /** Parses an expression such as {@code k*u_x}, which may use the problem's names. */
  public Expr expression(String text) {
    return definitions.expression(text, domain(), outputs());
  }

  /** Returns the value of an {@link #expression} at each point. */
  public double[] evaluate(Expr expression, double[][] points) {
    Arrays2D.requireColumnCount(points, domain().dimensions(), "points");
    try (Device device = cpuSupplier.get()) {
      return new DerivedField(solution, expression, false)
          .evaluate(new KernelCache(device), points);
    }
  }

  /**
   * Integrates {@code EXPRESSION} over the region, or {@code EXPRESSION on LOCATION} over that
   * location. The integral is over every coordinate that the location does not fix, including time.
   */
  public Integral integrate(String text) {
    Constraint integrand = definitions.parseIntegrand(text, domain(), outputs());
    try (Device device = cpuSupplier.get()) {
      KernelCache kernels = new KernelCache(device);
      // The estimate of a model that did not converge failed its checks, so it is no bound.
      OptionalDouble relativeError =
          report.status() == Status.NOT_CONVERGED
              ? OptionalDouble.empty()
              : report.accuracy().errorEstimate();
      PointwiseErrorEstimate estimate =
          PointwiseErrorEstimate.of(
              solution,
              List.copyOf(definitions.equations().values()),
              relativeError.orElse(Problem.DEFAULT_TOLERANCE),
              kernels);
      Integral integral =
          new FieldIntegrator(
                  solution, new Region(domain(), definitions.region()), kernels, estimate)
              .integrate(integrand);
      // With no bound, the default tolerance only kept the quadrature from resolving noise.
      return relativeError.isPresent() || DerivedField.isKnown(integrand.residual())
          ? integral
          : new Integral(integral.value(), integral.quadratureError(), OptionalDouble.empty());
    }
  }

  /** Returns whether the model is defined at {@code point}. */
  public boolean covers(double[] point) {
    return solution.isDefinedAt(point);
  }

  /** Returns the box of each patch; for a time-stepped model, of each patch in each step. */
  public List<Box> patches() {
    return solution.getPatchBoxes();
  }

  /**
   * Returns a row for each point, with each output's standard deviation under the posterior. The
   * noise of a new measurement is not included.
   *
   * @throws InputException unless the solver computed a posterior, as {@code bayesian} does
   */
  public double[][] standardDeviation(double[][] points) {
    Posterior posterior =
        posterior()
            .orElseThrow(() ->
                new InputException(
                    "This model has no posterior. Fit it with the solver 'bayesian'."));
    Arrays2D.requireColumnCount(points, domain().dimensions(), "points");
    try (Device device = cpuSupplier.get()) {
      return transposeAndMask(
          points, posterior.computeStandardDeviations(device, getSingleExpansion(), points));
    }
  }

  /** Returns the relative L2 error of the predictions against reference values. */
  public double score(double[][] points, double[][] reference) {
    return score(points, reference, Metric.RELATIVE_L2);
  }

  /** Compares the predictions with reference values, a row for each point. */
  public double score(double[][] points, double[][] reference, Metric metric) {
    return metric.of(predict(points), reference);
  }

  /** Compares the predictions of a single output with reference values. */
  public double score(double[][] points, double[] reference, Metric metric) {
    return score(points, Arrays2D.toColumn(reference), metric);
  }

  /**
   * Returns the features, in the model's coordinates. A prediction is their values times {@link
   * #weights}.
   */
  public Features features() {
    return new Features(getSingleExpansion().space(), cpuSupplier);
  }

  /** Returns a row for each feature, with its weight in each output. */
  public double[][] weights() {
    return Arrays2D.transpose(getSingleExpansion().weights().toArray(double[][]::new));
  }

  /**
   * Returns the posterior of the weights, if the solver computed one.
   *
   * @hidden
   */
  public Optional<Posterior> posterior() {
    return solution instanceof Solution.Linear linear ? linear.posterior() : Optional.empty();
  }

  /**
   * Returns the network, if the model was trained.
   *
   * @hidden
   */
  public Optional<Network> network() {
    return solution instanceof Solution.Trained trained
        ? Optional.of(trained.network())
        : Optional.empty();
  }

  /** Writes the model atomically: {@code file} is either unchanged or complete. */
  public void save(Path file) throws IOException {
    AtomicFile.write(file, out -> ModelFile.write(solution, definitions, report, provenance, out));
  }

  private Expansion getSingleExpansion() {
    if (!(solution instanceof Solution.Linear linear)) {
      throw new InputException(
          solution instanceof Solution.Trained
              ? "A trained model has a network, rather than features and weights."
              : "This model has separate weights for each time step. For a single set, fit"
                  + " with hidden_dim.");
    }
    if (linear.piecewiseExpansion().getPatches().size() > 1) {
      throw new InputException(
          "This model has separate features on each of "
              + linear.piecewiseExpansion().getPatches().size()
              + " patches. For a single set, fit with hidden_dim.");
    }
    return linear.piecewiseExpansion().getPatches().getFirst().expansion();
  }

  private double[][] transposeAndMask(double[][] points, double[][] byOutput) {
    double[][] rows = Arrays2D.transpose(byOutput);
    for (int i = 0; i < rows.length; i++) {
      if (!solution.isDefinedAt(points[i])) {
        Arrays.fill(rows[i], Double.NaN);
      }
    }
    return rows;
  }

  /**
   * Reads a model that evaluates on devices from {@code cpuSupplier}. Hosts call {@code
   * Ulmus.load}.
   *
   * @hidden
   */
  public static Model read(Path file, Supplier<Device> cpuSupplier) throws IOException {
    return ModelFile.read(file, cpuSupplier);
  }
}
