package benchmarks;

import static java.lang.Math.PI;
import static java.lang.Math.cos;
import static java.lang.Math.exp;
import static java.lang.Math.log;
import static java.lang.Math.pow;
import static java.lang.Math.sin;

import benchmarks.PulseTrain.Waveform;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.special.Erf;

/**
 * Generates problems on which an error estimate is likely to fail, each with an independent
 * reference. {@link HostileProblemBuilder} defines the names L, T, X, Y, s, A and C.
 */
public final class HostileProblems {
  /** The cause of difficulty. Consecutive seeds cycle through the families. */
  public enum Family {
    OFFSETS,
    PULSES,
    PEAKS,
    RESONANCE,
    GROWTH
  }

  private final SplittableRandom random;
  private final HostileProblemBuilder builder;

  private HostileProblems(long seed) {
    random = new SplittableRandom(seed);
    builder = new HostileProblemBuilder(random);
  }

  /** Returns the family of the problem for {@code seed}. */
  public static Family getFamily(long seed) {
    return Family.values()[Math.floorMod(seed, Family.values().length)];
  }

  /** Returns the problem for {@code seed}. */
  public static HostileProblem createProblem(long seed) {
    // Variants cycle too, so any 30 consecutive seeds include all of them.
    int variant = Math.floorMod(Math.floorDiv(seed, Family.values().length), 6);
    return new HostileProblems(seed).createVariant(getFamily(seed), variant);
  }

  private HostileProblem createVariant(Family family, int variant) {
    if (family == Family.OFFSETS) {
      builder.setOffsetRatio(builder.sampleLogUniform(10, 1e6));
    }
    return switch (family) {
      case OFFSETS ->
          switch (variant) {
            case 0 -> createRod();
            case 1 -> createFin();
            case 2 -> createPlate();
            case 3, 4 -> createTwoModeEvolution(variant == 4);
            default -> createRelaxation();
          };
      case PULSES -> createSchedule(variant % 3 == 2 ? 1 : 0);
      case PEAKS ->
          switch (variant) {
            case 0, 1 -> createPeriodicSource();
            case 2 -> createPeakedSource();
            case 3, 4 -> createPeakedInitialValue();
            default -> createHeatedDisk();
          };
      case RESONANCE -> variant == 0 ? createResonantMembrane() : createResonantLine(variant > 3);
      case GROWTH ->
          switch (variant) {
            case 0, 1 -> createParametricResonance();
            case 2 -> createUnstableMode();
            case 3 -> createOddDerivativeGrowth();
            case 4 -> createSaturation();
            default -> createForcedBeam();
          };
    };
  }

  private double sampleConstant(String name, double min, double max) {
    return builder.defineConstant(name, builder.sampleLogUniform(min, max));
  }

  private double sampleInteger(String name, int min, int max) {
    return builder.defineConstant(name, random.nextInt(min, max + 1));
  }

  private HostileProblem createRod() {
    builder.setDomain(1, 0);
    double k = sampleConstant("k", 1, 30);
    sampleConstant("Bi", 0.1, 100);
    return builder.build(
        """
        equations:
          - -L^2*u_xx = A*k^2*sin(k*X)
        conditions:
          - u = C on x = 0
          - %s on x = L
        """
            .formatted(
                random.nextBoolean()
                    ? "u = C + A*sin(k)"
                    : "L*dn(u) + Bi*(u - C) = A*(k*cos(k) + Bi*sin(k))"),
        p -> sin(k * p[0]));
  }

  private HostileProblem createFin() {
    builder.setDomain(1, 0);
    double m = sampleConstant("m", 1, 300);
    builder.addPoints(() -> new double[] {random.nextDouble(Math.min(1, 4 / m))});
    return builder.build(
        """
        equations:
          - L^2*u_xx = m^2*(u - C)
        conditions:
          - u = C + A on x = 0
          - dn(u) = 0 on x = L
        """,
        p -> Math.cosh(m * (1 - p[0])) / Math.cosh(m));
  }

  private HostileProblem createPlate() {
    builder.setDomain(2, 0);
    boolean isRobin = random.nextBoolean();
    double k =
        isRobin
            ? sampleConstant("k", 1, 3)
            : builder.defineConstant("k", PI * (1 + 2 * random.nextInt(2)));
    builder.defineConstant("m", random.nextBoolean() ? 0 : random.nextDouble(1, 10));
    return builder.build(
        """
        equations:
          - -L^2*lap(u) + m^2*(u - C) = A*(2*k^2 + m^2)*cos(k*(X - 0.5))*cos(k*(Y - 0.5))
        conditions:
          - %s on boundary
        """
            .formatted(isRobin ? "L*dn(u) + k*tan(k/2)*(u - C) = 0" : "u = C"),
        p -> cos(k * (p[0] - 0.5)) * cos(k * (p[1] - 0.5)));
  }

