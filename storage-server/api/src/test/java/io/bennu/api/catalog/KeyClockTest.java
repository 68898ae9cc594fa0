package io.bennu.api.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.type.DataType;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyClockTest {
  private static final long HALF_HOUR = 1_800_000;

  private static KeyClock clock(String zone) {
    return KeyClock.of(new Column(0, "", "AT", DataType.DATE, false, null)
        .withGenerator(new Generator.RowTimestamp(zone)));
  }

  private static long expected(long key, ZoneId zone) {
    LocalDateTime local = LocalDateTime.ofInstant(Instant.ofEpochMilli(key), ZoneOffset.UTC);
    ZoneOffsetTransition change = zone.getRules().getTransition(local);
    return (change != null && change.isGap()
            ? change.getInstant()
            : local.atZone(zone).withLaterOffsetAtOverlap().toInstant())
        .toEpochMilli();
  }

  @ParameterizedTest
  @ValueSource(strings = {"America/New_York", "Australia/Lord_Howe", "Pacific/Apia"})
  void timestampsNeverFallAroundAChangeAndBoundTheirKeys(String id) {
    ZoneId zone = ZoneId.of(id);
    KeyClock rising = clock(id);
    KeyClock falling = clock(id);
    Instant at = Instant.parse("2011-01-01T00:00:00Z");
    for (int changes = 0; changes < 4; changes++) {
      at = zone.getRules().nextTransition(at).getInstant();
      long last = 0;
      for (int step = -90; step <= 90; step++) {
        for (int nudge = -1; nudge <= 1; nudge++) {
          long key = at.toEpochMilli() + step * HALF_HOUR + nudge;
          long timestamp = rising.millis(key);
          assertThat(timestamp).isEqualTo(expected(key, zone)).isGreaterThanOrEqualTo(last);
          assertThat(key).isBetween(rising.firstKey(timestamp), rising.lastKey(timestamp));
          last = timestamp;
          long mirrored = 2 * at.toEpochMilli() - key;
          assertThat(falling.millis(mirrored)).isEqualTo(expected(mirrored, zone));
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"America/New_York", "Asia/Tokyo", "UTC"})
  void theLastDateDoesNotOverflow(String id) {
    KeyClock clock = clock(id);
    long timestamp = clock.millis(Long.MAX_VALUE);
    assertThat(timestamp).isGreaterThan(Long.MAX_VALUE - 48 * HALF_HOUR);
    assertThat(clock.lastKey(timestamp)).isEqualTo(Long.MAX_VALUE);
  }
}
