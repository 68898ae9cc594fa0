package io.bennu.conformance;

import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Staging;
import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** SYSTEM.HEAT and SYSTEM.HOT_SPOTS. Each margin is many times the error of a sample. */
@Tag("hbase")
class HeatTest {
  private static final int ROWS = 6_400;
  private static final String UPSERT = "UPSERT INTO t (k, v) VALUES (?, 1)";
  private static final String GET = "SELECT v FROM t WHERE k = ?";

  private final SplittableRandom random = new SplittableRandom(1);
  private final TestDatabase database = TestDatabase.create(TestDatabase.Kind.MEM);
  private Connection connection;

  @BeforeEach
  void connect() throws SQLException {
    connection = database.connect();
  }

  @AfterEach
  void close() throws Exception {
    connection.close();
    database.close();
  }

  /** Every key below {@link #ROWS}, in no order. */
  private void fill(String options) throws SQLException {
    run(connection, "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER, f.w INTEGER) " + options);
    write(connection, UPSERT, ROWS, i -> i * 2_473 % ROWS);
  }

  private static void write(Connection on, String sql, int count, IntUnaryOperator key)
      throws SQLException {
    try (PreparedStatement upsert = on.prepareStatement(sql)) {
      for (int i = 0; i < count; i++) {
        upsert.setInt(1, key.applyAsInt(i));
        upsert.addBatch();
      }
      upsert.executeBatch();
    }
  }

  private void read(String sql, int count, IntUnaryOperator key) throws SQLException {
    try (PreparedStatement query = connection.prepareStatement(sql)) {
      for (int i = 0; i < count; i++) {
        query.setInt(1, key.applyAsInt(i));
        query.executeQuery().close();
      }
    }
  }

  private static List<String> spots(Connection on) throws SQLException {
    return rows(on, "SELECT operation, kind, salt_helps FROM system.hot_spots");
  }

  private static long number(Connection on, String sql) throws SQLException {
    return Long.parseLong(rows(on, sql).get(0));
  }

  @ParameterizedTest
  @MethodSource("io.bennu.conformance.TestDatabase#ofEveryKind")
  void lightTrafficIsCountedExactly(TestDatabase kind) throws SQLException {
    try (Connection on = kind.connect()) {
      run(on, "CREATE TABLE s.t (k VARCHAR PRIMARY KEY, v INTEGER)");
      run(on, "UPSERT INTO s.t VALUES ('a', 1), ('b', 1), ('c', 1)");
      run(on, "UPSERT INTO s.t VALUES ('b', 2)");
      rows(on, "SELECT * FROM s.t WHERE k = 'c'");
      rows(on, "SELECT * FROM s.t WHERE k >= 'b'");
      rows(on, "SELECT * FROM s.t ORDER BY k DESC LIMIT 1");

      assertThat(rows(on, """
              SELECT table_schema, range_number, start_key, SUM(read_count), SUM(write_count)
              FROM system.heat WHERE table_name = 'T' GROUP BY 1, 2, 3 ORDER BY 2"""))
          .containsExactly(
              "S | 1 | ('a') | 0 | 1", "S | 2 | ('b') | 1 | 2", "S | 3 | ('c') | 3 | 1");
      assertThat(spots(on)).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void evenTrafficIsEstimatedAndHasNoHotSpot(boolean compacted) throws SQLException {
    fill("");
    if (compacted) {
      run(connection, "COMPACT TABLE t");
    }
    read(GET, 20_000, i -> random.nextInt(ROWS));

    assertThat(spots(connection)).isEmpty();
    assertThat(number(connection, "SELECT COUNT(DISTINCT start_key) FROM system.heat"))
        .isEqualTo(32);
    assertThat(number(connection, "SELECT SUM(read_count) FROM system.heat"))
        .isBetween(14_000L, 26_000L);
    assertThat(number(connection, "SELECT SUM(write_count) FROM system.heat"))
        .isBetween(4_400L, 8_400L);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, -1})
  void keysWrittenInOrderAskForSalt(int step) throws SQLException {
    run(connection, "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)");
    write(connection, UPSERT, ROWS, i -> step * (i + random.nextInt(8)));

    assertThat(spots(connection)).containsExactly("WRITE | SEQUENCE | true");
    assertThat(rows(connection, "SELECT advice FROM system.hot_spots").get(0))
        .contains("SALT_BUCKETS");
  }

  @Test
  void saltSpreadsThem() throws SQLException {
    run(connection, "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER) SALT_BUCKETS=8");
    write(connection, UPSERT, ROWS, i -> i);

    assertThat(spots(connection)).isEmpty();
    assertThat(rows(connection, "SELECT start_key FROM system.heat WHERE range_number = 32"))
        .isNotEmpty()
        .allMatch(key -> key.startsWith("bucket 7 ("));
  }

  @Test
  void roundsOverManyEntitiesAreNoSequence() throws SQLException {
    run(connection, "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)");
    write(connection, UPSERT, 640, i -> i % 16 * 1_000 + i / 16);

    assertThat(spots(connection)).isEmpty();
  }

  @Test
  void aHotRangeIsFoundWhereItIs() throws SQLException {
    fill("");
    run(connection, "COMPACT TABLE t");
    write(connection, UPSERT, 20_000, i -> 3_250 + random.nextInt(100));
    read(GET, 2_000, i -> 1_050 + random.nextInt(100));

    assertThat(rows(
            connection,
            "SELECT operation, kind, first_range, last_range, salt_helps FROM system.hot_spots"))
        .containsExactly("WRITE | RANGE | 17 | 17 | true", "READ | RANGE | 6 | 6 | true");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "SALT_BUCKETS=4"})
  void aHotKeyIsNamedAndGetsNoSalt(String options) throws SQLException {
    fill(options);
    read(GET, 2_000, i -> i % 3 == 0 ? random.nextInt(ROWS) : 77);

    assertThat(spots(connection)).containsExactly("READ | KEY | false");
    assertThat(rows(connection, "SELECT start_key FROM system.hot_spots").get(0))
        .endsWith("(77)");
  }