  private HostileProblem createTwoModeEvolution(boolean isWave) {
    builder.setDomain(1, isWave ? random.nextDouble(2, 20) : builder.sampleLogUniform(0.1, 3));
    double n = sampleInteger("n", 2, 5);
    double b = sampleConstant("b", 0.01, 1);
    return builder.build(
        """
        equations:
          - %s = (L/pi)^2*u_xx
        conditions:
          - u = C on boundary
          - u = C + A*(sin(pi*X) + b*sin(n*pi*X)) on t = 0
        """
                .formatted(isWave ? "T^2*u_tt" : "T*u_t")
            + (isWave ? "  - u_t = 0 on t = 0\n" : ""),
        p ->
            sin(PI * p[0]) * (isWave ? cos(p[1]) : exp(-p[1]))
                + b * sin(n * PI * p[0]) * (isWave ? cos(n * p[1]) : exp(-n * n * p[1])));
  }

  private HostileProblem createRelaxation() {
    builder.setDomain(0, builder.sampleLogUniform(3, 100));
    double r = sampleConstant("r", 0.03, 10);
    return builder.build(
        """
        equations:
          - T*u_t = r*(C - u) + A*(1 + r^2)*sin(s)
        conditions:
          - u = C + A on t = 0
        """,
        p -> r * sin(p[0]) - cos(p[0]) + 2 * exp(-r * p[0]));
  }

  /** A pulse train as the source of an ODE, or of the first mode of the heat equation. */
  private HostileProblem createSchedule(int spatialDimensions) {
    Waveform waveform = List.of(Waveform.values()).get(random.nextInt(Waveform.values().length));
    double width =
        switch (waveform) {
          case GAUSSIAN, WINDOW -> builder.sampleLogUniform(1e-4, 3e-2);
          case SQUARE_WAVE, RECTIFIED_SINE -> 0.25;
        };
    int count = (int) builder.sampleLogUniform(3, 301);
    PulseTrain train = new PulseTrain(waveform, count, random.nextDouble(0.1, 0.9), width);
    builder.setDomain(spatialDimensions, count);
    builder.addPoints(() ->
        spatialDimensions == 0
            ? new double[] {train.sampleArgument(random)}
            : new double[] {random.nextDouble(), train.sampleArgument(random)});
    builder.addReferenceError(Math.ulp((double) count) / width);
    double r = sampleConstant("r", 0.01, 3);
    double height = sampleConstant("height", 0.05 / width, 1 / width);
    DoubleUnaryOperator amplitude =
        OdeReference.integrate(
            (s, midpoint, w) -> new double[] {height * train.evaluate(s, midpoint) - r * w[0]},
            new double[] {1},
            builder.getCoordinates(spatialDimensions),
            train.getBreakpoints());
    if (spatialDimensions == 0) {
      return builder.build(
          """
          equations:
            - T*u_t = -r*u + A*height*%s
          conditions:
            - u = A on t = 0
          """
              .formatted(train.formatExpression("s")),
          p -> amplitude.applyAsDouble(p[0]));
    }
    return builder.build(
        """
        equations:
          - T*u_t = r*(L/pi)^2*u_xx + A*height*sin(pi*X)*%s
        conditions:
          - u = 0 on boundary
          - u = A*sin(pi*X) on t = 0
        """
            .formatted(train.formatExpression("s")),
        p -> sin(PI * p[0]) * amplitude.applyAsDouble(p[1]));
  }

  private HostileProblem createPeriodicSource() {
    int count = (int) builder.sampleLogUniform(3, 101);
    PulseTrain train =
        new PulseTrain(
            random.nextBoolean() ? Waveform.GAUSSIAN : Waveform.WINDOW,
            count,
            random.nextDouble(0.1, 0.9),
            builder.sampleLogUniform(1e-5 * count, 1e-2));
    builder.setDomain(1, 0);
    builder.addPoints(() -> new double[] {train.sampleArgument(random) / count});
    builder.addReferenceError(Math.ulp((double) count) / train.width());
    double height = sampleConstant("height", 0.01 / train.width(), 1 / train.width());
    // The response to the pulses from zero initial values; a linear term then sets w(1) = 0.
    DoubleUnaryOperator response =
        OdeReference.integrate(
            (x, midpoint, w) ->
                new double[] {w[1], -height * train.evaluate(count * x, count * midpoint)},
            new double[2],
            DoubleStream.concat(Arrays.stream(builder.getCoordinates(0)), DoubleStream.of(0, 1))
                .toArray(),
            Arrays.stream(train.getBreakpoints()).map(argument -> argument / count).toArray());
    return buildPoissonProblem(train.formatExpression(count + "*X"), response);
  }

