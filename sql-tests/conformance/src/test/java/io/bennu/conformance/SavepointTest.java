package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SavepointTest extends OnEveryUrl {
  private static final String ALL = "SELECT k, v FROM t ORDER BY k";

  private Connection writer;

  @BeforeEach
  void createTable() throws SQLException {
    run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)",
        "CREATE INDEX by_v ON t (v)",
        "INSERT INTO t VALUES (1, 10)");
    writer = transaction();
  }

  @Test
  void rollbackKeepsEarlierWritesAndTheSavepoint() throws SQLException {
    Sql.run(writer, "UPSERT INTO t VALUES (2, 20)");
    Savepoint first = writer.setSavepoint();
    Sql.run(writer, "INSERT INTO t VALUES (3, 30)", "DELETE FROM t WHERE k = 1");
    Savepoint second = writer.setSavepoint("second");
    writer.rollback(first);

    fails("3B001", () -> writer.rollback(second));
    Sql.run(writer, "INSERT INTO t VALUES (3, 31)");
    writer.rollback(first);
    writer.commit();

    assertThat(query(ALL)).containsExactly("1 | 10", "2 | 20");
    fails("3B001", () -> writer.rollback(first));
  }

  @Test
  void savepointBelongsToOneTransactionOfOneConnection() throws SQLException {
    fails("25000", connection::setSavepoint);
    fails("25000", () -> run("SAVEPOINT a"));
    Savepoint named = writer.setSavepoint("a");
    Savepoint numbered = writer.setSavepoint();
    Connection other = transaction();
    other.setSavepoint();

    assertThat(named.getSavepointName()).isEqualTo("a");
    assertThat(numbered.getSavepointId()).isPositive();
    fails("22023", named::getSavepointId);
    fails("22023", numbered::getSavepointName);
    fails("3B001", () -> other.rollback(named));
    writer.releaseSavepoint(named);
    fails("3B001", () -> writer.rollback(numbered));
  }

  @Test
  void sqlNamesTheLatestSavepointOfThatName() throws SQLException {
    run(
        "BEGIN",
        "SAVEPOINT a",
        "UPSERT INTO t VALUES (2, 20)",
        "SAVEPOINT a",
        "UPSERT INTO t VALUES (3, 30)",
        "ROLLBACK TO SAVEPOINT a");
    assertThat(query(ALL)).containsExactly("1 | 10", "2 | 20");

    run("RELEASE SAVEPOINT a", "ROLLBACK WORK TO a", "UPSERT INTO t VALUES (4, 40)", "RELEASE a");
    fails("3B001", () -> run("ROLLBACK TO a"));
    run("COMMIT");
    assertThat(query(ALL)).containsExactly("1 | 10", "4 | 40");
  }

  @Test
  void undoneWritesAndLocksConflictWithNothing() throws SQLException {
    Sql.run(writer, "INSERT INTO t VALUES (2, 20)");
    Savepoint point = writer.setSavepoint();
    rows(writer, "SELECT v FROM t WHERE k = 1 FOR UPDATE");
    Sql.run(writer, "UPDATE t SET v = v + 1");
    writer.rollback(point);
    run("UPDATE t SET v = 11");
    writer.commit();

    assertThat(query(ALL)).containsExactly("1 | 11", "2 | 20");
  }

  @Test
  void openResultKeepsTheRowsThatItBeganWith() throws SQLException {
    Sql.run(writer, "UPSERT INTO t VALUES (0, 0)");
    Savepoint point = writer.setSavepoint();
    PreparedStatement upsert = writer.prepareStatement("UPSERT INTO t VALUES (?, ?)");
    for (int k = 2; k < 5000; k++) {
      bind(upsert, k, k).addBatch();
    }
    upsert.executeBatch();
    List<String> before = rows(writer, ALL);
    ResultSet open = writer.createStatement().executeQuery(ALL);
    writer.rollback(point);
    Sql.run(writer, "UPSERT INTO t VALUES (4000, -1)");

    assertThat(rows(open)).hasSize(5000).isEqualTo(before);
    writer.commit();
    assertThat(query(ALL)).containsExactly("0 | 0", "1 | 10", "4000 | -1");
  }

  @Test
  void randomHistoryMatchesAModel() throws SQLException {
    long seed = Long.getLong("seed", 7);
    Random random = new Random(seed);
    Map<Integer, Integer> model = new TreeMap<>(Map.of(1, 10));
    List<Savepoint> points = new ArrayList<>();
    List<Map<Integer, Integer>> states = new ArrayList<>();
    for (int step = 0; step < 300; step++) {
      int k = random.nextInt(8);
      int v = random.nextInt(4);
      switch (random.nextInt(points.isEmpty() ? 4 : 5)) {
        case 0 -> {
          Sql.run(writer, "UPSERT INTO t VALUES (%d, %d)".formatted(k, v));
          model.put(k, v);
        }
        case 1 -> {
          Sql.run(writer, "DELETE FROM t WHERE k = " + k);
          model.remove(k);
        }
        case 2 -> {
          Sql.run(writer, "UPDATE t SET v = %d WHERE k = %d".formatted(v, k));
          model.replace(k, v);
        }
        case 3 -> {
          points.add(writer.setSavepoint());
          states.add(new TreeMap<>(model));
        }
        default -> {
          int place = Math.max(0, points.size() - 1 - random.nextInt(2));
          writer.rollback(points.get(place));
          model = new TreeMap<>(states.get(place));
          points.subList(place + 1, points.size()).clear();
          states.subList(place + 1, states.size()).clear();
        }
      }
      assertThat(rows(writer, "SELECT /*+ INDEX(t by_v) */ k, v FROM t WHERE v >= 0"))
          .as("seed %d, step %d", seed, step)
          .containsExactlyInAnyOrderElementsOf(lines(model));
    }
    writer.commit();
    assertThat(query(ALL)).as("seed %d", seed).isEqualTo(lines(model));
  }

  private static List<String> lines(Map<Integer, Integer> model) {
    return model.entrySet().stream()
        .map(row -> row.getKey() + " | " + row.getValue())
        .toList();
  }
}
