package io.bennu.api.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MomentTest {
  @ParameterizedTest
  @CsvSource(delimiterString = " => ", textBlock = """
      2024-07-01 12:00:00.0019 => 2024-07-01T16:00:00.001Z
      2024-07-01T12:00:00Z => 2024-07-01T12:00:00Z
      2024-07-01 12:00+02:00 => 2024-07-01T10:00:00Z
      1719835200000 => 2024-07-01T12:00:00Z
      2024 => 2024-01-01T05:00:00Z
      # Skipped: five minutes before 03:02.
      2024-03-10 02:57 => 2024-03-10T06:57:00Z
      # Repeated: the second coming, unless that is still ahead.
      2024-11-03 01:30 => 2024-11-03T06:30:00Z
      2224-11-07 01:30 => 2224-11-07T05:30:00Z
      """)
  void readsTextInTheClientsZone(String text, Instant expected) {
    assertThat(Moment.millis(text, ZoneId.of("America/New_York")))
        .isEqualTo(expected.toEpochMilli());
  }
}