  /** {@code response} solves -w'' = height * {@code source}, with any boundary values. */
  private HostileProblem buildPoissonProblem(String source, DoubleUnaryOperator response) {
    double left = response.applyAsDouble(0);
    double right = response.applyAsDouble(1);
    return builder.build(
        """
        equations:
          - -L^2*u_xx = A*(1 + height*(%s))
        conditions:
          - u = 0 on boundary
        """
            .formatted(source),
        p -> p[0] * (1 - p[0]) / 2 + response.applyAsDouble(p[0]) - left - p[0] * (right - left));
  }

  /** Gaussians or windows of height 1, whose half-width is {@code width}. */
  private record Peaks(List<Double> centers, double width, boolean isGaussian, String expression) {
    double sum(double x, DoubleUnaryOperator profile) {
      return centers.stream()
          .mapToDouble(center -> profile.applyAsDouble((x - center) / width))
          .sum();
    }

    double sampleCoordinate(SplittableRandom random) {
      return centers.get(random.nextInt(centers.size())) + width * random.nextDouble(-4, 4);
    }
  }

  /** Returns a mirrored pair or a sum of peaks, at least 0.15 from the boundary. */
  private Peaks samplePeaks() {
    double width = sampleConstant("width", 1e-5, 2e-3);
    builder.addReferenceError(Math.ulp(1.0) / width);
    boolean isGaussian = random.nextBoolean();
    String format = isGaussian ? "exp(-((%s)/width)^2)" : "if(abs(%s) < width, 1, 0)";
    if (random.nextInt(3) > 0) {
      double distance = random.nextDouble(0.05, 0.35);
      return new Peaks(
          List.of(0.5 - distance, 0.5 + distance),
          width,
          isGaussian,
          format.formatted("abs(X - 0.5) - " + distance));
    }
    List<Double> centers = random.doubles(random.nextInt(3, 7), 0.15, 0.85).boxed().toList();
    return new Peaks(
        centers,
        width,
        isGaussian,
        centers.stream()
            .map(center -> format.formatted("X - " + center))
            .collect(Collectors.joining(" + ")));
  }

  private HostileProblem createPeakedSource() {
    builder.setDomain(1, 0);
    Peaks peaks = samplePeaks();
    builder.addPoints(() -> new double[] {peaks.sampleCoordinate(random)});
    double height = sampleConstant("height", 0.003 / peaks.width(), 1 / peaks.width());
    DoubleUnaryOperator secondAntiderivative =
        peaks.isGaussian()
            ? z -> (Math.sqrt(PI) * z * Erf.erf(z) + exp(-z * z)) / 2
            : z -> Math.abs(z) < 1 ? (z * z + 1) / 2 : Math.abs(z);
    return buildPoissonProblem(
        peaks.expression(),
        x -> -height * pow(peaks.width(), 2) * peaks.sum(x, secondAntiderivative));
  }

  /** The peaks spread to at most 11 widths, so their free-space solution is 0 on the boundary. */
  private HostileProblem createPeakedInitialValue() {
    builder.setDomain(1, 1);
    Peaks peaks = samplePeaks();
    // A jump in the initial values counts only in the L2 norm, so dense points start after it.
    builder.addPoints(() ->
        new double[] {
          peaks.sampleCoordinate(random), random.nextDouble(peaks.isGaussian() ? 0 : 0.05, 1)
        });
    double d = sampleConstant("d", 0.3, 30);
    double height = sampleConstant("height", 0.1, 10);
    return builder.build(
        """
        equations:
          - T*u_t = d*(width*L)^2*u_xx
        conditions:
          - u = 0 on boundary
          - u = A*(sin(pi*X) + height*(%s)) on t = 0
        """
            .formatted(peaks.expression()),
        p -> {
          double spread = Math.sqrt(4 * d * p[1] + (peaks.isGaussian() ? 1 : 0));
          DoubleUnaryOperator profile =
              peaks.isGaussian()
                  ? z -> exp(-pow(z / spread, 2)) / spread
                  : z -> Erf.erf((z - 1) / spread, (z + 1) / spread) / 2;
          return sin(PI * p[0]) * exp(-d * pow(PI * peaks.width(), 2) * p[1])
              + height * peaks.sum(p[0], profile);
        });
  }

