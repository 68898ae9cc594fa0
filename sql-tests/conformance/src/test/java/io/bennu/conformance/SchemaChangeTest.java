package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Cached plans and prepared statements follow DDL from any connection. */
class SchemaChangeTest extends OnEveryUrl {
  @BeforeEach
  void createTable() throws SQLException {
    run("CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR(2))", "UPSERT INTO t VALUES (1, 'a')");
  }

  private void recreate() throws SQLException {
    Sql.run(connect(), "DROP TABLE t", "CREATE TABLE t (k BIGINT PRIMARY KEY, v VARCHAR)");
  }

  @Test
  void preparedQueryOutlivesAlterAndDrop() throws SQLException {
    PreparedStatement select = bind(connection.prepareStatement("SELECT * FROM t WHERE k = ?"), 1);
    assertThat(rows(select.executeQuery())).containsExactly("1 | a");
    Sql.run(connect(), "ALTER TABLE t ADD n INTEGER DEFAULT 5");
    assertThat(select.getMetaData().getColumnCount()).isEqualTo(3);
    assertThat(rows(select.executeQuery())).containsExactly("1 | a | 5");
    run("DROP TABLE t");
    fails("42S02", select::executeQuery);
    run("CREATE TABLE t (k INTEGER PRIMARY KEY)", "UPSERT INTO t VALUES (1)");
    assertThat(rows(select.executeQuery())).containsExactly("1");
  }

  @Test
  void parametersAreDescribedAsTheTableIsNow() throws SQLException {
    PreparedStatement select = connection.prepareStatement("SELECT v FROM t WHERE k = ?");
    assertThat(select.getParameterMetaData().getParameterTypeName(1)).isEqualTo("INTEGER");
    recreate();
    assertThat(select.getParameterMetaData().getParameterTypeName(1)).isEqualTo("BIGINT");
  }

  @Test
  void queryThatReadsNothingStillFollowsItsTable() throws SQLException {
    for (String probe : List.of("SELECT * FROM t WHERE 1 = 0", "SELECT * FROM t LIMIT 0")) {
      int width = connection.createStatement().executeQuery(probe).getMetaData().getColumnCount();
      Sql.run(connect(), "ALTER TABLE t ADD c" + width + " INTEGER");
      assertThat(connection.createStatement().executeQuery(probe).getMetaData().getColumnCount())
          .isEqualTo(width + 1);
    }
  }

  @Test
  void batchIsConvertedForTheTableAsItIsWhenRun() throws SQLException {
    PreparedStatement upsert = connection.prepareStatement("UPSERT INTO t VALUES (?, ?)");
    bind(upsert, 5_000_000_000L, "longer").addBatch();
    recreate();
    upsert.executeBatch();
    assertThat(query("SELECT * FROM t")).containsExactly("5000000000 | longer");
  }

  @Test
  void transactionWritesToTheTableThatHasTheNameNow() throws SQLException {
    Connection own = transaction();
    PreparedStatement upsert = own.prepareStatement("UPSERT INTO t VALUES (?, ?)");
    bind(upsert, 2, "b").executeUpdate();
    own.commit();
    recreate();
    bind(upsert, 3, "c").executeUpdate();
    own.commit();
    assertThat(query("SELECT * FROM t")).containsExactly("3 | c");
  }

  @Test
  void writeToADroppedColumnNamesIt() throws SQLException {
    PreparedStatement upsert =
        bind(connection.prepareStatement("UPSERT INTO t (k, v) VALUES (?, ?)"), 2, "b");
    Sql.run(connect(), "ALTER TABLE t DROP COLUMN v");
    fails("42S22", upsert::executeUpdate);
  }

  @Test
  void sameTextMeansAnotherTableInAnotherSchema() throws SQLException {
    run("CREATE TABLE east.t (k INTEGER PRIMARY KEY)", "UPSERT INTO east.t VALUES (8)");
    PreparedStatement early = connection.prepareStatement("SELECT k FROM t");
    assertThat(rows(connect("schema=east"), "SELECT k FROM t")).containsExactly("8");
    connection.setSchema("EAST");
    assertThat(query("SELECT k FROM t")).containsExactly("8");
    recreate();
    assertThat(rows(early.executeQuery())).isEmpty();
  }

  @Test
  void sameTextServesPastAndPresentSchemas() throws Exception {
    Connection first = connect("CurrentSCN=" + Sql.markTime());
    run("ALTER TABLE t ADD n INTEGER DEFAULT 5");
    Connection second = connect("currentscn=" + Sql.markTime());
    run("ALTER TABLE t DROP COLUMN v");
    for (int round = 0; round < 2; round++) {
      assertThat(rows(first, "SELECT * FROM t")).containsExactly("1 | a");
      assertThat(rows(second, "SELECT * FROM t")).containsExactly("1 | a | 5");
      assertThat(query("SELECT * FROM t")).containsExactly("1 | 5");
    }
    assertThat(rows(first.getMetaData().getColumns(null, null, "T", null), "COLUMN_NAME"))
        .containsExactly("K", "V");
  }

  @Test
  void preparedExplainFollowsItsTable() throws SQLException {
    PreparedStatement explain = connection.prepareStatement("EXPLAIN DELETE FROM t WHERE k = ?");
    assertThat(rows(explain.executeQuery()))
        .startsWith("DELETE T (K)")
        .anyMatch(line -> line.contains("POINT GET"));
    run("DROP TABLE t", "CREATE TABLE t (id INTEGER PRIMARY KEY, k INTEGER)");
    assertThat(rows(explain.executeQuery())).anyMatch(line -> line.contains("FULL SCAN"));
  }
}
