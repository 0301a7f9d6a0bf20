package benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ulmus.Ulmus;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Transpose;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.io.Json;

/**
 * Times every command through the launcher: cold, as a whole process; and warm, as the last of
 * three in-process repeats, which is the time of the Java API. Each case runs at an irregular size
 * and at ten times that size. The argument is the launcher's path.
 *
 * <p>The floor is a lower bound: the time of a case's matrix products at the speed of a large gemm,
 * or the time to copy its file. Adaptive cases have none, because their operation count varies.
 */
public final class CommandBenchmark {
  private static final String PLATE =
      "{domain: {x: [0, 1.3], y: [0, 0.7]}, unknowns: u, equations: lap(lap(u)) = sin(3*x*y),"
          + " conditions: [u = 0 on boundary, lap(u) = 0 on boundary]}";
  private static final String FRONT =
      "{domain: {x: [0, 1], t: [0, 1]}, unknowns: u, let: {k: 1}, equations: u_t = u_xx/(50*k)^2 +"
          + " 3*u*(1 - u^2), conditions: [dn(u) = 0 on boundary, u = cos(3*pi*x)/2 on t = 0]}";
  private static final String LAYERS =
      "{domain: {x: [0, 1], y: [0, 1]}, unknowns: u, let: {k: 1}, equations: lap(u)/(30*k) = u -"
          + " tanh(4*sqrt(k)*(x^2 + y - 0.8)), conditions: dn(u) = 0 on boundary, tolerance: 1e-4}";
  private static final String INVERSE =
      "{domain: {x: [0, 1], t: [0, 1]}, unknowns: u, parameters: {k: 1}, equations: u_t = k*u_xx,"
          + " conditions: [u = 0 on boundary, u = sin(pi*x) on t = 0], data: table.csv}";

  private static final int OUTPUT_COUNT = 37;

  /** The defaults of train: 6 slabs of 8 stages at 40 points, and 501 weights. */
  private static final double STAGE_POINTS = 6 * 8 * 40;

  private static final double WEIGHT_COUNT = 501;

  private record Case(String name, String arguments, double operations, String file) {
    Case(String name, String arguments, double operations) {
      this(name, arguments, operations, "");
    }
  }

  private CommandBenchmark() {}

  /** Returns the cases at a scale of 1 or 10. */
  private static List<Case> createCases(int scale) {
    int featureCount = scale == 1 ? 311 : 983;
    int pointCount = 1709 * scale;
    String plate =
        "solve plate.yaml --set fit.hidden_dim="
            + featureCount
            + " --set fit.points="
            + pointCount
            + " --set fit.";
    double gramOperations = (double) pointCount * featureCount * featureCount;
    int stepCount = 7 * scale;
    String train = "train front.yaml --set train.steps=" + stepCount + " --set train.optimizer=";
    // Three matrix products at two operations per weight, for the value and two derivatives.
    double gradientOperations = stepCount * 18 * STAGE_POINTS * WEIGHT_COUNT;
    int smallRowCount = 113 * scale;
    String targets =
        IntStream.range(0, OUTPUT_COUNT)
            .mapToObj(k -> " --target u" + k)
            .collect(Collectors.joining());
    return List.of(
        new Case("solver qr", plate + "solver=qr", 2 * gramOperations),
        new Case("solver ridge", plate + "solver=ridge", gramOperations),
        new Case("solver rrqr", plate + "solver=rrqr", 2 * gramOperations),
        new Case("solver bayesian", plate + "solver=bayesian", gramOperations),
        new Case("solver tikhonov", plate + "solver=tikhonov", 2 * gramOperations),
        new Case(
            "features fourier",
            plate + "features=fourier --set fit.freq_max=9",
            2 * gramOperations),
        new Case(
            "features sobol",
            plate + "features=sobol --set fit.activation=sin",
            2 * gramOperations),
        new Case("activation by formula", plate + "activation=z*erf(z)", 2 * gramOperations),
        new Case("activation from a plugin", plate + "activation=mish", 2 * gramOperations),
        new Case(
            "wide and short",
            "solve plate.yaml --set fit.hidden_dim=2503 --set fit.boundary_points=41 --set"
                + " fit.points="
                + (smallRowCount - 2 * 41),
            2.0 * 2503 * smallRowCount * smallRowCount),
        new Case(
            "many outputs",
            "fit outputs.csv --set fit.hidden_dim=311 --set fit.w_scale=3 --set"
                + " fit.ridge_lambda=1e-6"
                + targets,
            0.8 * getRowCount(scale) * 311 * (311 + 2 * OUTPUT_COUNT)),
        new Case(
            "optimizer lm",
            train + "lm",
            gradientOperations + stepCount * STAGE_POINTS * WEIGHT_COUNT * WEIGHT_COUNT),
        new Case("optimizer adam", train + "adam", gradientOperations),
        new Case("optimizer lbfgs", train + "lbfgs", gradientOperations),
        new Case("marching", "solve front.yaml --set let.k=" + scale, 0),
        new Case("inverse", "solve inverse.yaml", 0),
        new Case("fit a table", "fit table.csv --target u", 0),
        new Case("patches, and save", "solve layers.yaml --save model.ulm --set let.k=" + scale, 0),
        new Case(
            "predict to a file",
            "predict model.ulm --out values.csv --grid " + (int) (307 * Math.sqrt(scale)),
            0,
            "values.csv"),
        new Case("score", "score model.ulm values.csv", 0, "values.csv"),
        new Case("integrate", "predict model.ulm --integrate u_x^2", 0),
        new Case("plot", "plot model.ulm --out picture.png", 0),
        new Case(
            "export",
            "export model.ulm --out grid.vtu --grid " + (int) (151 * Math.sqrt(scale)),
            0,
            "grid.vtu"));
  }