  /** A heated disk inside a circular region, by the method of images. */
  private HostileProblem createHeatedDisk() {
    builder.setDomain(2, 0);
    double center = sampleConstant("center", 0.2, 0.8);
    double radius = sampleConstant("radius", 1e-4, 1e-2);
    double power = sampleConstant("power", 0.003, 1);
    builder.setUniformPoints(() -> sampleDiskPoint(0.5, 0.5));
    builder.addPoints(() -> sampleDiskPoint(center, 3 * radius));
    return builder.build(
        """
        shapes:
          heater: ball([center*L, L/2], radius*L)
        region: ball([L/2, L/2], L/2)
        equations:
          - -L^2*lap(u) = if(inside(heater), 2*A*power/radius^2, 0)
        conditions:
          - u = A*X on boundary
        """,
        p -> {
          double distance = Math.hypot(p[0] - center, p[1] - 0.5);
          double direct =
              distance < radius
                  ? (1 - pow(distance / radius, 2)) / 2 - log(2 * radius)
                  : -log(2 * distance);
          double a = 2 * center - 1;
          return p[0]
              + power * (direct + log(Math.hypot(1 - a * (2 * p[0] - 1), a * (2 * p[1] - 1))));
        });
  }

  private double[] sampleDiskPoint(double centerX, double radius) {
    double distance = radius * Math.sqrt(random.nextDouble());
    double angle = random.nextDouble(2 * PI);
    return new double[] {centerX + distance * cos(angle), 0.5 + distance * sin(angle)};
  }

  /** Defines k such that k^order is 1e-7 to 1e-2 from {@code resonance}^order, relatively. */
  private double sampleWavenumber(double resonance, int order) {
    double detuning = builder.sampleLogUniform(1e-7, 1e-2);
    // Rounding of the coefficients is amplified by 1 / detuning.
    builder.addReferenceError(1e-15 / detuning);
    return builder.defineConstant(
        "k", resonance * pow(1 + (random.nextBoolean() ? detuning : -detuning), 1.0 / order));
  }

  /** Helmholtz's equation or a pinned beam. A small boundary displacement excites the mode. */
  private HostileProblem createResonantLine(boolean isBeam) {
    builder.setDomain(1, 0);
    double k = sampleWavenumber(PI * random.nextInt(1, 61), isBeam ? 4 : 2);
    double b = sampleConstant("b", 0.1, 2);
    double e = builder.defineConstant("e", builder.sampleLogUniform(1e-4, 1) * sin(k));
    return builder.build(
        """
        equations:
          - %s
        conditions:
          - u = A on x = 0
          - u = A*(1 + b + e) on x = L
        """
                .formatted(
                    isBeam
                        ? "L^4*u_xxxx - k^4*u = -A*k^4*(1 + b*X)"
                        : "L^2*u_xx + k^2*u = A*k^2*(1 + b*X)")
            + (isBeam ? "  - u_xx = 0 on boundary\n" : ""),
        p -> {
          double mode = sin(k * p[0]) / sin(k);
          return 1
              + b * p[0]
              + e * (isBeam ? (mode + Math.sinh(k * p[0]) / Math.sinh(k)) / 2 : mode);
        });
  }

  private HostileProblem createResonantMembrane() {
    builder.setDomain(2, 0);
    double m = sampleInteger("m", 1, 6);
    double n = sampleInteger("n", 1, 6);
    double resonance = PI * Math.hypot(m, n);
    double k = sampleWavenumber(resonance, 2);
    double amplitude = builder.sampleLogUniform(1e-4, 1);
    builder.defineConstant("e", amplitude * (k - resonance) * (k + resonance));
    return builder.build(
        """
        equations:
          - L^2*lap(u) + k^2*u = A*(k^2*(1 + X*Y) + e*sin(m*pi*X)*sin(n*pi*Y))
        conditions:
          - u = A*(1 + X*Y) on boundary
        """,
        p -> 1 + p[0] * p[1] + amplitude * sin(m * PI * p[0]) * sin(n * PI * p[1]));
  }

  /** The initial size of a perturbation, and the logarithm of the factor by which it grows. */
  private record Perturbation(double size, double exponent) {}