  @Test
  void aLoadDoesNotDrownAHotRow() throws SQLException {
    fill("");
    for (int i = 0; i < 150; i++) {
      run(connection, "UPSERT INTO t (k, v) VALUES (77, 1)");
    }

    assertThat(rows(connection, "SELECT operation, batched, kind, start_key FROM system.hot_spots"))
        .containsExactly("WRITE | false | KEY | (77)");
  }

  @Test
  void aSaltedTableGetsNoMoreSalt() throws SQLException {
    fill("SALT_BUCKETS=1");
    read(GET, 2_000, i -> 1_050 + random.nextInt(100));

    assertThat(spots(connection)).containsExactly("READ | RANGE | false");
  }

  @Test
  void scansAreHotOnlyIfTheyAreNarrow() throws SQLException {
    fill("");
    read("SELECT v FROM t WHERE k > ? LIMIT 5", 200, i -> random.nextInt(ROWS));
    read("SELECT COUNT(*) FROM t WHERE v = ?", 200, i -> i);
    assertThat(spots(connection)).isEmpty();

    read("SELECT v FROM t WHERE k BETWEEN ? AND 1150", 1_000, i -> 1_050 + i % 50);
    assertThat(spots(connection)).containsExactly("READ | SCANS | false");
  }

  @Test
  void showsNoKeyWithoutARow() throws SQLException {
    fill("");
    run(connection, "DELETE FROM t WHERE k >= 10");
    read(GET, 2_000, i -> 5_000);

    assertThat(rows(
            connection, "SELECT kind, start_key FROM system.hot_spots WHERE operation = 'READ'"))
        .containsExactly("KEY | NULL");
    assertThat(rows(connection, "SELECT start_key FROM system.heat"))
        .isNotEmpty()
        .allMatch(key -> key.matches("\\(\\d\\)|NULL"));
  }

  @Test
  void showsATableOnlyToThoseWhoMayReadAllOfIt() throws SQLException {
    fill("");
    read(GET, 200, i -> 77);
    run(connection, "CREATE USER root PASSWORD 'r' ADMIN");
    run(connection, "CREATE USER ann PASSWORD 'a'");
    run(connection, "GRANT UPSERT ON t TO ann");
    run(connection, "GRANT SELECT ON FAMILY t.f TO ann");
    try (Connection ann = database.connect("user=ann", "password=a")) {
      assertThat(rows(ann, "SELECT * FROM system.heat")).isEmpty();
      assertThat(spots(ann)).isEmpty();

      run(connection, "GRANT SELECT ON t TO ann");
      assertThat(spots(ann)).containsExactly("READ | KEY | false");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", SALT_BUCKETS=4"})
  void aTenantSeesOnlyItsOwnKeysAndTraffic(String salt) throws SQLException {
    run(
        connection,
        "CREATE TABLE t (org VARCHAR NOT NULL, k INTEGER NOT NULL, v INTEGER,"
            + " PRIMARY KEY (org, k)) MULTI_TENANT=true" + salt);
    try (Connection acme = database.connect("TenantId=acme");
        Connection bolt = database.connect("TenantId=bolt")) {
      write(acme, UPSERT, 3, i -> i);
      write(bolt, UPSERT, ROWS, i -> i % 2 == 0 ? 999 : 1_000 + i);
      run(connection, "COMPACT TABLE t");
      write(bolt, UPSERT, 5, i -> -1 - i);

      assertThat(rows(acme, "SELECT start_key, SUM(write_count) FROM system.heat GROUP BY 1"))
          .map(row -> row.replaceFirst("bucket \\d ", ""))
          .containsExactlyInAnyOrder("(0) | 1", "(1) | 1", "(2) | 1");
      assertThat(spots(acme)).isEmpty();
      String hotKey = "SELECT start_key FROM system.hot_spots WHERE kind = 'KEY'";
      assertThat(rows(bolt, hotKey).get(0)).endsWith("(999)");
      assertThat(rows(connection, hotKey).get(0)).endsWith("('bolt', 999)");
    }
  }

  @Test
  void theCellApiIsCounted() throws SQLException {
    CellTable table = connection.unwrap(CellStore.class).createTable("r", Family.named("A"));
    for (int i = 0; i < 200; i++) {
      table.mutate(Mutation.of("row" + (1_000 + i)).put("A", "x", "1").put("A", "y", "2"));
      table.get("row1000");
    }

    assertThat(spots(connection)).containsExactly("WRITE | SEQUENCE | false", "READ | KEY | false");
    assertThat(number(connection, "SELECT SUM(write_count) FROM system.heat")).isEqualTo(200);
    assertThat(rows(connection, "SELECT start_key FROM system.hot_spots WHERE kind = 'KEY'")
            .get(0))
        .containsIgnoringCase(HexFormat.of().formatHex("row1000".getBytes(UTF_8)));
  }

  @Test
  void aLargeCommitIsCounted() throws SQLException {
    run(connection, "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)");
    System.setProperty(Staging.ABOVE, "1500");
    try (Connection small = database.connect()) {
      write(small, UPSERT, 500, i -> i * 173 % 500);
    } finally {
      System.clearProperty(Staging.ABOVE);
    }

    assertThat(number(connection, "SELECT SUM(write_count) FROM system.heat")).isEqualTo(500);
    assertThat(spots(connection)).isEmpty();
  }
}
