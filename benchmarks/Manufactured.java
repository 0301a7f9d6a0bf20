package benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.ulmus.Ulmus;
import org.ulmus.expr.Expr;
import org.ulmus.fit.FitSettings;
import org.ulmus.geometry.Shape;
import org.ulmus.model.Report;
import org.ulmus.model.Status;
import org.ulmus.problem.Location;
import org.ulmus.problem.Problem;
import org.ulmus.problem.ProblemBuilder;

/**
 * Solves random problems with manufactured solutions, and counts false reports of convergence. The
 * operator, solution, shape, conditions and units are random. The arguments are the number of
 * problems and, optionally, their tolerance, which is otherwise random too.
 */
public final class Manufactured {
  private static final Expr U = Expr.unknown("u");

  private final SplittableRandom random;
  private final ProblemBuilder builder = Problem.builder();

  /** The coordinates, their ranges, and the same scaled to [0, 1]. */
  private final List<Expr> coordinates = new ArrayList<>();

  private final List<double[]> ranges = new ArrayList<>();
  private final List<Expr> scaled = new ArrayList<>();

  private final double fixedTolerance;

  private Manufactured(long seed, double tolerance) {
    fixedTolerance = tolerance;
    random = new SplittableRandom(seed);
  }

  /**
   * Returns the problem for {@code seed}, with its exact solution. A {@code tolerance} of 0 selects
   * a random one.
   */
  public static Problem createProblem(long seed, double tolerance) {
    return new Manufactured(seed, tolerance).build();
  }

  private Problem build() {
    int family = random.nextInt(13);
    if (family > 9) {
      return family == 12 ? createOscillatorProblem() : createEvolutionProblem(family == 11);
    }
    return family == 5
        ? createStokesProblem()
        : family == 9
            ? createInterfaceProblem()
            : family > 5 ? createShapeProblem(family) : createScalarProblem(family);
  }

  /** Diffusion in a shape, which may be nonlinear, with a peak or a front in the solution. */
  private Problem createShapeProblem(int family) {
    int spatialDimensions = random.nextInt(8) == 0 ? 3 : 2;
    double length = Math.pow(10, random.nextDouble(-6, 6));
    for (int axis = 0; axis < spatialDimensions; axis++) {
      addAxis("xyz".substring(axis, axis + 1), length);
    }
    double unit = Math.pow(10, random.nextDouble(-6, 6));
    Expr unscaled = sampleSolution(spatialDimensions == 3 ? 1.5 : 5);
    Expr sharpFeature =
        spatialDimensions == 3 || random.nextBoolean()
            ? Expr.ZERO
            : random.nextBoolean()
                ? sampleRidge(1).times(random.nextDouble(10, 30)).tanh()
                : sampleSquaredDistance(0.3, 0.7)
                    .times(-Math.pow(10, random.nextDouble(2, 4)))
                    .exp();
    Expr solution = (family == 6 ? unscaled : unscaled.times(0.3)).plus(sharpFeature).times(unit);
    builder.region(sampleShape(spatialDimensions)).unknowns("u").exact("u", solution);
    long operatorSeed = random.nextLong();
    UnaryOperator<Expr> operator =
        f ->
            family == 6
                ? applyLinearOperator(0, f, operatorSeed)
                : applyNonlinearOperator(f.dividedBy(unit), operatorSeed);
    builder.equation(operator.apply(U), operator.apply(solution));
    Expr difference = U.minus(solution);
    Expr normalDerivative =
        IntStream.range(0, spatialDimensions)
            .mapToObj(axis ->
                differentiate(difference, axis, 1)
                    .times(builder.expression("dn(" + coordinates.get(axis) + ")")))
            .reduce(Expr.ZERO, Expr::plus);
    Expr left = scaled.get(0).lessThan(Expr.constant(random.nextDouble(0.45, 0.55)));
    if (random.nextBoolean()) {
      builder.condition(difference, Expr.ZERO, Location.boundary());
    } else {
      // In family 8, the Robin term is nonlinear too.
      Expr robinTerm =
          family == 8
              ? U.dividedBy(unit)
                  .pow(3)
                  .minus(solution.dividedBy(unit).pow(3))
                  .times(unit)
                  .plus(difference)
              : difference.times(3);
      builder
          .condition(difference, Expr.ZERO, Location.boundary().where(left))
          .condition(
              normalDerivative.plus(robinTerm), Expr.ZERO, Location.boundary().where(left.not()));
    }
    return builder.tolerance(sampleTolerance(spatialDimensions == 3 ? 7 : 10)).build();
  }

