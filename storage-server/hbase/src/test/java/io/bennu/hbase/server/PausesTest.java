package io.bennu.hbase.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("hbase")
class PausesTest {
  private long seconds = -100;
  private final Pauses pauses = new Pauses(() -> TimeUnit.SECONDS.toNanos(seconds), 90_000);

  @Test
  void aShortPauseLeavesNoDoubt() {
    seconds += 19;
    assertThat(pauses.leaveDoubt()).isFalse();
    pauses.tick();
    assertThat(pauses.leaveDoubt()).isFalse();
  }

  @Test
  void aLongOneDoesFromBeforeTheNextTickUntilHBaseWouldHaveStopped() {
    seconds += 21;
    assertThat(pauses.leaveDoubt()).isTrue();
    for (int second = 0; second < 5; second++, seconds++) {
      pauses.tick();
      assertThat(pauses.leaveDoubt()).isTrue();
    }
    assertThat(pauses.leaveDoubt()).isFalse();
  }
}
