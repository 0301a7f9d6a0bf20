package org.ulmus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.ulmus.model.Model;
import org.ulmus.model.Status;
import org.ulmus.problem.Problem;

/** One {@link Ulmus} instance that is shared between threads, interrupted, and closed. */
@Timeout(60)
class UlmusLifecycleTest {
  private static Problem createExponentialProblem(int rate) {
    return Problem.builder()
        .domain("x", 0, 1)
        .domain("y", 0, 1)
        .unknowns("u")
        .let("k", rate)
        .equation("lap(u) = 0")
        .condition("u = exp(-k*x)*cos(k*y) on boundary")
        .tolerance(1e-9)
        .build();
  }

  private static void assertSolved(Model model, int rate) {
    assertThat(model.report().status()).isEqualTo(Status.CONVERGED);
    assertThat(model.predictAt(0.3, 0.6)[0])
        .isCloseTo(Math.exp(-0.3 * rate) * Math.cos(0.6 * rate), within(1e-8));
  }

  @Test
  void concurrentSolvesOnOneInstanceAreIndependent() throws Exception {
    int threadCount = 6;
    CyclicBarrier barrier = new CyclicBarrier(threadCount);
    ExecutorService executor = Executors.newFixedThreadPool(threadCount);
    try (Ulmus ulmus = Ulmus.open()) {
      List<Callable<Model>> tasks =
          IntStream.rangeClosed(1, threadCount)
              .<Callable<Model>>mapToObj(rate ->
                  () -> {
                    barrier.await();
                    return ulmus.solve(createExponentialProblem(rate));
                  })
              .toList();
      List<Future<Model>> results = executor.invokeAll(tasks);
      for (int rate = 1; rate <= threadCount; rate++) {
        assertSolved(results.get(rate - 1).get(), rate);
      }
    } finally {
      executor.shutdownNow();
    }
  }

  @Test
  void interruptCancelsOnlyTheInterruptedSolve() throws Exception {
    Problem longRunningProblem =
        Problem.builder()
            .domain("x", 0, 1)
            .domain("y", 0, 1)
            .domain("z", 0, 1)
            .unknowns("u")
            .equation("lap(u) = 1")
            .tolerance(1e-10)
            .condition("u = 0 on boundary")
            .build();
    CountDownLatch started = new CountDownLatch(1);
    try (Ulmus ulmus = Ulmus.builder().listener(progress -> started.countDown()).open()) {
      CompletableFuture<String> outcome = new CompletableFuture<>();
      Thread worker =
          new Thread(() -> {
            try {
              outcome.complete(ulmus.solve(longRunningProblem).report().message());
            } catch (CancellationException e) {
              outcome.complete(Thread.interrupted() ? "cancelled" : "interrupt flag cleared");
            }
          });
      worker.start();
      started.await();
      assertSolved(ulmus.solve(createExponentialProblem(1)), 1);
      worker.interrupt();
      assertThat(outcome).succeedsWithin(Duration.ofSeconds(10)).isEqualTo("cancelled");
      assertSolved(ulmus.solve(createExponentialProblem(2)), 2);
    }
  }

  @Test
  void closeStopsAllThreadsAndModelRemainsUsable() {
    Set<Thread> initialThreads = Thread.getAllStackTraces().keySet();
    Ulmus ulmus = Ulmus.open();
    Model model = ulmus.solve(createExponentialProblem(8));
    if (Runtime.getRuntime().availableProcessors() > 1) {
      assertThat(findThreadsStartedSince(initialThreads)).isNotEmpty();
    }
    ulmus.close();
    assertThat(findThreadsStartedSince(initialThreads)).isEmpty();
    assertSolved(model, 8);
    assertThat(findThreadsStartedSince(initialThreads)).isEmpty();
    assertThatThrownBy(() -> ulmus.solve(createExponentialProblem(1)))
        .hasMessageContaining("closed");
  }

  private static Set<Thread> findThreadsStartedSince(Set<Thread> initialThreads) {
    Set<Thread> started = new HashSet<>(Thread.getAllStackTraces().keySet());
    started.removeAll(initialThreads);
    return started;
  }
}
