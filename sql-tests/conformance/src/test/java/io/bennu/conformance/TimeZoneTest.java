package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

@MethodSource("io.bennu.conformance.ServerProcess#thinInAnotherZone")
class TimeZoneTest extends OnEveryUrl {
  private final TimeZone original = TimeZone.getDefault();
  private PreparedStatement upsert;

  @BeforeEach
  void moveToNewYork() throws SQLException {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, moment TIMESTAMP, d DATE)");
    upsert = connection.prepareStatement("UPSERT INTO t VALUES (1, ?, ?)");
  }

  @AfterEach
  void moveBack() {
    TimeZone.setDefault(original);
  }

  private static ResultSet read(Connection on) throws SQLException {
    ResultSet result = on.createStatement().executeQuery("SELECT moment, d FROM t");
    assertThat(result.next()).isTrue();
    return result;
  }

  @Test
  @SuppressWarnings("JavaUtilDate") // The milliseconds are what is tested.
  void literalAndBoundValueAgree() throws SQLException {
    for (String text : List.of(
        "2024-07-01 12:00:00.250",
        "2024-11-03 01:30:00.000",
        "1883-01-01 08:00:00.000",
        "1582-10-04 23:59:59.000",
        "0001-01-01 00:00:00.000",
        "9999-12-31 23:59:59.999")) {
      Timestamp timestamp = Timestamp.valueOf(text);
      bind(upsert, timestamp, new Date(timestamp.getTime())).executeUpdate();
      assertThat(query("SELECT moment, d FROM t WHERE moment = TIMESTAMP '" + text + "'"))
          .containsExactly(text + " | " + text);
      ResultSet result = read(connection);
      assertThat(result.getTimestamp(1)).isEqualTo(timestamp);
      assertThat(result.getDate(2).getTime()).isEqualTo(timestamp.getTime());
      assertThat(result.getObject(1, LocalDateTime.class)).isEqualTo(timestamp.toLocalDateTime());
    }
  }

  @Test
  void timeThatTheClocksSkipIsKept() throws SQLException {
    LocalDateTime skipped = LocalDateTime.parse("2024-03-10T02:30");
    bind(upsert, skipped, skipped.toLocalDate()).executeUpdate();
    ResultSet result = read(connection);
    assertThat(result.getObject(1, LocalDateTime.class)).isEqualTo(skipped);
    assertThat(result.getTimestamp(1)).isEqualTo(Timestamp.valueOf("2024-03-10 03:30:00"));
    assertThat(result.getObject(2, LocalDate.class)).isEqualTo("2024-03-10");
  }

  @Test
  void calendarAndInstantNameTheirZone() throws SQLException {
    Instant instant = Instant.parse("2024-07-01T00:00:00Z");
    Calendar tokyo = Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
    bind(upsert, null, instant).setTimestamp(1, Timestamp.from(instant), tokyo);
    upsert.executeUpdate();
    assertThat(query("SELECT moment, d FROM t"))
        .containsExactly("2024-07-01 09:00:00.000 | 2024-06-30 20:00:00.000");
    ResultSet result = read(connection);
    assertThat(result.getTimestamp(1, tokyo).toInstant()).isEqualTo(instant);
    assertThat(result.getObject(2, Instant.class)).isEqualTo(instant);
  }

  @Test
  void phoenixModeReadsAndWritesInGmt() throws SQLException {
    Connection phoenix = connect("Mode=phoenix");
    Timestamp noon = Timestamp.from(Instant.parse("2024-07-01T12:00:00Z"));
    bind(phoenix.prepareStatement("UPSERT INTO t (k, moment) VALUES (1, ?)"), noon)
        .executeUpdate();
    assertThat(rows(phoenix, "SELECT moment FROM t")).containsExactly("2024-07-01 12:00:00.000");
    assertThat(read(phoenix).getTimestamp(1)).isEqualTo(noon);
  }

  @Test
  void currentTimeIsTakenAtEachExecution() throws Exception {
    TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kolkata"));
    connection = connect(); // The thin driver tells its server the zone when it connects.
    for (int round = 0; round < 2; round++) {
      long before = Sql.markTime();
      run("UPSERT INTO t (k, moment) VALUES (1, CURRENT_TIMESTAMP)");
      assertThat(read(connection).getObject(1, Instant.class).toEpochMilli())
          .isBetween(before, System.currentTimeMillis());
    }
  }
}
