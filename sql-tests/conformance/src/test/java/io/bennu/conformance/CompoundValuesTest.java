package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Arrays, JSON, UUIDs and large objects through JDBC. */
class CompoundValuesTest extends OnEveryUrl {
  private static final UUID ID = UUID.fromString("f23e4567-e89b-12d3-a456-426614174000");

  private ResultSet onlyRow(Connection reader, String sql) throws SQLException {
    ResultSet rows = reader.createStatement().executeQuery(sql);
    assertThat(rows.next()).isTrue();
    return rows;
  }

  @Test
  void arraysComeBackAsTheyWereBound() throws SQLException {
    run(
        "CREATE TABLE t (k INT PRIMARY KEY, n INTEGER[], s CHAR(3) ARRAY, t TIMESTAMP[], b BLOB[], f FLOAT[])");
    Timestamp[] times = {Timestamp.valueOf("1955-11-05 06:15:00.123456789"), null};
    byte[][] bytes = {{0, -1}, {}};
    PreparedStatement upsert =
        connection.prepareStatement("UPSERT INTO t VALUES (?, ?, ?, ?, ?, ?)");
    assertThat(upsert.getParameterMetaData().getParameterTypeName(2)).isEqualTo("INTEGER ARRAY");
    bind(upsert, 1, new int[] {3, -300}, null, times, bytes, List.of(0.1f));
    upsert.setArray(3, connection.createArrayOf("char", new String[] {"a\"", null}));
    upsert.executeUpdate();

    ResultSet row = onlyRow(connection, "SELECT * FROM t");
    assertThat(row.getMetaData().getColumnType(2)).isEqualTo(Types.ARRAY);
    assertThat(row.getMetaData().getColumnClassName(2)).isEqualTo("java.sql.Array");
    assertThat(row.getArray(2).getBaseType()).isEqualTo(Types.INTEGER);
    assertThat((Integer[]) ((Array) row.getObject(2)).getArray()).containsExactly(3, -300);
    assertThat(row.getObject(2, long[].class)).containsExactly(3, -300);
    assertThat(rows(row.getArray("n").getResultSet(2, 5))).containsExactly("2 | -300");
    assertThat(row.getArray(4).getArray()).isEqualTo(times);
    assertThat(row.getArray(5).getArray()).isEqualTo(bytes);
    fails("22023", () -> row.getArray(2).getArray(0, 1));
    assertThat(query("SELECT s, b, f FROM t"))
        .containsExactly("[\"a\\\"\", null] | [\"00ff\", \"\"] | [0.1]");
    assertThat(onlyRow(connect("Mode=phoenix"), "SELECT n FROM t").getArray(1).getArray())
        .isEqualTo(new int[] {3, -300});
  }

  @Test
  void anElementThatDoesNotFitIsRefused() throws SQLException {
    run("CREATE TABLE t (k INT PRIMARY KEY, n TINYINT[], s VARCHAR(2)[])");
    fails("22003", () -> run("UPSERT INTO t (k, n) VALUES (1, ARRAY[1, 128])"));
    fails("22001", () -> run("UPSERT INTO t (k, s) VALUES (1, ARRAY['abc'])"));
    fails("22018", () -> connection.createArrayOf("INTEGER", new Object[] {new int[] {1}}));
    fails("42000", () -> connection.createArrayOf("THING", new Object[0]));
  }

  @Test
  void arraysCanBeKeysAndParameters() throws SQLException {
    run(
        "CREATE TABLE t (path INTEGER ARRAY PRIMARY KEY DESC, n INT)",
        "UPSERT INTO t VALUES (ARRAY[1], 1), (ARRAY[1, -1], 2), (ARRAY[], 3), (ARRAY[256], 4)");
    assertThat(query("SELECT n FROM t")).containsExactly("4", "2", "1", "3");
    assertThat(query("SELECT n FROM t WHERE path > ARRAY[1, -1.5]")).containsExactly("4", "2");
    assertThat(query("SELECT n FROM t JOIN (SELECT ARRAY[1.0] x) ON path = x"))
        .containsExactly("1");
    PreparedStatement equal = connection.prepareStatement("SELECT n FROM t WHERE path = ?");
    assertThat(rows(bind(equal, List.of(1, -1)).executeQuery())).containsExactly("2");
    assertThat(rows(bind(equal, List.of(1.2)).executeQuery())).isEmpty();
    PreparedStatement any =
        connection.prepareStatement("SELECT n FROM t WHERE n = ANY(?) ORDER BY n");
    assertThat(rows(bind(any, List.of(4, 1, 2.2)).executeQuery())).containsExactly("1", "4");
    assertThat(rows(bind(any, List.of()).executeQuery())).isEmpty();
    run("CREATE TABLE u (k INT PRIMARY KEY)");
    PreparedStatement plan =
        connection.prepareStatement("EXPLAIN SELECT * FROM u WHERE k = ANY(?)");
    assertThat(rows(bind(plan, List.of(4, 1)).executeQuery()).get(0)).contains("GET of 2 keys");
    PreparedStatement all =
        connection.prepareStatement("SELECT n FROM t WHERE n <> ALL(?) ORDER BY n");
    assertThat(rows(bind(all, List.of(1, 2, 4)).executeQuery())).containsExactly("3");
    assertThat(rows(bind(all, Arrays.asList(1, null)).executeQuery())).isEmpty();
    assertThat(rows(bind(all, List.of()).executeQuery())).hasSize(4);
    PreparedStatement listed = connection.prepareStatement("UPSERT INTO t VALUES (ARRAY[?, ?], 5)");
    bind(listed, 7, 8).executeUpdate();
    assertThat(query("SELECT path FROM t WHERE n = 5")).containsExactly("[7, 8]");
  }

