package io.bennu.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Random;
import java.util.TimeZone;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DateConverterTest {
  private static final long SEED = Long.getLong("seed", 1582);

  /** Each day of a year is tried, to meet the changes of the clocks. */
  @ParameterizedTest
  @ValueSource(
      strings = {"UTC", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia", "Europe/Dublin"
      })
  @SuppressWarnings("JavaUtilDate") // The class is the reference.
  void agreesWithTimestamp(String zone) {
    TimeZone original = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    try {
      DateConverter dates = DateConverter.of(false);
      Random random = new Random(SEED);
      for (int year : new int[] {1, 1000, 1582, 1583, 1899, 1900, 1916, 1969, 2011, 2038, 9999}) {
        for (int day = 0; day < 365 * 8; day++) {
          LocalDateTime time = LocalDate.of(year, 1, 1)
              .plusDays(day / 8)
              .atStartOfDay()
              .plusSeconds(random.nextInt(day % 2 == 0 ? 4 * 3600 : 24 * 3600));
          Timestamp timestamp = Timestamp.valueOf(time);
          assertThat(dates.toEpoch(millis(time)))
              .as("seed %d: %s", SEED, time)
              .isEqualTo(timestamp.getTime());
          assertThat(dates.toZoneless(timestamp.getTime()))
              .as("seed %d: %s", SEED, time)
              .isEqualTo(millis(new Timestamp(timestamp.getTime()).toLocalDateTime()));
        }
      }
    } finally {
      TimeZone.setDefault(original);
    }
  }

  private static long millis(LocalDateTime time) {
    return time.toInstant(ZoneOffset.UTC).toEpochMilli();
  }
}