  /** Time-dependent nonlinear diffusion: a traveling front in 1-D, or a 2-D shape. */
  private Problem createEvolutionProblem(boolean hasShape) {
    int spatialDimensions = hasShape ? 2 : 1;
    double length = Math.pow(10, random.nextDouble(-6, 6));
    for (int axis = 0; axis < spatialDimensions; axis++) {
      addAxis("xy".substring(axis, axis + 1), length);
    }
    addAxis("t", Math.pow(10, random.nextDouble(-6, 6)));
    double unit = Math.pow(10, random.nextDouble(-6, 6));
    Expr unscaled =
        hasShape
            ? sampleSolution(2).times(0.3)
            : sampleSolution(5)
                .times(0.3)
                .plus(sampleRidge(1).times(random.nextDouble(5, 30)).tanh());
    if (hasShape) {
      builder.region(sampleShape(spatialDimensions));
    }
    double diffusivity = random.nextDouble(0.02, 1);
    double reaction = random.nextDouble(3);
    UnaryOperator<Expr> operator =
        f -> {
          Expr sum =
              differentiate(f, spatialDimensions, 1)
                  .plus(f.times(differentiate(f, 0, 1)))
                  .plus(f.pow(3).times(reaction));
          for (int axis = 0; axis < spatialDimensions; axis++) {
            sum = sum.minus(differentiate(f, axis, 2).times(diffusivity));
          }
          return sum;
        };
    Expr solution = unscaled.times(unit);
    return builder
        .unknowns("u")
        .exact("u", solution)
        .equation(operator.apply(U.dividedBy(unit)), operator.apply(unscaled))
        .condition(U, solution, Location.boundary())
        .condition(U, solution, Location.at("t", ranges.get(spatialDimensions)[0]))
        .tolerance(sampleTolerance(hasShape ? 6 : 9))
        .build();
  }

  /** A nonlinear oscillator, coupled to a second unknown that is stiff or algebraic. */
  private Problem createOscillatorProblem() {
    addAxis("t", Math.pow(10, random.nextDouble(-6, 6)));
    double unit = Math.pow(10, random.nextDouble(-6, 6));
    Expr first = sampleSolution(30);
    Expr second = sampleSolution(10);
    Expr v = Expr.unknown("v").dividedBy(unit);
    double stiffness = random.nextDouble(10, 400);
    double inertia = random.nextBoolean() ? 0 : Math.pow(10, random.nextDouble(-8, -1));
    BinaryOperator<Expr> oscillator =
        (f, g) ->
            differentiate(f, 0, 2)
                .plus(differentiate(f, 0, 1))
                .plus(f.times(stiffness))
                .plus(f.pow(3))
                .plus(g);
    BinaryOperator<Expr> relaxation =
        (f, g) -> differentiate(g, 0, 1).times(inertia).plus(g).plus(g.pow(3)).minus(f);
    Location start = Location.at("t", ranges.get(0)[0]);
    builder
        .unknowns("u", "v")
        .exact("u", first)
        .exact("v", second.times(unit))
        .equation(oscillator.apply(U, v), oscillator.apply(first, second))
        .equation(relaxation.apply(U, v), relaxation.apply(first, second))
        .condition(U, first, start)
        .condition(differentiate(U, 0, 1), differentiate(first, 0, 1), start);
    if (inertia > 0) {
      builder.condition(v, second, start);
    }
    return builder.tolerance(sampleTolerance(10)).build();
  }

  private Expr applyNonlinearOperator(Expr f, long seed) {
    SplittableRandom operatorRandom = new SplittableRandom(seed);
    Expr conductivity = f.times(f).times(operatorRandom.nextDouble(1)).plus(1);
    Expr sum =
        f.times(differentiate(f, 0, 1))
            .times(operatorRandom.nextDouble(-3, 3))
            .minus(f.pow(3).times(operatorRandom.nextDouble(10)));
    for (int axis = 0; axis < coordinates.size(); axis++) {
      sum = sum.plus(differentiate(conductivity.times(differentiate(f, axis, 1)), axis, 1));
    }
    return sum;
  }