  private static int getRowCount(int scale) {
    return 5003 * scale;
  }

  /** Writes noisy samples of the first modes of the 1-D heat equation. */
  private static void writeTable(Path file, int scale, List<String> outputs) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    StringBuilder text = new StringBuilder("x,t," + String.join(",", outputs));
    for (int row = 0; row < getRowCount(scale); row++) {
      double x = random.nextDouble();
      double t = random.nextDouble();
      text.append('\n').append(x).append(',').append(t);
      for (int k = 0; k < outputs.size(); k++) {
        text.append(',')
            .append(
                Math.exp(-t) * Math.sin((1 + k / 9.0) * Math.PI * x) + random.nextGaussian() / 100);
      }
    }
    Files.writeString(file, text);
  }

  /** Returns the FLOP/s of the fastest of 100 large matrix products. */
  private static double measureGemmSpeed() {
    try (Ulmus ulmus = Ulmus.open()) {
      Device device = ulmus.device(DeviceSelection.AUTO, 0).device();
      Matrix a = device.allocate(1200, 1200);
      Matrix c = device.allocate(1200, 1200);
      long minNanos = Long.MAX_VALUE;
      for (int i = 0; i < 100; i++) {
        long start = System.nanoTime();
        device.gemm(1, a, Transpose.NO, a, Transpose.NO, 0, c);
        minNanos = Math.min(minNanos, System.nanoTime() - start);
      }
      return 2e9 * Math.pow(1200, 3) / minNanos;
    }
  }

  private static String formatLowerBound(Case benchmarkCase, Path directory, double speed)
      throws IOException {
    if (benchmarkCase.file.isEmpty()) {
      return benchmarkCase.operations == 0
          ? ""
          : String.format(Locale.ROOT, "%.3f", benchmarkCase.operations / speed);
    }
    long start = System.nanoTime();
    Files.copy(
        directory.resolve(benchmarkCase.file),
        directory.resolve("copy"),
        StandardCopyOption.REPLACE_EXISTING);
    return String.format(Locale.ROOT, "%.3f", (System.nanoTime() - start) * 1e-9);
  }

  private static String timeCommand(Path launcher, Path directory, String arguments)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    runCommand(launcher, directory, arguments);
    String cold = String.format(Locale.ROOT, "%.2f", (System.nanoTime() - start) * 1e-9);
    if (!arguments.matches("(solve|train|fit) .*|predict .* --grid .*")) {
      return cold + " |";
    }
    return String.format(
        Locale.ROOT,
        "%s | %.3f",
        cold,
        runCommand(launcher, directory, arguments + " --repeat 3")
            .get("runs")
            .asList(Json::asDouble)
            .get(2));
  }

  private static Json runCommand(Path launcher, Path directory, String arguments)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of(launcher.toString()),
                        Stream.of((arguments + " --json").split(" ", -1)))
                    .toList())
            .directory(directory.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    Json report = Json.read(process.getInputStream().readAllBytes());
    if (process.waitFor() == 2) {
      throw new IllegalStateException(report.get("message").asString());
    }
    return report;
  }

  /** Prints a table of seconds. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path launcher = Path.of(arguments[0]).toAbsolutePath();
    Path directory = Files.createTempDirectory("ulmus-benchmark");
    for (Map.Entry<String, String> problem :
        Map.of("plate", PLATE, "front", FRONT, "layers", LAYERS, "inverse", INVERSE).entrySet()) {
      Files.writeString(directory.resolve(problem.getKey() + ".yaml"), problem.getValue());
    }
    double speed = measureGemmSpeed();
    System.out.printf(Locale.ROOT, "gemm runs at %.0f GFLOP/s%n", speed / 1e9);
    // The first run after a build creates the class archive.
    runCommand(launcher, directory, "plugins");
    Map<String, String> lines = new LinkedHashMap<>();
    for (int scale : new int[] {1, 10}) {
      writeTable(directory.resolve("table.csv"), scale, List.of("u"));
      writeTable(
          directory.resolve("outputs.csv"),
          scale,
          IntStream.range(0, OUTPUT_COUNT).mapToObj(k -> "u" + k).toList());
      for (Case benchmarkCase : createCases(scale)) {
        String times = timeCommand(launcher, directory, benchmarkCase.arguments);
        lines.merge(
            benchmarkCase.name,
            scale == 1 ? times : times + " | " + formatLowerBound(benchmarkCase, directory, speed),
            (small, large) -> small + " | " + large);
      }
    }
    lines.forEach((name, times) -> System.out.println("| " + name + " | " + times + " |"));
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(directory);
  }
}
