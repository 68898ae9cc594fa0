package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Dynamic columns and CELLS through JDBC. The scripts of those names cover their SQL. */
class DynamicColumnsTest extends OnEveryUrl {
  @BeforeEach
  void createTable() throws SQLException {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, f.v VARCHAR)");
  }

  @Test
  void batchesAndMetadataTakeTheDeclaredType() throws SQLException {
    try (PreparedStatement upsert =
            connection.prepareStatement("UPSERT INTO t (k, f.price DECIMAL(6,2)) VALUES (?, ?)");
        PreparedStatement select =
            connection.prepareStatement("SELECT * FROM t (f.price DECIMAL(6,2)) WHERE price > ?")) {
      assertThat(upsert.getParameterMetaData().getParameterType(2)).isEqualTo(Types.DECIMAL);
      Sql.bind(upsert, 1, "1.5").addBatch();
      Sql.bind(upsert, 2, null).addBatch();
      assertThat(upsert.executeBatch()).containsExactly(1, 1);

      assertThat(Sql.rows(Sql.bind(select, 1).executeQuery())).containsExactly("1 | NULL | 1.50");
      ResultSetMetaData columns = select.getMetaData();
      assertThat(List.of(
              columns.getColumnName(3),
              columns.getTableName(3),
              columns.getPrecision(3),
              columns.getScale(3),
              columns.isNullable(3)))
          .isEqualTo(List.of("PRICE", "T", 6, 2, ResultSetMetaData.columnNullable));
    }
  }

  @Test
  void theTimestampOfCellsMeetsDatesInTheClientsZone() throws SQLException {
    TimeZone original = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
    try {
      Sql.run(connect("CurrentSCN=1577836800000"), "UPSERT INTO t (k, f.d DATE) VALUES (1, NOW())");
      connection = connect();
      String cell = "SELECT %s FROM TABLE(CELLS('t')) c WHERE qualifier = 'D' AND %s";
      String nine = "TIMESTAMP '2020-01-01 09:00:00'";
      assertThat(query(
              cell.formatted("value_type, WRITETIME(value) = " + nine, "timestamp = " + nine)))
          .containsExactly("DATE | true");
      assertThat(query(cell.formatted("k", "c.timestamp BETWEEN " + nine + " AND NOW()")))
          .containsExactly("1");
      assertThat(query(cell.formatted("k", nine + " < timestamp"))).isEmpty();
      assertThat(query(cell.formatted("k", "timestamp > 1577836799999.5"))).containsExactly("1");
      PreparedStatement at = connection.prepareStatement(cell.formatted("k", "timestamp = ?"));
      for (Object time : List.of(1577836800000L, new Timestamp(1577836800000L))) {
        assertThat(Sql.rows(Sql.bind(at, time).executeQuery())).containsExactly("1");
      }
    } finally {
      TimeZone.setDefault(original);
    }
  }

  @Test
  void thePastOfRowsThatTheirKeysDateKeepsTheCellsThatAColumnTookOver() throws SQLException {
    run(
        "CREATE TABLE r (k INTEGER NOT NULL, at BIGINT NOT NULL, PRIMARY KEY (k, at ROW_TIMESTAMP))",
        "UPSERT INTO r (k, at, x INTEGER) VALUES (1, 1000, 519), (2, 1000, NULL)",
        "ALTER TABLE r ADD x BIGINT");
    for (int pass = 0; pass < 2; pass++) {
      assertThat(query("SELECT * FROM r (x INTEGER) FOR SYSTEM_TIME AS OF 1001 ORDER BY k"))
          .containsExactly("1 | 1000 | 519", "2 | 1000 | NULL");
      assertThat(
              query(
                  "SELECT k, value FROM TABLE(CELLS('r')) FOR SYSTEM_TIME AS OF 1001 WHERE qualifier = 'X'"))
          .containsExactly("1 | 519");
      run("COMPACT TABLE r");
    }
  }

  @Test
  void statementsThatDifferInANameOrASizeShareNoPlan() throws SQLException {
    Connection writer = transaction();
    try (Statement batch = writer.createStatement()) {
      for (int i = 100; i < 200; i++) {
        batch.addBatch("UPSERT INTO t (k, f.q%d VARCHAR(3)) VALUES (1, '%d')".formatted(i, i));
      }
      batch.executeBatch();
    }
    assertThat(Sql.rows(writer, "SELECT q150 FROM t (f.q150 VARCHAR(3)) WHERE k = 1"))
        .containsExactly("150");
    writer.commit();
    Sql.fails("22001", () -> query("SELECT q150 FROM t (f.q150 VARCHAR(2)) WHERE k = 1"));
    assertThat(Sql.rows(connection.getMetaData().getColumns(null, null, "T", null), "COLUMN_NAME"))
        .containsExactly("K", "V");

    try (PreparedStatement slice = connection.prepareStatement(
        "SELECT value FROM TABLE(CELLS('t')) WHERE k = ? AND family = ? AND qualifier > ?"
            + " AND timestamp > ? ORDER BY qualifier LIMIT 2")) {
      assertThat(Sql.rows(Sql.bind(slice, 1, "F", "Q141", 0L).executeQuery()))
          .containsExactly("142", "143");
    }
  }

  @Test
  void aTransactionsCellShowsInTheColumnThatIsDeclaredMeanwhile() throws SQLException {
    Connection writer = transaction();
    Sql.run(writer, "UPSERT INTO t (k, f.n INTEGER) VALUES (1, 5)");
    Sql.run(writer, "ALTER TABLE t ADD f.n BIGINT");
    assertThat(Sql.rows(writer, "SELECT n FROM t")).containsExactly("5");
    writer.commit();
    assertThat(query("SELECT n FROM t")).containsExactly("5");
  }
}
