package io.bennu.conformance;

import static io.bennu.conformance.Sql.fails;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cells.Bytes;
import io.bennu.cells.Cell;
import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.cells.Read;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Raw tables in SQL: as they are, under CREATE VIEW, and under CREATE TABLE. */
class MappedTablesTest extends OnEveryUrl {
  private static final String VIEW =
      "CREATE VIEW \"t\" (pk VARCHAR PRIMARY KEY, a.\"foo\" VARCHAR)";

  /** Dropping a view, as the usual clean-up does, would leave its raw table. */
  @AfterEach
  void dropRawTables() throws SQLException {
    run("DROP TABLE IF EXISTS t CASCADE", "DROP TABLE IF EXISTS \"t\" CASCADE");
  }

  private CellTable twoVersions() throws SQLException {
    CellTable raw = create("\"t\"");
    raw.mutate(Mutation.of("aaaaa").put("A", "foo", 4, "m"));
    raw.mutate(Mutation.of("aaaaa").put("A", "foo", 15, "y"));
    return raw;
  }

  private CellTable create(String name) throws SQLException {
    return connection
        .unwrap(CellStore.class)
        .createTable(name, Family.named("A").versions(3));
  }

  private static void put(CellTable raw, String row, String qualifier, String value)
      throws SQLException {
    raw.mutate(Mutation.of(hex(row)).put("A", Bytes.of(qualifier), hex(value)));
  }

  private static Bytes hex(String digits) {
    return Bytes.of(HexFormat.of().parseHex(digits.replace(" ", "")));
  }

  private List<String> tables() throws SQLException {
    return Sql.rows(
        connection.getMetaData().getTables(null, null, "t", null), "TABLE_NAME", "TABLE_TYPE");
  }

  private List<String> columns() throws SQLException {
    return Sql.rows(
        connection.getMetaData().getColumns(null, null, "t", null), "COLUMN_NAME", "TYPE_NAME");
  }

  @Test
  void aViewReadsEachVersionAtItsTime() throws SQLException {
    CellTable raw = twoVersions();
    run(VIEW);
    assertThat(query("SELECT * FROM \"t\"")).containsExactly("aaaaa | y");
    assertThat(query("SELECT * FROM \"t\" FOR SYSTEM_TIME AS OF 10")).containsExactly("aaaaa | m");
    assertThat(query("SELECT * FROM \"t\" FOR SYSTEM_TIME AS OF 2")).isEmpty();
    assertThat(Sql.rows(connect("CurrentSCN=15"), "SELECT \"foo\" FROM \"t\""))
        .containsExactly("m");
    assertThat(Sql.rows(connect("TenantId=a"), "SELECT \"foo\" FROM \"t\"")).containsExactly("y");

    raw.mutate(Mutation.of("b").put("A", "bar", Long.MAX_VALUE, "z"));
    assertThat(query("SELECT * FROM \"t\" (a.\"bar\" VARCHAR) ORDER BY pk DESC"))
        .containsExactly("b | NULL | z", "aaaaa | y | NULL");
    assertThat(query("SELECT * FROM TABLE(CELLS('\"t\"')) ORDER BY pk, timestamp"))
        .containsExactly(
            "aaaaa | A | foo | 4 | m",
            "aaaaa | A | foo | 15 | y",
            "b | A | bar | " + Long.MAX_VALUE + " | z");
    assertThat(query("SELECT value FROM TABLE(CELLS('\"t\"')) WHERE pk = 'aaaaa'"
            + " AND family = 'A' AND qualifier = 'foo' AND timestamp < 15"))
        .containsExactly("m");
  }

  @Test
  void aViewIsReadOnlyAndLeavesTheCells() throws SQLException {
    twoVersions();
    assertThat(tables()).containsExactly("t | TABLE");
    assertThat(columns()).containsExactly("ROW_KEY | VARBINARY");
    fails("42809", () -> run("DELETE FROM \"t\""));
    fails("42S22", () -> run("CREATE VIEW \"t\" (pk VARCHAR PRIMARY KEY, b.x VARCHAR)"));
    fails("42S02", () -> run("CREATE VIEW t (pk VARCHAR PRIMARY KEY, a.x VARCHAR)"));

    run(VIEW, VIEW.replace("VIEW", "VIEW IF NOT EXISTS"));
    assertThat(tables()).containsExactly("t | VIEW");
    assertThat(columns()).containsExactly("PK | VARCHAR", "foo | VARCHAR");
    fails("42S01", () -> run(VIEW));
    fails("42809", () -> run("UPSERT INTO \"t\" VALUES ('b', 'c')"));
    fails("42809", () -> run("TRUNCATE TABLE \"t\""));
    fails("42000", () -> run("CREATE INDEX i ON \"t\" (\"foo\")"));
    fails("42501", () -> Sql.run(connect("TenantId=a"), "DROP VIEW \"t\""));

    run("ALTER VIEW \"t\" ADD a.n UNSIGNED_INT");
    run("CREATE VIEW above AS SELECT * FROM \"t\" WHERE \"foo\" = 'y'");
    assertThat(query("SELECT * FROM above")).containsExactly("aaaaa | y | NULL");
    String create = query("SHOW CREATE TABLE \"t\"").get(0);
    fails("2BP01", () -> run("DROP VIEW \"t\""));
    run("DROP VIEW \"t\" CASCADE");
    assertThat(query("SELECT CAST(row_key AS VARCHAR), \"foo\" FROM \"t\" (a.\"foo\" VARCHAR)"))
        .containsExactly("aaaaa | y");
    fails("42000", () -> query("SHOW CREATE TABLE \"t\""));
    run(create);
    assertThat(query("SELECT * FROM \"t\"")).containsExactly("aaaaa | y | NULL");
    run("DROP TABLE \"t\"");
    assertThat(tables()).isEmpty();
  }