  /** Defines e, the size of a perturbation that grows 10 to 1e6 times, to between 0.01 and 1. */
  private Perturbation samplePerturbation() {
    double growth = builder.sampleLogUniform(10, 1e6);
    double size = sampleConstant("e", 0.01 / growth, 1 / growth);
    // The initial value 1 + e is rounded.
    builder.addReferenceError(Math.ulp(1.0) / size);
    return new Perturbation(size, log(growth));
  }

  /** Mathieu's equation at its first resonance, where the growth rate is h/4. */
  private HostileProblem createParametricResonance() {
    Perturbation perturbation = samplePerturbation();
    double h = sampleConstant("h", 0.05, 0.4);
    builder.setDomain(0, 4 * perturbation.exponent() / h);
    DoubleUnaryOperator response =
        OdeReference.integrate(
            (s, _, w) -> new double[] {w[1], -(1 + h * cos(2 * s)) * w[0]},
            new double[] {1, 0},
            builder.getCoordinates(0),
            new double[0]);
    return builder.build(
        """
        equations:
          - T^2*u_tt = -(1 + h*cos(2*s))*(u - A)
        conditions:
          - u = A*(1 + e) on t = 0
          - u_t = 0 on t = 0
        """,
        p -> 1 + perturbation.size() * response.applyAsDouble(p[0]));
  }

  private HostileProblem createUnstableMode() {
    Perturbation perturbation = samplePerturbation();
    double n = sampleInteger("n", 2, 4);
    builder.setDomain(1, perturbation.exponent() / (n * n - 1));
    return builder.build(
        """
        equations:
          - T*u_t = (L/pi)^2*u_xx + n^2*u
        conditions:
          - u = 0 on boundary
          - u = A*(sin(n*pi*X) + e*sin(pi*X)) on t = 0
        """,
        p -> sin(n * PI * p[0]) + perturbation.size() * exp((n * n - 1) * p[1]) * sin(PI * p[0]));
  }

  /** Diffusion makes the system well posed, with its largest growth rate, 1/2, at wavenumber k. */
  private HostileProblem createOddDerivativeGrowth() {
    Perturbation perturbation = samplePerturbation();
    double k = builder.defineConstant("k", 2 * PI * random.nextInt(1, 16));
    builder.setDomain(1, 2 * perturbation.exponent());
    return builder.build(
        """
        periodic: [x]
        equations:
          - T*u_t = L/k*v_x + (L/k)^2*u_xx/2
          - T*v_t = -L/k*u_x + (L/k)^2*v_xx/2
        conditions:
          - u = A*(1 + e*sin(k*X)) on t = 0
          - v = A*(1 - e*cos(k*X)) on t = 0
        """,
        List.of(
            p -> 1 + perturbation.size() * exp(p[1] / 2) * sin(k * p[0]),
            p -> 1 - perturbation.size() * exp(p[1] / 2) * cos(k * p[0])));
  }

  /** The logistic equation comes within exp(-r) of saturation, and returns at s = pi. */
  private HostileProblem createSaturation() {
    builder.setDomain(0, random.nextDouble(4.5, 6));
    double r = sampleConstant("r", 3, 50);
    builder.addPoints(() -> new double[] {PI + random.nextDouble(-4, 4) / r});
    return builder.build(
        """
        equations:
          - T*u_t = r*cos(s)*u*(1 - u/A)
        conditions:
          - u = A/2 on t = 0
        """,
        p -> 1 / (1 + exp(-r * sin(p[0]))));
  }

  /** A pinned beam that starts at rest. Mode n has the angular frequency n^2. */
  private HostileProblem createForcedBeam() {
    builder.setDomain(1, random.nextDouble(5, 30));
    double n = sampleInteger("n", 2, 5);
    double omega =
        random.nextBoolean()
            ? sampleConstant("omega", 0.3, 0.95)
            : sampleConstant("omega", 1.05, 3);
    return builder.build(
        """
        equations:
          - T^2*u_tt + (L/pi)^4*u_xxxx = A*(sin(pi*X) + sin(n*pi*X))*sin(omega*s)
        conditions:
          - u = 0 on boundary
          - u_xx = 0 on boundary
          - u = 0 on t = 0
          - u_t = 0 on t = 0
        """,
        p ->
            DoubleStream.of(1, n)
                .map(mode ->
                    sin(mode * PI * p[0])
                        * (sin(omega * p[1]) - omega / (mode * mode) * sin(mode * mode * p[1]))
                        / (pow(mode, 4) - omega * omega))
                .sum());
  }
}
