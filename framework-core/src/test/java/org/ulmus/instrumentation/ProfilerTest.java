package org.ulmus.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ProfilerTest {
  @Test
  void timingsListEveryPhaseInOrder() {
    assertThat(Profiler.profile(Profiler::getTimings).keySet())
        .containsExactly("setup", "assembly", "factorization", "estimation", "refinement");
  }

  @Test
  void sumsOperationsOfAllPhases() {
    double operationCount =
        Profiler.profile(profiler -> {
          Profiler.addOperations(2);
          try (var _ = Profiler.enter(Phase.ESTIMATION);
              var _ = Profiler.enter(Phase.FACTORIZATION)) {
            Profiler.addOperations(3);
          }
          return profiler.getOperationCount();
        });

    assertThat(operationCount).isEqualTo(5);
  }

  @Test
  void ignoresOperationsOfOtherThreadsAndNestedProfiles() {
    double operationCount =
        Profiler.profile(profiler -> {
          CompletableFuture.runAsync(
                  () -> Profiler.addOperations(2), task -> new Thread(task).start())
              .join();
          Profiler.profile(nested -> {
            Profiler.addOperations(3);
            return nested;
          });
          return profiler.getOperationCount();
        });

    assertThat(operationCount).isZero();
  }

  @Test
  void hasNoEffectOutsideProfile() {
    Profiler finished = Profiler.profile(profiler -> profiler);
    try (var _ = Profiler.enter(Phase.FACTORIZATION)) {
      Profiler.addOperations(2);
    }

    assertThat(finished.getOperationCount()).isZero();
    assertThat(Profiler.profile(Profiler::getOperationCount)).isZero();
  }
}