  @Test
  void decodesKeysAndValuesAsPhoenixDoes() throws SQLException {
    CellTable raw = create("T");
    put(raw, "61 00 00000007 7ffffffe", "N", "0000000000000100");
    put(raw, "61 00 00000008 80000000", "D", "c1 0d 33");
    put(raw, "62 00 00000001 7fffffff", "N", "01");
    put(raw, "63 00 01", "N", "0000000000000001");
    run("CREATE VIEW t (host VARCHAR, port UNSIGNED_INT NOT NULL, seq INTEGER NOT NULL,"
        + " n UNSIGNED_LONG, d DECIMAL, PRIMARY KEY (host, port, seq DESC))"
        + " DEFAULT_COLUMN_FAMILY='A'");

    assertThat(query("SELECT * FROM t WHERE host = 'a' ORDER BY port"))
        .containsExactly("a | 7 | 1 | 256 | NULL", "a | 8 | -1 | NULL | 12.5");
    assertThat(query("SELECT seq FROM t WHERE host < 'c' AND port = 1")).containsExactly("0");
    assertThat(query("SELECT value FROM TABLE(CELLS('t')) WHERE host < 'c' ORDER BY host, port"))
        .containsExactly("256", "12.5", "\1");
    assertThat((Throwable) fails("22018", () -> query("SELECT n FROM t WHERE host = 'b'")))
        .hasMessageContainingAll("N", "X'01'", "8 bytes");
    assertThat((Throwable) fails("22018", () -> query("SELECT port FROM t")))
        .hasMessageContainingAll("T.PORT", "X'630001'");
  }

  @Test
  void readsRowKeysThatPhoenixWrote() throws SQLException {
    CellTable raw = create("T");
    put(raw, "9edf 40400000 800000000000000100000000 01 3ff9ff 85ff", "N", "00");
    put(raw, "9ddf bfc00001 800000000000000100000000 00 c29b99ff", "N", "00");
    put(raw, "9cdf 80000001 800000000000000100000000 00", "N", "00");
    run("CREATE VIEW t (a CHAR(2), f FLOAT, t TIMESTAMP, b BOOLEAN, d DECIMAL, c VARCHAR,"
        + " PRIMARY KEY (a DESC, f, t, b, d DESC, c DESC))");
    assertThat(query("SELECT TRIM(a), f, CAST(t AS BIGINT), b, d, c FROM t ORDER BY a"))
        .containsExactly(
            "a | -1.5 | 1 | true | 0.05 | z",
            "b | 1.5 | 1 | false | -100 | NULL",
            "c | 0.0 | 1 | false | NULL | NULL");
  }

  @Test
  void aTableCreatesFamiliesAndWritesCells() throws SQLException {
    CellTable raw = twoVersions();
    run("CREATE TABLE \"t\" (pk VARCHAR PRIMARY KEY, a.\"foo\" VARCHAR, b.n UNSIGNED_INT)");
    assertThat(tables()).containsExactly("t | TABLE");
    raw.mutate(Mutation.of("aaaaa").put("B", "other", 5, "kept"));
    fails("23505", () -> run("INSERT INTO \"t\" (pk) VALUES ('aaaaa')"));
    run(
        "UPSERT INTO \"t\" (pk) VALUES ('bare')",
        "UPSERT INTO \"t\" VALUES ('c', 'new', 1), ('c', '', 0) ON DUPLICATE KEY UPDATE n = n + 1");
    assertThat(query("SELECT * FROM \"t\" FOR SYSTEM_TIME AS OF 10"))
        .containsExactly("aaaaa | m | NULL");

    Connection writer = transaction();
    Sql.run(
        writer,
        "UPDATE \"t\" SET pk = 'moved', n = 7 WHERE pk = 'aaaaa'",
        "DELETE FROM \"t\" WHERE pk = 'bare'");
    String all = "SELECT * FROM \"t\" (b.\"other\" VARCHAR) ORDER BY pk";
    List<String> expected = List.of("c | new | 2 | NULL", "moved | y | 7 | kept");
    assertThat(Sql.rows(writer, all)).isEqualTo(expected);
    writer.commit();
    assertThat(query(all)).isEqualTo(expected);
    assertThat(raw.get(Read.row("moved").family("B")))
        .extracting(Cell::value)
        .containsExactly(hex("00000007"), Bytes.of("kept"));
  }
}
