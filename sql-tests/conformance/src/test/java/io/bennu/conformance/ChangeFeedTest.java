package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A consumer of the change feed, through JDBC. */
class ChangeFeedTest extends OnEveryUrl {
  private static final String KEYS = "SELECT k FROM TABLE(CHANGES('t', ?))";

  @BeforeEach
  void createTable() throws SQLException {
    run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR)",
        "UPSERT INTO t (k) VALUES (3), (1), (2)");
  }

  @Test
  void pagesFromNullThroughAnAlter() throws SQLException {
    PreparedStatement page =
        connection.prepareStatement("SELECT * FROM TABLE(CHANGES('t', ?)) LIMIT 1");
    page.setNull(1, Types.BIGINT);
    List<Integer> keys = new ArrayList<>();
    for (ResultSet row = page.executeQuery(); row.next(); row = page.executeQuery()) {
      keys.add(row.getInt("K"));
      page.setLong(1, row.getLong("_POSITION"));
      Sql.run(connect(), "ALTER TABLE t ADD c" + keys.size() + " INTEGER");
    }
    assertThat(keys).containsExactly(3, 1, 2);
  }

  @Test
  void aParameterIsAPositionOrATime() throws Exception {
    long between = Sql.markTime();
    run("UPSERT INTO t (k) VALUES (4)");
    PreparedStatement changes = connection.prepareStatement(KEYS);
    assertThat(rows(bind(changes, new Timestamp(between)).executeQuery())).containsExactly("4");
    String third =
        query("SELECT MAX(_position) FROM TABLE(CHANGES('t')) WHERE k < 4").get(0);
    assertThat(rows(bind(changes, third).executeQuery())).containsExactly("4");
    assertThat(rows(bind(changes, 0).executeQuery())).hasSize(4);
    fails("22023", () -> bind(changes, Double.valueOf(third)).executeQuery());

    ResultSet last = connection
        .createStatement()
        .executeQuery("SELECT MAX(_commit_time) FROM TABLE(CHANGES('t'))");
    last.next();
    assertThat(last.getTimestamp(1).getTime()).isBetween(between, System.currentTimeMillis());
    assertThat(rows(bind(changes, last.getTimestamp(1)).executeQuery())).containsExactly("4");
  }

  @Test
  void aCopyAndItsPositionShareASnapshot() throws SQLException {
    connection.setAutoCommit(false);
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    assertThat(query("SELECT k FROM t")).hasSize(3);
    Sql.run(connect(), "UPSERT INTO t (k) VALUES (4)");
    long position = Long.parseLong(query("SELECT CHANGE_POSITION('t')").get(0));
    PreparedStatement changes = bind(connection.prepareStatement(KEYS), position);
    assertThat(rows(changes.executeQuery())).isEmpty();
    connection.commit();
    assertThat(rows(changes.executeQuery())).containsExactly("4");
  }

  @Test
  void metadataListsACdcObject() throws SQLException {
    run("CREATE CDC c ON t");
    assertThat(rows(connection.getMetaData().getTables(null, null, "C", null), "TABLE_TYPE"))
        .containsExactly("CDC");
    assertThat(rows(connection.getMetaData().getColumns(null, null, "C", null), "COLUMN_NAME"))
        .containsExactly("PHOENIX_ROW_TIMESTAMP()", "K", "CDC JSON");
  }
}
