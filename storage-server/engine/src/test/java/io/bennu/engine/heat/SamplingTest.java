package io.bennu.engine.heat;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.key.Key;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SamplingTest {
  private static final long MOST_BYTES = 1 << 20;

  private final AtomicLong clock = new AtomicLong(1_900_000_000_000L);
  private final Heat heat = new Heat(clock::get, MOST_BYTES);

  private void write(long table, int rows, int keyBytes) {
    Touch touch = new Touch(Key.wrap(new byte[keyBytes]), null);
    heat.offer(new Period.Source(table, "", Operation.WRITE), rows, 1, row -> touch);
  }

  private long counted(long table) {
    Traffic traffic = Traffic.of(heat.periods(), Set.of(table), "").get(table);
    return traffic == null
        ? 0
        : traffic.byPeriod(Operation.WRITE).values().stream()
            .mapToLong(HotSpots::count)
            .sum();
  }

  @ParameterizedTest
  @CsvSource({"1, 1000000, 8", "5000, 3, 8", "20, 100, 60000"})
  void memoryIsBounded(int tables, int rows, int keyBytes) {
    for (int period = 0; period < 40; period++) {
      clock.addAndGet(Period.MILLIS);
      for (int table = 0; table < tables; table++) {
        write(table, rows, keyBytes);
      }
      assertThat(heat.periods().stream().mapToLong(Period::byteSize).sum())
          .isBetween(1L, 2 * MOST_BYTES);
    }
  }

  @Test
  void thinnedPeriodsKeepTheirTotal() {
    for (int period = 0; period < 40; period++) {
      clock.addAndGet(Period.MILLIS);
      write(1, 100_000, 8);
    }
    assertThat(counted(1)).isBetween(3_600_000L, 4_400_000L);
  }

  @Test
  void aBusyTableDoesNotHideAQuietOne() {
    write(1, 10_000_000, 8);
    write(2, 3, 8);
    assertThat(counted(2)).isEqualTo(3);
  }

  @Test
  void aLoadIsNoLongerJudgedAfterAMinuteOfOtherTraffic() {
    Touch touch = new Touch(Key.MIN, null);
    heat.offer(new Period.Source(1, "", Operation.BATCHED_WRITE), 200, 1, row -> touch);
    for (int period = 1; period <= 6; period++) {
      clock.addAndGet(Period.MILLIS);
      write(1, 1, 8);
      assertThat(Traffic.of(heat.periods(), Set.of(1L), "").get(1L).recent(Operation.BATCHED_WRITE))
          .hasSize(period < 6 ? 200 : 0);
    }
  }

  @Test
  void keepsAnHour() {
    write(1, 3, 8);
    clock.addAndGet(Heat.KEPT_MILLIS - Period.MILLIS);
    assertThat(counted(1)).isEqualTo(3);
    clock.addAndGet(Period.MILLIS);
    assertThat(counted(1)).isZero();
  }

  @Test
  void goesOnAfterTheClockJumpsBack() {
    write(1, 3, 8);
    clock.addAndGet(-Heat.KEPT_MILLIS);
    write(1, 5, 8);
    assertThat(counted(1)).isEqualTo(5);
  }
}
