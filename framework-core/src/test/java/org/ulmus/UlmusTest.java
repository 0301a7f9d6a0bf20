package org.ulmus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.compute.DeviceException;
import org.ulmus.expr.Expr;
import org.ulmus.files.ProblemFile;
import org.ulmus.input.InputException;
import org.ulmus.problem.Problem;
import org.ulmus.spi.Activation;

/** Faulty plugins and callbacks, size limits, concurrency and resource leaks. */
class UlmusTest {
  private static final String STEADY =
      "{domain: {x: [0, 1]}, unknowns: u, equations: u_xx = u^2, conditions: u = x on boundary}";
  private static final String HEAT =
      "{domain: {x: [0, 1], t: [0, 0.1]}, unknowns: u, equations: u_t = u_xx, conditions: [u = 0 on"
          + " boundary, u = sin(pi*x) on t = 0], train: {steps: 2}}";

  private record FaultyActivation(String name, UnaryOperator<Expr> formula) implements Activation {
    @Override
    public Expr apply(Expr z) {
      return formula.apply(z);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "steady, throws",
    "steady, undefined",
    "time-stepped, throws",
    "time-stepped, undefined",
    "trained, throws",
    "trained, undefined"
  })
  void errorNamesFaultyPlugin(String kind, String fault) {
    try (Ulmus ulmus =
        Ulmus.builder()
            .register(
                new FaultyActivation(
                    "throws",
                    z -> {
                      throw new IllegalStateException("no formula");
                    }),
                new FaultyActivation("undefined", z -> z.pow(2).negate().minus(1).log()))
            .open()) {
      ProblemFile file =
          ProblemFile.parse(
              kind.equals("steady") ? STEADY : HEAT,
              "fit.activation=" + fault,
              "train.activation=" + fault);
      assertThatThrownBy(
              () -> {
                if (kind.equals("trained")) {
                  ulmus.train(file.problem(), file.trainSettings());
                } else {
                  ulmus.solve(file.problem(), file.settings());
                }
              })
          .isInstanceOf(InputException.class)
          .hasMessageContaining("activation '" + fault + "'");
    }
  }

  private static Problem createProblemWithFailingSource(Runnable failure) {
    return Problem.builder()
        .domain("x", 0, 1)
        .unknowns("u")
        .let(
            "f",
            point -> {
              failure.run();
              return 0;
            })
        .equation("u = f")
        .build();
  }

  @Test
  void propagatesCallbackException() {
    Problem problem =
        createProblemWithFailingSource(() -> {
          throw new IllegalStateException("callback failure");
        });
    assertThatThrownBy(() -> SolverAssertions.ULMUS.solve(problem))
        .isExactlyInstanceOf(IllegalStateException.class);
  }

  @Test
  void convertsOutOfMemoryErrorToDeviceException() {
    Problem problem =
        createProblemWithFailingSource(() -> {
          throw new OutOfMemoryError("Java heap space");
        });

    assertThatThrownBy(() -> SolverAssertions.ULMUS.solve(problem))
        .isInstanceOf(DeviceException.class)
        .hasMessageContaining("raise -Xmx");
  }

  @Test
  void concurrentSolvesMatchSequentialSolves() throws Exception {
    List<Callable<Double>> tasks =
        IntStream.range(0, 8)
            .<Callable<Double>>mapToObj(seed ->
                () ->
                    seed % 2 == 0
                        ? SolverAssertions.solve(STEADY, "seed=" + seed).predictAt(0.3)[0]
                        : SolverAssertions.solve(HEAT, "seed=" + seed).predictAt(0.3, 0.07)[0])
            .toList();
    ExecutorService executor = Executors.newFixedThreadPool(tasks.size());
    try {
      List<Future<Double>> futures = executor.invokeAll(tasks);
      for (int i = 0; i < tasks.size(); i++) {
        assertThat(futures.get(i).get()).isCloseTo(tasks.get(i).call(), within(1e-11));
      }
    } finally {
      executor.shutdown();
    }
  }

  @Test
  void repeatedSolvesLeakNoMemoryOrThreads() {
    ProblemFile file = ProblemFile.parse(STEADY);
    LongSupplier usedHeapBytes =
        () -> {
          System.gc();
          return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        };
    double expected = SolverAssertions.ULMUS.solve(file.problem()).predictAt(0.3)[0];
    long initialHeapBytes = usedHeapBytes.getAsLong();
    int initialThreadCount = Thread.activeCount();
    for (int i = 0; i < 1000; i++) {
      assertThat(SolverAssertions.ULMUS.solve(file.problem()).predictAt(0.3)[0])
          .isCloseTo(expected, within(1e-11));
    }
    assertThat(usedHeapBytes.getAsLong() - initialHeapBytes).isLessThan(4_000_000);
    assertThat(Thread.activeCount()).isLessThanOrEqualTo(initialThreadCount + 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          unknowns    | 101  | u%d                       | ,  | at most 100 unknowns
          region      | 601  | ball([0.5], 1.%04d)       | +  | the maximum is 600
          equations   | 129  | if(x < 0.%03d, 1, 0)      | +  | the maximum is 128
          """)
  void rejectsInputAboveSizeLimit(
      String key, int count, String pattern, String delimiter, String message) {
    String value =
        IntStream.rangeClosed(1, count)
            .mapToObj(i -> String.format(Locale.ROOT, pattern, i))
            .collect(Collectors.joining(delimiter));
    assertThatThrownBy(() ->
            SolverAssertions.solve(
                STEADY, key + "=" + (key.equals("equations") ? "u_xx = " : "") + value))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }
}
