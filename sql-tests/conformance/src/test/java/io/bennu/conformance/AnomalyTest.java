package io.bennu.conformance;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The anomalies of the Hermitage suite at each level, held to the table in the manual. */
class AnomalyTest extends OnEveryUrl {
  private static final Path PAGE = Path.of("../../docs/sql/transactions.md");
  private static final List<String> LEVELS =
      List.of("READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE");

  private Connection first;
  private Connection second;
  private Connection third;

  /** Plays an interleaving, and says whether its anomaly happened. */
  private interface Anomaly {
    boolean happens() throws SQLException;
  }

  @BeforeEach
  void createTable() throws SQLException {
    run("CREATE TABLE test (id INTEGER PRIMARY KEY, val INTEGER)");
    first = connect();
    second = connect();
    third = connect();
  }

  @Test
  void theManualTellsWhichLevelPreventsWhat() throws Exception {
    Map<String, Anomaly> anomalies = new LinkedHashMap<>();
    anomalies.put("G0", this::writeCycle);
    anomalies.put("G1a", this::abortedRead);
    anomalies.put("G1b", this::intermediateRead);
    anomalies.put("G1c", this::circularInformationFlow);
    anomalies.put("OTV", this::observedTransactionVanishes);
    anomalies.put("PMP", this::predicateManyPreceders);
    anomalies.put("P4", this::lostUpdate);
    anomalies.put("G-single", this::readSkew);
    anomalies.put("G2-item", () -> writeSkew(""));
    anomalies.put("G2", this::antiDependencyCycle);
    List<String> results = new ArrayList<>();
    for (Map.Entry<String, Anomaly> anomaly : anomalies.entrySet()) {
      StringBuilder row = new StringBuilder(anomaly.getKey());
      for (String level : LEVELS) {
        begin(level);
        row.append(anomaly.getValue().happens() ? " possible" : " prevented");
      }
      results.add(row.toString());
    }
    List<String> documented = Files.readAllLines(PAGE).stream()
        .filter(line -> line.endsWith("prevented |") || line.endsWith("possible |"))
        .map(line -> line.split(" *\\| *", -1))
        .map(cells -> String.join(" ", cells[1], cells[3], cells[4], cells[5]))
        .toList();
    assertThat(results).isEqualTo(documented);
  }

  @Test
  void forUpdatePreventsWriteSkewAtEveryLevel() throws SQLException {
    for (String level : LEVELS) {
      begin(level);
      assertThat(writeSkew(" FOR UPDATE")).as(level).isFalse();
    }
  }

  @Test
  void forUpdateLocksOnlyTheRowsReturned() throws SQLException {
    for (int written = 1; written <= 2; written++) {
      begin("READ COMMITTED");
      assertThat(rows(first, "SELECT id FROM test ORDER BY val DESC LIMIT 1 FOR UPDATE"))
          .containsExactly("2");
      run("UPDATE test SET val = 0 WHERE id = " + written);
      assertThat(commits(first)).isEqualTo(written == 1);
    }
  }

  @Test
  void serializableSeesAPhantomInAnIndexAndLetsOtherRangesPass() throws SQLException {
    run("CREATE INDEX by_val ON test (val)");
    for (int value : new int[] {25, 99}) {
      begin("SERIALIZABLE");
      assertThat(rows(first, "SELECT /*+ INDEX(test by_val) */ id FROM test WHERE val = 25"))
          .isEmpty();
      set(first, 1, 11);
      run("INSERT INTO test VALUES (3, " + value + ")");
      assertThat(commits(first)).isEqualTo(value == 99);
    }
  }

  @Test
  void aTransactionalTableGetsSnapshotIsolation() throws SQLException {
    run(
        "DROP TABLE test",
        "CREATE TABLE test (id INTEGER PRIMARY KEY, val INTEGER) TRANSACTIONAL=true");
    for (Anomaly anomaly : List.<Anomaly>of(this::readSkew, this::lostUpdate)) {
      begin("READ COMMITTED");
      assertThat(anomaly.happens()).isFalse();
    }
    Connection past = connect("CurrentSCN=" + System.currentTimeMillis());
    fails("42000", () -> Sql.run(past, "UPSERT INTO test VALUES (1, 1)"));
  }

