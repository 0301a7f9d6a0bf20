package org.ulmus.compute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;

class DeadlineTest {
  private static String checkAndReturn() {
    Cancellation.check();
    return "finished";
  }

  @Test
  void anExpiredDeadlineUnwindsToItsOwnScopeOnly() {
    assertThat(Deadline.after(-1).tryRun(DeadlineTest::checkAndReturn)).isEmpty();
    assertThat(Deadline.after(1e9).tryRun(DeadlineTest::checkAndReturn)).hasValue("finished");
    assertThat(checkAndReturn()).isEqualTo("finished");
  }

  @Test
  void anInterruptIsNoTimeout() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> Deadline.after(-1).tryRun(DeadlineTest::checkAndReturn))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }
}
