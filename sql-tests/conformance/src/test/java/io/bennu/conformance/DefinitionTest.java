package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDateTime;
import org.junit.jupiter.api.Test;

/** What the SQL scripts cannot say of DDL and views: parameters, messages and limits. */
class DefinitionTest extends OnEveryUrl {
  @Test
  void parametersStandForLiterals() throws SQLException {
    String text = "'), evil INTEGER -- \\ ?";
    bind(
            connection.prepareStatement("CREATE TABLE t (k VARBINARY PRIMARY KEY, s VARCHAR DEFAULT"
                + " ?, d DATE DEFAULT ?, n DOUBLE DEFAULT 1-?, m DOUBLE DEFAULT 1/?) SPLIT ON (?)"),
            text,
            LocalDateTime.of(2024, 3, 1, 8, 0),
            -4,
            2.0,
            new byte[] {1})
        .execute();
    bind(connection.prepareStatement("CREATE SEQUENCE s START WITH ? CACHE ?"), 7, 1)
        .execute();
    run("UPSERT INTO t (k) VALUES (X'01')");
    assertThat(query("SELECT s, HOUR(d), n, m, NEXT VALUE FOR s FROM t"))
        .containsExactly(text + " | 8 | 5.0 | 0.5 | 7");
  }

  @Test
  void refusalsSayWhatToDo() {
    String table = "CREATE TABLE t (k INTEGER PRIMARY KEY)";
    assertThat((Throwable) fails("42000", () -> run(table + " SALT_BUCKET=2")))
        .hasMessageContaining("Did you mean SALT_BUCKETS?");
    assertThat((Throwable) fails("42000", () -> run(table + " f.BLOOM_FILTER='ROW'")))
        .hasMessageContaining("Did you mean BLOOMFILTER?");
    assertThat((Throwable) fails("42000", () -> run(table + " COLOUR='red'")))
        .hasMessageContaining("SALT_BUCKETS, DEFAULT_COLUMN_FAMILY");
    assertThat((Throwable) fails(
            "42000", () -> run("CREATE FUNCTION f(VARCHAR) RETURNS VARCHAR AS 'com.example.Flip'")))
        .hasMessageContaining("'com.example.Class.method'");
  }

  @Test
  void aPreparedQueryFollowsAViewThatAnotherConnectionReplaces() throws SQLException {
    run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY)",
        "UPSERT INTO t VALUES (1), (2)",
        "CREATE VIEW lower_view AS SELECT k * 10 AS n, NOW() AS at FROM t",
        "CREATE VIEW upper_view AS SELECT (SELECT MAX(n) FROM lower_view WHERE at = NOW()) AS top");
    PreparedStatement query = connection.prepareStatement("SELECT top + ? FROM upper_view");
    assertThat(Sql.rows(bind(query, 1).executeQuery())).containsExactly("21");
    Connection other = connect();
    Sql.run(other, "CREATE OR REPLACE VIEW lower_view AS SELECT k * 100 AS n, NOW() AS at FROM t");
    assertThat(Sql.rows(bind(query, 2).executeQuery())).containsExactly("202");
  }

  @Test
  void aViewsColumnGoesByItsOwnName() throws SQLException {
    run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY)",
        "CREATE VIEW v (extra VARCHAR) AS SELECT * FROM t");
    ResultSetMetaData columns =
        connection.prepareStatement("SELECT extra AS e FROM v").getMetaData();
    assertThat(columns.getColumnName(1)).isEqualTo("EXTRA");
  }

  @Test
  void viewsNestAHundredDeep() throws SQLException {
    run("CREATE VIEW v1 AS SELECT 1 AS n");
    for (int depth = 2; depth <= 100; depth++) {
      run("CREATE VIEW v" + depth + " AS SELECT n + 1 AS n FROM v" + (depth - 1));
    }
    assertThat(query("SELECT n FROM v100")).containsExactly("100");
    fails("54000", () -> run("CREATE VIEW v101 AS SELECT n FROM v100"));
    run("DROP VIEW v1 CASCADE");
  }

  @Test
  void viewsReadThePast() throws Exception {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER)", "UPSERT INTO t VALUES (1, 10)");
    long then = Sql.markTime();
    run(
        "ALTER TABLE t ADD w INTEGER",
        "CREATE VIEW wide (x INTEGER) AS SELECT * FROM t WHERE k = 1",
        "CREATE VIEW sorted AS SELECT * FROM t ORDER BY k",
        "CREATE VIEW of_w AS SELECT * FROM t WHERE w = 2",
        "UPSERT INTO wide VALUES (1, 11, 2, 3)");
    connection = connect("CurrentSCN=" + then);
    assertThat(query("SELECT * FROM wide")).containsExactly("1 | 10");
    assertThat(query("SELECT * FROM sorted")).containsExactly("1 | 10");
    fails("42S22", () -> query("SELECT * FROM of_w"));
  }
}
