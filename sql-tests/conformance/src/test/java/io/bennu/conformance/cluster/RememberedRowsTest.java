package io.bennu.conformance.cluster;

import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.key.KeyRange;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.vector.Batch;
import io.bennu.conformance.Eventually;
import io.bennu.jdbc.Stores;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a region server remembers of rows, and where it stops reading one, changes no answer. */
@Timeout(20)
class RememberedRowsTest {
  private final Twins twins = new Twins();

  @AfterEach
  void close() throws Exception {
    twins.close();
  }

  /** With enough rows for their block to be kept. */
  private Twins.Pair filled() throws SQLException {
    Twins.Pair pair = twins.connect();
    pair.write("CREATE TABLE t (k INTEGER PRIMARY KEY, n INTEGER, f.note VARCHAR)");
    pair.write("UPSERT INTO t " + TwoFronts.numbers(300) + "SELECT i, i, 'note ' || i FROM n");
    return pair;
  }

  /** SQL reads a value with its write time, but a client's own plan need not. */
  private static void readOnlyWriteTimes(Twins.Pair pair) throws SQLException {
    Store store = Stores.of(pair.shared());
    TableSchema table = store.table(new TableName("", "T"), ReadView.UNBOUNDED).orElseThrow();
    List<Column> times = List.of(PseudoColumns.writeTime(table.columns().get(2)));
    Plan scan = new Plan.Scan(table, times, null, Plan.Direction.FORWARD);
    int count = 0;
    try (Cursor rows = store.prepare(scan).open(new Object[0], ReadView.LATEST)) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        count += batch.rowCount();
      }
    }
    assertThat(count).isEqualTo(300);
  }

  private static void count(Twins.Pair pair, int key, int times) {
    for (int i = 1; i <= times; i++) {
      pair.write("UPSERT INTO t (k, n) VALUES (%d, %d)".formatted(key, i));
    }
  }

  private SimulatedRows cells() {
    return twins.shared.cluster().table(twins.regionsOf("T")).rows();
  }

  @Test
  void aScanOfWriteTimesLeavesNoRowsWithoutTheirValues() throws Exception {
    try (Twins.Pair pair = filled()) {
      count(pair, 1, 20);
      readOnlyWriteTimes(pair);
      assertThat(pair.read("SELECT MAX(note) FROM t")).isEqualTo(List.of("note 99"));
      assertThat(pair.read("SELECT note FROM t WHERE k = 1")).isEqualTo(List.of("note 1"));
    }
  }

  @Test
  void rowsWhoseVersionsAreTooLongTogetherAreStillRead() throws Exception {
    try (Twins.Pair pair = filled()) {
      for (int i = 0; i < 10; i++) {
        pair.write("UPSERT INTO t (k, note) VALUES (150, REPEAT('%d', 1000))".formatted(i));
      }
      count(pair, 150, 3);
      count(pair, 7, 200);
      cells().limitRows(2500);
      assertThat(pair.read("SELECT n, SUBSTR(note, 999) FROM t WHERE k = 150"))
          .isEqualTo(List.of("3 | 99"));
      pair.read("SELECT * FROM t WHERE k = 7");
      for (String order : List.of("k", "k DESC")) {
        // The first blocks are short, so some come before the long row.
        pair.read("SELECT * FROM t WHERE MOD(k, 50) = 0 ORDER BY " + order + " LIMIT 5");
        pair.read("SELECT * FROM t ORDER BY " + order);
      }
      pair.write("UPDATE t SET n = n + LENGTH(note)");
      pair.read("SELECT SUM(n) FROM t");

      cells().limitRows(500);
      fails("54000", () -> rows(pair.shared(), "SELECT note FROM t WHERE k = 150"));
    }
  }

  @Test
  void aDeepRowWithBackDatedVersionsIsReadWhole() throws Exception {
    try (Twins.Pair pair = twins.connect()) {
      long past = System.currentTimeMillis() - 60_000;
      pair.write("CREATE TABLE t (k INTEGER PRIMARY KEY, n INTEGER, f.note VARCHAR)");
      pair.write("UPSERT INTO t VALUES (1, 0, 'later')");
      count(pair, 1, 150);
      try (Twins.Pair dated = twins.connect("CurrentSCN=" + past)) {
        dated.write("UPSERT INTO t VALUES (1, -1, 'earlier')");
      }
      assertThat(pair.read("SELECT * FROM t")).isEqualTo(List.of("1 | 150 | later"));
    }
  }

  @Test
  void aRowThatIsTooLongToReadIsStillCompacted() throws Exception {
    try (Twins.Pair pair = twins.connect()) {
      pair.write(
          "CREATE TABLE t (k INTEGER PRIMARY KEY, n INTEGER, note VARCHAR) HISTORY = '1 millisecond'");
      pair.write("UPSERT INTO t VALUES (1, 0, 'first life')");
      pair.write("DELETE FROM t");
      count(pair, 1, 100);
      count(pair, 2, 3);
      cells().limitRows(500);
      Eventually.get(
          () -> {
            run(pair.shared(), "COMPACT TABLE t");
            return cells().byteSize(KeyRange.ALL);
          },
          bytes -> bytes < 200);
      assertThat(pair.read("SELECT * FROM t WHERE k = 1")).isEqualTo(List.of("1 | 100 | NULL"));
    }
  }

  @Test
  void keptBlocksFollowDdl() throws Exception {
    try (Twins.Pair pair = filled()) {
      for (String change : List.of(
          "ALTER TABLE t ADD m INTEGER DEFAULT 5",
          "ALTER TABLE t DROP COLUMN note",
          "ALTER TABLE t ADD g.note VARCHAR",
          "ALTER TABLE t SET TTL = 1000",
          "UPDATE t SET note = 'new' WHERE k = 7",
          "TRUNCATE TABLE t")) {
        pair.read("SELECT * FROM t ORDER BY k");
        run(pair.local(), change);
        run(pair.shared(), change);
      }
      assertThat(pair.read("SELECT * FROM t ORDER BY k")).isEqualTo(List.of());
    }
  }
}