  private Shape sampleShape(int spatialDimensions) {
    double size = ranges.get(0)[1] - ranges.get(0)[0];
    Shape ball =
        Shape.ball(
            samplePoint(spatialDimensions, 0.45, 0.55), size * random.nextDouble(0.35, 0.45));
    Shape hole =
        Shape.ball(samplePoint(spatialDimensions, 0.3, 0.7), size * random.nextDouble(0.03, 0.2));
    return switch (random.nextInt(spatialDimensions == 3 ? 3 : 6)) {
      case 0 -> ball;
      case 1 -> Shape.domain().minus(hole);
      case 2 ->
          Shape.domain()
              .minus(
                  Shape.box(
                      samplePoint(spatialDimensions, 0.3, 0.7),
                      samplePoint(spatialDimensions, 1.1, 1.2)));
      case 3 ->
          ball.union(
                  Shape.box(
                      samplePoint(spatialDimensions, 0.05, 0.2),
                      samplePoint(spatialDimensions, 0.5, 0.6)))
              .minus(hole);
      case 4 ->
          ball.intersection(
              Shape.box(
                  samplePoint(spatialDimensions, 0.1, 0.3),
                  samplePoint(spatialDimensions, 0.7, 1)));
      default ->
          Shape.polygon(
              IntStream.range(0, 7)
                  .mapToObj(i -> {
                    double radius = random.nextDouble(0.2, 0.5);
                    return IntStream.range(0, 2)
                        .mapToDouble(axis ->
                            ranges.get(axis)[0]
                                + size
                                    * (0.5
                                        + radius
                                            * Math.cos(2 * Math.PI * i / 7 - axis * Math.PI / 2)))
                        .toArray();
                  })
                  .toArray(double[][]::new));
    };
  }

  private double[] samplePoint(int spatialDimensions, double min, double max) {
    return IntStream.range(0, spatialDimensions)
        .mapToDouble(axis ->
            ranges.get(axis)[0]
                + (ranges.get(axis)[1] - ranges.get(axis)[0]) * random.nextDouble(min, max))
        .toArray();
  }

  /**
   * Two conductors. With w zero on the interface, w/k + c is continuous there, and so is its flux.
   */
  private Problem createInterfaceProblem() {
    int spatialDimensions = 1 + random.nextInt(2);
    for (int axis = 0; axis < spatialDimensions; axis++) {
      addAxis("xy".substring(axis, axis + 1), Math.pow(10, random.nextDouble(-6, 6)));
    }
    Expr levelSet =
        random.nextBoolean()
            ? sampleSquaredDistance(0.4, 0.6).minus(random.nextDouble(0.01, 0.1))
            : scaled
                .get(0)
                .minus(random.nextDouble(0.3, 0.7))
                .plus(scaled.get(spatialDimensions - 1).minus(0.5).times(random.nextInt(2) * 0.4));
    double inner = Math.pow(10, random.nextDouble(-3, 3));
    Expr conductivity = levelSet.lessThan(Expr.ZERO).select(Expr.constant(inner), Expr.ONE);
    Expr w = levelSet.times(sampleSolution(4));
    double unit = Math.pow(10, random.nextDouble(-6, 6));
    Expr solution = w.dividedBy(conductivity).plus(random.nextDouble()).times(unit);
    Expr diffusion =
        IntStream.range(0, spatialDimensions)
            .mapToObj(axis -> differentiate(conductivity.times(differentiate(U, axis, 1)), axis, 1))
            .reduce(Expr.ZERO, Expr::plus);
    return builder
        .unknowns("u")
        .exact("u", solution)
        .equation(diffusion, computeLaplacian(w).times(unit))
        .condition(U, solution, Location.boundary())
        .tolerance(sampleTolerance(10))
        .build();
  }

  private double sampleTolerance(int maxDigits) {
    int digits = random.nextInt(3, maxDigits + 1);
    return fixedTolerance > 0 ? fixedTolerance : Math.pow(10, -digits);
  }

  private Expr sampleSquaredDistance(double min, double max) {
    return scaled.stream()
        .map(coordinate -> coordinate.minus(random.nextDouble(min, max)).pow(2))
        .reduce(Expr.ZERO, Expr::plus);
  }

