package io.bennu.conformance.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;

/** Rows that one client alone writes in a shared table, and compares with a map. */
final class Shelf implements Client {
  private static final int SLOTS = 1_000;

  private final int owner;
  private final NavigableMap<Integer, Long> model = new TreeMap<>();

  Shelf(int owner) {
    this.owner = owner;
  }

  static void create(Connection connection) throws SQLException {
    Sql.run(
        connection,
        "CREATE TABLE shelf (owner INTEGER NOT NULL, slot INTEGER NOT NULL, a.n BIGINT,"
            + " b.label VARCHAR, CONSTRAINT pk PRIMARY KEY (owner, slot DESC))"
            + " SALT_BUCKETS=4, HISTORY='1 minute'",
        "CREATE INDEX by_n ON shelf (owner, n)");
  }

  private static String label(long n) {
    return Long.toString(n, 36).repeat(1 + (int) (n % 20));
  }

  @Override
  public void step(Connection connection, Random random) throws SQLException {
    int slot = random.nextInt(SLOTS);
    int end = slot + random.nextInt(40);
    Map<Integer, Long> range = model.subMap(slot, true, end, true);
    // Literals, so that the caches of plans turn over.
    String where = " WHERE owner = %d AND slot BETWEEN %d AND %d".formatted(owner, slot, end);
    switch (random.nextInt(10)) {
      case 0, 1 -> put(connection, random, 1);
      case 2, 3 -> put(connection, random, 2 + random.nextInt(60));
      case 4 -> {
        assertThat(Sql.run(connection, "DELETE FROM shelf" + where)).isEqualTo(range.size());
        range.clear();
      }
      case 5 -> {
        long least = random.nextInt(Integer.MAX_VALUE);
        assertThat(Sql.rows(
                connection,
                "SELECT COUNT(*) AS c%d FROM shelf WHERE owner = %d AND n > %d"
                    .formatted(random.nextInt(1_000_000), owner, least)))
            .containsExactly(
                Long.toString(model.values().stream().filter(n -> n > least).count()));
      }
      default -> {
        List<String> expected = range.entrySet().stream()
            .map(row -> row.getKey() + " | " + row.getValue() + " | " + label(row.getValue()))
            .toList();
        assertThat(
                Sql.rows(connection, "SELECT slot, n, label FROM shelf" + where + " ORDER BY slot"))
            .isEqualTo(expected);
      }
    }
  }

  private void put(Connection connection, Random random, int rows) throws SQLException {
    try (PreparedStatement put =
        connection.prepareStatement("UPSERT INTO shelf VALUES (?, ?, ?, ?)")) {
      for (int i = 0; i < rows; i++) {
        int slot = random.nextInt(SLOTS);
        long n = random.nextInt(Integer.MAX_VALUE);
        Sql.bind(put, owner, slot, n, label(n)).addBatch();
        model.put(slot, n);
      }
      put.executeBatch();
    }
  }
}
