package org.ulmus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Detects mutable state that a component retains between calls or shares between threads. */
final class ConcurrencyAssertions {
  private static final int THREAD_COUNT = 4;
  private static final int REPETITION_COUNT = 10;

  private ConcurrencyAssertions() {}

  /**
   * Asserts that {@code task} returns the same result for each thread index concurrently as it does
   * sequentially.
   */
  static void assertConcurrentMatchesSequential(IntFunction<double[][]> task) {
    List<double[][]> expected = IntStream.range(0, THREAD_COUNT).mapToObj(task).toList();
    CyclicBarrier barrier = new CyclicBarrier(THREAD_COUNT);
    ExecutorService executor = Executors.newFixedThreadPool(THREAD_COUNT);
    try {
      for (int repetition = 0; repetition < REPETITION_COUNT; repetition++) {
        List<Future<double[][]>> futures =
            IntStream.range(0, THREAD_COUNT)
                .mapToObj(i -> executor.submit(createBarrierTask(barrier, task, i)))
                .toList();
        for (int i = 0; i < THREAD_COUNT; i++) {
          assertThat(futures.get(i))
              .succeedsWithin(Duration.ofMinutes(1))
              .as("concurrent result, compared with the sequential result")
              .isEqualTo(expected.get(i));
        }
      }
    } finally {
      executor.shutdownNow();
    }
  }

  private static Callable<double[][]> createBarrierTask(
      CyclicBarrier barrier, IntFunction<double[][]> task, int index) {
    return () -> {
      barrier.await();
      return task.apply(index);
    };
  }
}
