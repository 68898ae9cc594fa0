package io.bennu.conformance.limits;

import static io.bennu.conformance.limits.Trials.givesOne;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A trial for each limit that is a share of the heap and that an embedded database has too. */
final class HeapTrials {
  static final int HEAP_BYTES = 128 << 20;

  static final Map<String, Trial> BY_LIMIT = Map.of(
      "Memory to plan a statement",
      // An item is two tokens of 150 bytes, and its characters.
      givesOne(n -> "SELECT k FROM t WHERE a IN (1" + ",1".repeat(n / 306) + ")")
          .within(0.05),
      "Bytes in a row or a cell that is written",
      // Only the heap beyond 64 MB counts, which is half of this one.
      Trial.of((connection, n) -> Trials.store(connection, "k", "v".repeat(n / 2)))
          .within(0.05),
      "Bytes in a value that a query builds",
      givesOne(n -> "SELECT SIGN(LENGTH(REPEAT('a', " + n + " + k))) FROM t WHERE k = 1")
          .within(0.05),
      "Memory of a batch of statement texts",
      Trial.of(HeapTrials::runTexts).within(0.05),
      "Bytes in a batch of the cell API",
      Trial.of(HeapTrials::putCells).within(0.1),
      "Memory of unfinished result sets",
      Trial.of(HeapTrials::leaveResultsOpen).within(0.2));

  private HeapTrials() {}

  /** Runs each trial on an embedded database, in a JVM of that heap. */
  public static void main(String[] arguments) throws Exception {
    for (String limit : BY_LIMIT.keySet()) {
      try (Connection connection =
          DriverManager.getConnection("jdbc:bennu:file:" + Integer.toHexString(limit.hashCode()))) {
        Trial.prepare(connection);
        hold(limit, connection);
      }
      System.out.println(limit);
    }
  }

  static void hold(String limit, Connection connection) throws Exception {
    LimitTable.Row row = LimitTable.row(limit);
    BY_LIMIT.get(limit).hold(row, row.limitWith(HEAP_BYTES), connection);
  }

  private static void runTexts(Connection connection, int bytes) throws SQLException {
    String upsert = "UPSERT INTO sink VALUES ('%06d', 'v')";
    int count = bytes / (200 + 3 * upsert.formatted(0).length());
    try (Statement statement = connection.createStatement()) {
      for (int i = 0; i < count; i++) {
        statement.addBatch(upsert.formatted(i));
      }
      assertThat(statement.executeBatch()).hasSize(count).containsOnly(1);
    }
  }

  private static void putCells(Connection connection, int bytes) throws SQLException {
    CellTable table =
        connection.unwrap(CellStore.class).createTableIfNotExists("raw", Family.named("f"));
    assertThat(Sql.rows(connection, "SELECT COUNT(*) FROM TABLE(CELLS('raw'))"))
        .containsExactly("0");
    String value = "v".repeat(10_000);
    int count = bytes / value.length();
    table.mutate(IntStream.range(0, count)
        .mapToObj(i -> Mutation.of("r" + i).put("f", "q", value))
        .toList());
    assertThat(Sql.rows(connection, "SELECT COUNT(*) FROM TABLE(CELLS('raw'))"))
        .containsExactly(Integer.toString(count));
  }

  private static void leaveResultsOpen(Connection connection, int bytes) throws SQLException {
    Sql.run(
        connection,
        "CREATE TABLE IF NOT EXISTS many (k INTEGER PRIMARY KEY, v VARCHAR)",
        "UPSERT INTO many WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 50000)"
            + " SELECT n, LPAD('' || n, 100) FROM r");
    List<Statement> open = new ArrayList<>();
    try {
      // A batch is 2,048 rows of about 116 bytes, and its operators.
      for (int held = 0; held < bytes; held += 2_048 * 116 + (32 << 10)) {
        open.add(connection.createStatement());
        ResultSet rows = open.get(open.size() - 1).executeQuery("SELECT * FROM many");
        assertThat(rows.next()).isTrue();
      }
    } finally {
      for (Statement statement : open) {
        statement.close();
      }
    }
  }
}