  @Test
  void uuidsAndJsonKeepTheirValues() throws SQLException {
    run("CREATE TABLE t (id UUID PRIMARY KEY, doc JSON)");
    PreparedStatement upsert = connection.prepareStatement("UPSERT INTO t VALUES (?, ?)");
    bind(upsert, ID, "{\"a\" : 1.50}").executeUpdate();
    fails("22032", () -> bind(upsert, ID, "{a: 1}").executeUpdate());
    fails("22018", () -> bind(upsert, "1-2-3-4-5", "1").executeUpdate());

    ResultSet row =
        onlyRow(connection, "SELECT *, JSON_VALUE(doc, '$.a') FROM t WHERE id = '" + ID + "'");
    assertThat(List.of(row.getObject(1), row.getObject(2), row.getObject(3)))
        .containsExactly(ID, "{\"a\" : 1.50}", "1.50");
    assertThat(row.getBytes(1)).hasSize(16).startsWith(0xf2);
    assertThat(row.getMetaData().getColumnTypeName(2)).isEqualTo("JSON");
  }

  @Test
  void clobsAndBlobsAreTextAndBytes() throws Exception {
    run("CREATE TABLE t (k INT PRIMARY KEY, c CLOB, b BLOB)");
    Clob clob = connection.createClob();
    clob.setString(1, "hello");
    clob.setCharacterStream(5).write("ö there");
    Blob blob = connection.createBlob();
    blob.setBinaryStream(1).write(new byte[] {1, 2, 3, 4});
    blob.truncate(3);
    PreparedStatement upsert = connection.prepareStatement("UPSERT INTO t VALUES (1, ?, ?)");
    upsert.setClob(1, clob);
    upsert.setObject(2, blob);
    upsert.executeUpdate();

    ResultSet row = onlyRow(connection, "SELECT c, b FROM t");
    assertThat(row.getClob(1).getSubString(4, 99)).isEqualTo("lö there");
    assertThat(row.getBlob(2).getBinaryStream()).hasBinaryContent(new byte[] {1, 2, 3});
    assertThat(row.getBlob(2).position(new byte[] {3}, 1)).isEqualTo(3);
    clob.free();
    fails("22023", clob::length);
  }

  @Test
  void aParameterBesideIntegersMayHaveAFraction() throws SQLException {
    run("CREATE TABLE t (k BIGINT PRIMARY KEY, n INT)", "UPSERT INTO t VALUES (1, 7)");
    PreparedStatement select =
        connection.prepareStatement("SELECT n / ?, COALESCE(NULLIF(n, 7), (?)) FROM t WHERE k = ?");
    assertThat(rows(bind(select, 2, 1, 1).executeQuery())).containsExactly("3 | 1");
    assertThat(rows(bind(select, 2.0, new BigDecimal("1.5"), 1.0).executeQuery()))
        .containsExactly("3.5 | 1.5");
    assertThat(rows(bind(select, 2, 1, 1).executeQuery())).containsExactly("3 | 1");
  }

  @Test
  void aGuardKeepsAConstantFromFailing() throws SQLException {
    run("CREATE TABLE t (k INT PRIMARY KEY)", "UPSERT INTO t VALUES (1)");
    PreparedStatement and =
        connection.prepareStatement("SELECT k FROM t WHERE ? <> 0 AND k = 9 / ?");
    assertThat(rows(bind(and, 0, 0).executeQuery())).isEmpty();
    PreparedStatement or = connection.prepareStatement("SELECT k FROM t WHERE ? = 0 OR k > 9 / ?");
    assertThat(rows(bind(or, 0, 0).executeQuery())).containsExactly("1");
    fails("22012", () -> rows(bind(or, 1, 0).executeQuery()));
  }
}