  /** Stokes flow, with the pressure scaled independently and fixed at one corner. */
  private Problem createStokesProblem() {
    addAxis("x", Math.pow(10, random.nextDouble(-6, 6)));
    addAxis("y", Math.pow(10, random.nextDouble(-6, 6)));
    double unit = Math.pow(10, random.nextDouble(-6, 6));
    Expr stream = sampleSolution(random.nextDouble(1, 5));
    List<Expr> exact =
        List.of(
            differentiate(stream, 1, 1),
            differentiate(stream, 0, 1).negate(),
            sampleSolution(3).times(unit));
    List<String> names = List.of("u", "v", "p");
    builder.unknowns("u", "v", "p");
    List<Expr> differences = new ArrayList<>();
    for (int k = 0; k < 3; k++) {
      builder.exact(names.get(k), exact.get(k));
      differences.add(Expr.unknown(names.get(k)).minus(exact.get(k)));
    }
    for (int axis = 0; axis < 2; axis++) {
      builder.equation(
          computeLaplacian(differences.get(axis)),
          differentiate(differences.get(2), axis, 1).dividedBy(unit));
      builder.condition(differences.get(axis), Expr.ZERO, Location.boundary());
    }
    return builder
        .equation(
            differentiate(differences.get(0), 0, 1),
            differentiate(differences.get(1), 1, 1).negate())
        .condition(
            differences.get(2),
            Expr.ZERO,
            Location.at("x", ranges.get(0)[0]).and("y", ranges.get(1)[0]))
        .tolerance(sampleTolerance(8))
        .build();
  }

  private Problem createScalarProblem(int family) {
    boolean isTimeDependent = family >= 3;
    int spatialDimensions = isTimeDependent ? 1 : 1 + random.nextInt(family == 2 ? 2 : 3);
    double length = Math.pow(10, random.nextDouble(-6, 6));
    for (int axis = 0; axis < spatialDimensions; axis++) {
      addAxis("xyz".substring(axis, axis + 1), length * random.nextDouble(1, 2));
    }
    if (isTimeDependent) {
      addAxis("t", Math.pow(10, random.nextDouble(-6, 6)));
    }
    Expr solution =
        sampleSolution(spatialDimensions == 3 ? 2 : 10)
            .times(Math.pow(10, random.nextDouble(-6, 6)));
    long operatorSeed = random.nextLong();
    builder.unknowns("u").exact("u", solution);
    builder.equation(
        applyLinearOperator(family, U, operatorSeed),
        applyLinearOperator(family, solution, operatorSeed));
    for (int axis = 0; axis < spatialDimensions; axis++) {
      for (int face = 0; face < 2; face++) {
        addConditions(solution, axis, face, family == 2);
      }
    }
    for (int order = 0; isTimeDependent && order <= family - 3; order++) {
      builder.condition(
          differentiate(U, spatialDimensions, order),
          differentiate(solution, spatialDimensions, order),
          Location.at("t", ranges.get(spatialDimensions)[0]));
    }
    return builder.tolerance(sampleTolerance(spatialDimensions == 3 ? 7 : 10)).build();
  }

  private void addAxis(String name, double width) {
    double low = width * random.nextDouble(-3, 3);
    builder.domain(name, low, low + width);
    coordinates.add(Expr.coordinate(name));
    ranges.add(new double[] {low, low + width});
    scaled.add(Expr.coordinate(name).minus(low).dividedBy(width));
  }

  /** A plane wave plus a Gaussian, a front, a nearby pole or a second wave. */
  private Expr sampleSolution(double frequency) {
    Expr wave = sampleRidge(frequency).sin();
    Expr distance = sampleSquaredDistance(0, 1);
    Expr extra =
        switch (random.nextInt(4)) {
          case 0 -> distance.times(-frequency * random.nextDouble(2)).exp();
          case 1 -> sampleRidge(frequency / 4).tanh();
          case 2 -> distance.times(frequency * random.nextDouble(0.3)).plus(1).pow(-1);
          default -> sampleRidge(2 * frequency).cos().times(sampleRidge(1).exp());
        };
    return wave.plus(extra.times(Math.pow(10, random.nextDouble(-4, 1))));
  }

  private Expr sampleRidge(double steepness) {
    Expr sum = Expr.constant(random.nextDouble(-1, 1));
    for (Expr coordinate : scaled) {
      sum = sum.plus(coordinate.minus(0.5).times(random.nextDouble(-steepness, steepness)));
    }
    return sum;
  }

