package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** ROW_TIMESTAMP keys that are dates, for clients outside UTC. */
class RowTimestampZoneTest extends OnEveryUrl {
  private static final String CREATE =
      "CREATE TABLE t (n INTEGER NOT NULL, sent %s NOT NULL, v INTEGER,"
          + " PRIMARY KEY (n, sent DESC ROW_TIMESTAMP)) TTL=3600";
  private static final long MINUTE = 60_000;

  private final TimeZone original = TimeZone.getDefault();

  @AfterEach
  void moveBack() {
    TimeZone.setDefault(original);
  }

  private void moveTo(String zone) throws SQLException {
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    connection = connect();
  }

  private void write(int n, long millis) throws SQLException {
    bind(connection.prepareStatement("UPSERT INTO t VALUES (?, ?, 1)"), n, new Timestamp(millis))
        .execute();
  }

  @Test
  void theKeyAgreesWithRealTime() throws SQLException {
    for (String zone : List.of("America/Phoenix", "Asia/Kathmandu")) {
      moveTo(zone);
      run(CREATE.formatted(zone.startsWith("America") ? "TIMESTAMP" : "DATE"));
      run("CREATE INDEX by_v ON t (v)");
      assertThat(query("SHOW CREATE TABLE t").get(0)).contains("AT TIME ZONE '" + zone + "'");
      long now = System.currentTimeMillis();
      write(1, now - 70 * MINUTE);
      write(2, now - 50 * MINUTE);
      run("UPSERT INTO t VALUES (3, NOW(), 1)", "UPSERT INTO t (n, v, x INTEGER) VALUES (4, 1, 1)");
      for (int pass = 0; pass < 2; pass++) {
        assertThat(query("SELECT n FROM t WHERE v = 1 ORDER BY n")).containsExactly("2", "3", "4");
        assertThat(query("SELECT n FROM t WHERE sent = PHOENIX_ROW_TIMESTAMP()"
                + " AND sent = WRITETIME(v) ORDER BY n"))
            .containsExactly("2", "3", "4");
        assertThat(query("SELECT n FROM t WHERE sent BETWEEN NOW() - INTERVAL '5' MINUTE"
                + " AND NOW() + INTERVAL '1' SECOND ORDER BY n"))
            .containsExactly("3", "4");
        assertThat(query("SELECT n FROM t (x INTEGER) WHERE WRITETIME(x) = sent"))
            .containsExactly("4");
        long then = now - 50 * MINUTE;
        String asOf = "SELECT n FROM t FOR SYSTEM_TIME AS OF %s ORDER BY n";
        assertThat(query(asOf.formatted(then))).containsExactly("1", "2");
        assertThat(query(asOf.formatted(then - 1))).containsExactly("1");
        assertThat(query(asOf.formatted("NOW() - INTERVAL '45' MINUTE"))).containsExactly("1", "2");
        assertThat(rows(connect("CurrentSCN=" + then), "SELECT n FROM t")).containsExactly("1");
        run("COMPACT TABLE t");
      }
      run("DROP TABLE t");
    }
  }

  @Test
  void aRowsTimestampIsTheSameWhoeverWritesIt() throws SQLException {
    moveTo("America/Phoenix");
    run(CREATE.formatted("TIMESTAMP"), "UPSERT INTO t VALUES (1, '2999-01-01 10:00:00', 1)");
    Connection phoenix = connect("Mode=phoenix");
    phoenix.setAutoCommit(true);
    Sql.run(phoenix, "UPSERT INTO t VALUES (2, '2999-01-01 10:00:00', 1)");
    long past = System.currentTimeMillis() - MINUTE;
    moveTo("Asia/Tokyo");
    run("DELETE FROM t WHERE n = 1", "UPSERT INTO t VALUES (3, '2999-01-01 10:00:00', 1)");
    assertThat(rows(
            phoenix,
            "SELECT n FROM t WHERE PHOENIX_ROW_TIMESTAMP() = TIMESTAMP '2999-01-01 17:00:00'"))
        .containsExactly("2", "3");
    Sql.run(connect("CurrentSCN=" + past), "UPSERT INTO t (n) VALUES (4)");
    assertThat(rows(phoenix, "SELECT CAST(PHOENIX_ROW_TIMESTAMP() AS BIGINT) FROM t WHERE n = 4"))
        .containsExactly("" + past);

    Sql.run(phoenix, "DROP TABLE t", CREATE.formatted("DATE"));
    assertThat(query("SHOW CREATE TABLE t").get(0)).contains("AT TIME ZONE 'UTC'");
  }
}