  private void begin(String level) throws SQLException {
    run("DELETE FROM test", "INSERT INTO test VALUES (1, 10), (2, 20)");
    for (Connection each : List.of(first, second, third)) {
      Sql.run(each, "ROLLBACK", "BEGIN ISOLATION LEVEL " + level);
    }
  }

  private static void set(Connection in, int id, int value) throws SQLException {
    assertThat(Sql.run(in, "UPDATE test SET val = " + value + " WHERE id = " + id))
        .isOne();
  }

  private static int get(Connection in, int id) throws SQLException {
    return Integer.parseInt(rows(in, "SELECT val FROM test WHERE id = " + id).get(0));
  }

  private static boolean commits(Connection in) {
    try {
      Sql.run(in, "COMMIT");
      return true;
    } catch (SQLException e) {
      assertThat(e.getSQLState()).isEqualTo("40001");
      return false;
    }
  }

  private boolean writeCycle() throws SQLException {
    Sql.run(first, "UPSERT INTO test VALUES (1, 11)");
    Sql.run(second, "UPSERT INTO test VALUES (1, 12)");
    Sql.run(second, "UPSERT INTO test VALUES (2, 22)");
    Sql.run(first, "UPSERT INTO test VALUES (2, 21)");
    assertThat(commits(first)).isTrue();
    int last = commits(second) ? 2 : 1;
    return get(connection, 1) != 10 + last || get(connection, 2) != 20 + last;
  }

  private boolean abortedRead() throws SQLException {
    set(first, 1, 101);
    int during = get(second, 1);
    Sql.run(first, "ROLLBACK");
    return during != 10 || get(second, 1) != 10;
  }

  private boolean intermediateRead() throws SQLException {
    set(first, 1, 101);
    int during = get(second, 1);
    set(first, 1, 11);
    assertThat(commits(first)).isTrue();
    return during == 101 || get(second, 1) == 101;
  }

  private boolean circularInformationFlow() throws SQLException {
    set(first, 1, 11);
    set(second, 2, 22);
    return get(first, 2) == 22 || get(second, 1) == 11;
  }

  private boolean observedTransactionVanishes() throws SQLException {
    set(first, 1, 11);
    set(first, 2, 19);
    set(second, 1, 12);
    assertThat(commits(first)).isTrue();
    assertThat(get(third, 1)).isEqualTo(11);
    set(second, 2, 18);
    int before = get(third, 2);
    commits(second);
    return before != 19 || get(third, 2) == 20 || get(third, 1) == 10;
  }

  private boolean predicateManyPreceders() throws SQLException {
    assertThat(rows(first, "SELECT id FROM test WHERE val = 30")).isEmpty();
    Sql.run(second, "INSERT INTO test VALUES (3, 30)", "COMMIT");
    return !rows(first, "SELECT id FROM test WHERE val % 3 = 0").isEmpty();
  }

  /** The second writes after the first has committed, which is the order hardest to catch. */
  private boolean lostUpdate() throws SQLException {
    int seenByFirst = get(first, 1);
    int seenBySecond = get(second, 1);
    set(first, 1, seenByFirst + 1);
    assertThat(commits(first)).isTrue();
    set(second, 1, seenBySecond + 1);
    return commits(second) && get(connection, 1) != 12;
  }

  private boolean readSkew() throws SQLException {
    int one = get(first, 1);
    set(second, 1, 12);
    set(second, 2, 18);
    assertThat(commits(second)).isTrue();
    return one + get(first, 2) != 30;
  }

  private boolean writeSkew(String locking) throws SQLException {
    for (Connection each : List.of(first, second)) {
      assertThat(rows(each, "SELECT * FROM test WHERE id IN (1, 2)" + locking)).hasSize(2);
    }
    set(first, 1, 11);
    set(second, 2, 21);
    assertThat(commits(first)).isTrue();
    return commits(second);
  }

  private boolean antiDependencyCycle() throws SQLException {
    for (Connection each : List.of(first, second)) {
      assertThat(rows(each, "SELECT * FROM test WHERE val % 3 = 0")).isEmpty();
    }
    Sql.run(first, "INSERT INTO test VALUES (3, 30)");
    Sql.run(second, "INSERT INTO test VALUES (4, 42)");
    assertThat(commits(first)).isTrue();
    return commits(second);
  }
}