  /**
   * Advection-diffusion-reaction, Helmholtz, biharmonic, heat or wave operator, by {@code family}.
   */
  private Expr applyLinearOperator(int family, Expr f, long seed) {
    SplittableRandom operatorRandom = new SplittableRandom(seed);
    int spatialDimensions = family >= 3 ? 1 : coordinates.size();
    Expr conductivity = scaled.get(0).times(operatorRandom.nextDouble(3)).sin().times(0.6).plus(1);
    Expr diffusion = Expr.ZERO;
    for (int axis = 0; axis < spatialDimensions; axis++) {
      diffusion =
          diffusion.plus(differentiate(conductivity.times(differentiate(f, axis, 1)), axis, 1));
    }
    return switch (family) {
      case 0 ->
          diffusion
              .plus(differentiate(f, 0, 1).times(operatorRandom.nextDouble(-8, 8)))
              .minus(f.times(operatorRandom.nextDouble(30)));
      case 1 ->
          diffusion.plus(f.times(operatorRandom.nextDouble(spatialDimensions == 3 ? 8 : 100)));
      case 2 -> computeLaplacian(computeLaplacian(f)).plus(f.times(conductivity));
      case 3 -> differentiate(f, 1, 1).minus(diffusion.times(operatorRandom.nextDouble(0.02, 1)));
      default -> differentiate(f, 1, 2).minus(diffusion.times(operatorRandom.nextDouble(0.2, 4)));
    };
  }

  private Expr computeLaplacian(Expr f) {
    Expr sum = Expr.ZERO;
    for (int axis = 0; axis < coordinates.size(); axis++) {
      sum = sum.plus(differentiate(f, axis, 2));
    }
    return sum;
  }

  /** Differentiates {@code f} with respect to the scaled coordinate of {@code axis}. */
  private Expr differentiate(Expr f, int axis, int order) {
    double[] range = ranges.get(axis);
    return f.diff(coordinates.get(axis), order).times(Math.pow(range[1] - range[0], order));
  }

  private void addConditions(Expr solution, int axis, int face, boolean isBiharmonic) {
    Location location = Location.at(coordinates.get(axis).name(), ranges.get(axis)[face]);
    Expr difference = U.minus(solution);
    if (isBiharmonic) {
      builder.condition(
          differentiate(difference, axis, 1 + random.nextInt(2)), Expr.ZERO, location);
    }
    // Dirichlet, Neumann or Robin.
    int kind = isBiharmonic ? 0 : random.nextInt(3);
    Expr normalDerivative = differentiate(difference, axis, 1).times(2 * face - 1);
    builder.condition(
        kind == 0 ? difference : normalDerivative.plus(difference.times(3 * (kind - 1))),
        Expr.ZERO,
        location);
  }

  /** Prints a line for each failure, and then the totals. */
  public static void main(String[] arguments) {
    int problemCount = Integer.parseInt(arguments[0]);
    int convergedCount = 0;
    int falseConvergenceCount = 0;
    double maxToleranceRatio = 0;
    double maxEstimateRatio = 0;
    double seconds = 0;
    try (Ulmus ulmus = Ulmus.open()) {
      for (int seed = 0; seed < problemCount; seed++) {
        Problem problem =
            createProblem(seed, arguments.length > 1 ? Double.parseDouble(arguments[1]) : 0);
        Report report = ulmus.solve(problem, FitSettings.defaults().seed(seed)).report();
        double error = report.accuracy().error().orElseThrow();
        seconds += report.effort().seconds();
        if (report.status() == Status.CONVERGED) {
          convergedCount++;
          falseConvergenceCount += error > problem.tolerance() ? 1 : 0;
          maxToleranceRatio = Math.max(maxToleranceRatio, error / problem.tolerance());
          maxEstimateRatio =
              Math.max(maxEstimateRatio, error / report.accuracy().errorEstimate().orElseThrow());
        } else {
          System.out.printf(
              Locale.ROOT, "seed %d, error %.1e: %s%n", seed, error, report.message());
        }
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%d of %d converged in %.0f s, %d of them falsely. Among them the error is at most %.2f"
            + " times the tolerance, and %.2f times its estimate.%n",
        convergedCount,
        problemCount,
        seconds,
        falseConvergenceCount,
        maxToleranceRatio,
        maxEstimateRatio);
  }
}
