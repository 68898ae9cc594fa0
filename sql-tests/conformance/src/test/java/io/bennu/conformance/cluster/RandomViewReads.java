package io.bennu.conformance.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.io.ByteWriter;
import io.bennu.cells.Bytes;
import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.cells.Read;
import io.bennu.cluster.base.Cell;
import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/** Puts the same cells in a foreign table and in an embedded raw one, and compares random reads. */
final class RandomViewReads {
  private static final List<String> FAMILIES = List.of("A", "B");
  private static final List<String> QUALIFIERS = List.of("", "N", "NN", "V", "W");
  private static final List<String> GROUPS = List.of("a", "ab", "b", "é");
  private static final int NUMBERS = 300;

  private final int seed;
  private final Random random;
  private final Connection cluster;
  private final OtherTables others;
  private final String table;

  RandomViewReads(int seed, Connection cluster, OtherTables others) {
    this.seed = seed;
    this.random = new Random(seed);
    this.cluster = cluster;
    this.others = others;
    this.table = "T" + seed;
  }

  void compare() throws SQLException {
    try (Connection embedded = DriverManager.getConnection("jdbc:bennu:mem:" + UUID.randomUUID())) {
      CellTable raw = embedded
          .unwrap(CellStore.class)
          .createTable(table, Family.named("A").versions(3), Family.named("B").versions(3));
      fill(raw);
      String view =
          "CREATE VIEW %s (g VARCHAR NOT NULL, k UNSIGNED_SMALLINT NOT NULL, a.n UNSIGNED_TINYINT, a.v VARBINARY, b.w UNSIGNED_TINYINT, CONSTRAINT pk PRIMARY KEY (g, k))"
              .formatted(table);
      Sql.run(embedded, view);
      Sql.run(cluster, view);
      CellTable foreign = cluster.unwrap(CellStore.class).table(table);
      for (int i = 0; i < 60; i++) {
        String sql = random.nextInt(3) == 0 ? cellQuery() : rowQuery();
        assertThat(Sql.rows(cluster, sql))
            .as("seed %d: %s", seed, sql)
            .isEqualTo(Sql.rows(embedded, sql));
        Read read = read();
        assertThat(foreign.get(read)).as("seed %d: %s", seed, read).isEqualTo(raw.get(read));
      }
      Sql.run(embedded, "DROP TABLE " + table);
    }
  }

  private void fill(CellTable raw) throws SQLException {
    others.create(table, FAMILIES, List.of(new byte[] {'a', 0, 0, 7}, new byte[] {'b'}));
    List<Cell> cells = new ArrayList<>();
    List<Mutation> mutations = new ArrayList<>();
    for (int i = 0; i < 2_000; i++) {
      Cell cell = new Cell(
          key(),
          pick(FAMILIES),
          pick(QUALIFIERS).getBytes(UTF_8),
          10L * (1 + random.nextInt(3)),
          new byte[] {(byte) random.nextInt(10)});
      cells.add(cell);
      mutations.add(Mutation.of(Bytes.of(cell.row()))
          .put(
              cell.family(), Bytes.of(cell.qualifier()), cell.timestamp(), Bytes.of(cell.value())));
    }
    others.put(table, cells);
    raw.mutate(mutations);
  }

  private byte[] key() {
    byte[] group = pick(GROUPS).getBytes(UTF_8);
    int number = random.nextInt(NUMBERS);
    ByteWriter key = new ByteWriter(8);
    key.put(group, 0, group.length);
    key.putByte(0);
    key.putByte(number >> 8);
    key.putByte(number);
    return key.toArray();
  }

  private String rowQuery() {
    String columns = pick(
        List.of("*", "g, k", "k, n", "w", "v, nn, WRITETIME(w)", "k, PHOENIX_ROW_TIMESTAMP()"));
    String values =
        pick(List.of("TRUE", "TRUE", "n > 4", "n IS NULL", "w = 3 OR n = 3", "w IS NOT NULL"));
    return "SELECT %s FROM %s (b.nn UNSIGNED_TINYINT) %s WHERE (%s) AND (%s) ORDER BY %s %s"
        .formatted(
            columns,
            table,
            time(),
            keys(),
            values,
            pick(List.of("g, k", "g DESC, k DESC")),
            limit());
  }

  private String cellQuery() {
    String cells = pick(List.of(
        "TRUE",
        "family = 'B'",
        "qualifier IN ('N', 'W')",
        "qualifier > 'N' AND family = 'A'",
        "qualifier LIKE 'N%' OR qualifier = ''",
        "timestamp = 20",
        "timestamp > 10"));
    String order = pick(List.of(
        "g, k, family, qualifier, timestamp DESC",
        "g DESC, k DESC, family DESC, qualifier DESC, timestamp"));
    return "SELECT *, value_bytes, value_type FROM TABLE(CELLS('%s')) %s WHERE (%s) AND (%s) ORDER BY %s %s"
        .formatted(table, time(), keys(), cells, order, limit());
  }

  private String keys() {
    String group = pick(GROUPS);
    int number = random.nextInt(NUMBERS);
    return pick(List.of(
            "TRUE",
            "g = '%1$s' AND k = %2$d",
            "g IN ('%1$s', 'b') AND k IN (0, 7, 255, 256, %2$d)",
            "g = '%1$s' AND k >= %2$d",
            "(g, k) > ('%1$s', %2$d)",
            "(g, k) <= ('%1$s', %2$d)",
            "g LIKE '%1$s%%'",
            "k BETWEEN %2$d AND %2$d + 9"))
        .formatted(group, number);
  }

  private String time() {
    return pick(List.of("", "", "FOR SYSTEM_TIME AS OF 20", "FOR SYSTEM_TIME AS OF 19"));
  }

  private String limit() {
    return pick(List.of("LIMIT 1", "LIMIT 9", "LIMIT 300"));
  }

  private Read read() {
    Read read = pick(List.of(
        Read.all(), Read.row(Bytes.of(key())), Read.prefix(pick(GROUPS)), Read.range("ab", "é")));
    read = pick(List.of(read, read.reverse())).limit(1 + random.nextInt(40));
    read = pick(List.of(
        read,
        read.family("B"),
        read.column("A", "N").column("B", "V"),
        read.column("A", "").family("B"),
        read.qualifiers("N+")));
    read = pick(List.of(read, read.asOf(20), read.between(15, 25)));
    return pick(List.of(read, read.versions(2), read.allVersions()));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
