package io.bennu.conformance;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Values on their way in through the setters and out through the getters. */
class ValuesTest extends OnEveryUrl {
  private record Sample(String type, Object value, String text) {}

  private static final List<Sample> SAMPLES = List.of(
      new Sample("BOOLEAN", true, "true"),
      new Sample("TINYINT", Byte.MIN_VALUE, "-128"),
      new Sample("SMALLINT", Short.MAX_VALUE, "32767"),
      new Sample("INTEGER", Integer.MIN_VALUE, "-2147483648"),
      new Sample("UNSIGNED_LONG", Long.MAX_VALUE, "9223372036854775807"),
      new Sample("FLOAT", 0.1f, "0.1"),
      new Sample("DOUBLE", -2.5e-300, "-2.5E-300"),
      new Sample("DECIMAL(6,2)", new BigDecimal("-12.50"), "-12.50"),
      new Sample("DECIMAL", new BigDecimal("1234567890123456789012.5"), "1234567890123456789012.5"),
      new Sample("CHAR(5)", "ab", "ab"),
      new Sample("VARCHAR", "Ž \uD83D\uDE00 ", "Ž \uD83D\uDE00 "),
      new Sample("DATE", Date.valueOf("1969-07-20"), "1969-07-20 00:00:00.000"),
      new Sample("TIME", Time.valueOf("23:59:58"), "1970-01-01 23:59:58.000"),
      new Sample(
          "TIMESTAMP",
          Timestamp.valueOf("1955-11-05 06:15:00.123456789"),
          "1955-11-05 06:15:00.123456789"));

  @Test
  void everyTypeComesBackAsBoundFromObjectOrText() throws SQLException {
    int width = SAMPLES.size();
    run("CREATE TABLE t (k INTEGER PRIMARY KEY"
        + IntStream.range(0, width)
            .mapToObj(i -> ", c" + i + " " + SAMPLES.get(i).type)
            .collect(joining())
        + ")");
    PreparedStatement upsert =
        connection.prepareStatement("UPSERT INTO t VALUES (?" + ", ?".repeat(width) + ")");
    for (int k = 0; k < 3; k++) {
      upsert.setInt(1, k);
      for (int i = 0; i < width; i++) {
        upsert.setObject(
            i + 2, k == 0 ? SAMPLES.get(i).value : k == 1 ? SAMPLES.get(i).text : null);
      }
      upsert.executeUpdate();
    }
    ResultSet result = connection.createStatement().executeQuery("SELECT * FROM t ORDER BY k");
    for (int k = 0; k < 3; k++) {
      assertThat(result.next()).isTrue();
      for (int i = 0; i < width; i++) {
        Sample sample = SAMPLES.get(i);
        assertThat(result.getObject(i + 2)).as(sample.type).isEqualTo(k == 2 ? null : sample.value);
        assertThat(result.getString(i + 2)).isEqualTo(k == 2 ? null : sample.text);
        assertThat(result.wasNull()).isEqualTo(k == 2);
        assertThat(result.getMetaData().getColumnClassName(i + 2))
            .isEqualTo(sample.value.getClass().getName());
      }
    }
  }

  @Test
  void gettersConvertOrRefuse() throws SQLException {
    run(
        "CREATE TABLE t (big BIGINT PRIMARY KEY, d DOUBLE, digits VARCHAR, word VARCHAR, nothing INTEGER)",
        "UPSERT INTO t VALUES (5000000000, -2.75, '42', 'abc', NULL)");
    ResultSet result = connection.createStatement().executeQuery("SELECT * FROM t");
    result.next();
    fails("22003", () -> result.getInt("big"));
    assertThat(result.getDouble("big")).isEqualTo(5e9);
    assertThat(result.getObject("big", BigInteger.class)).isEqualTo(5_000_000_000L);
    assertThat(result.getInt("d")).isEqualTo(-2);
    assertThat(result.getBigDecimal("d")).isEqualTo("-2.75");
    assertThat(result.getObject("digits", int.class)).isEqualTo(42);
    assertThat(fails("22018", () -> result.getLong("word")).getMessage()).contains("WORD");
    fails("22018", () -> result.getObject("word", UUID.class));
    assertThat(result.getInt("nothing")).isZero();
    assertThat(result.wasNull()).isTrue();
  }

  @Test
  void floatsAndStreamsAreBoundAsMeant() throws Exception {
    run("CREATE TABLE t (d DECIMAL(12,10) PRIMARY KEY, s VARCHAR, b VARBINARY)");
    PreparedStatement upsert =
        bind(connection.prepareStatement("UPSERT INTO t VALUES (?, ?, ?)"), 0.1f);
    upsert.setCharacterStream(2, new StringReader("abcdef"), 4);
    upsert.setBinaryStream(3, new ByteArrayInputStream(new byte[] {0, -1}));
    upsert.executeUpdate();
    assertThat(query("SELECT * FROM t")).containsExactly("0.1000000000 | abcd | 00ff");
    fails("22018", () -> upsert.setObject(1, new Object()));
  }

  @Test
  void questionMarkThatNothingGivesATypeTakesItsValues() throws SQLException {
    run("CREATE TABLE t (s VARCHAR PRIMARY KEY)", "UPSERT INTO t VALUES ('9')");
    PreparedStatement select =
        connection.prepareStatement("SELECT ?, ? < ?, ? IS NULL FROM t WHERE s = ?");

    ResultSet result = bind(select, 1.5, 9, 10, new byte[] {1}, 9).executeQuery();
    assertThat(result.next()).isTrue();
    assertThat(List.of(result.getObject(1), result.getObject(2), result.getObject(3)))
        .containsExactly(1.5, true, false);
    assertThat(Sql.rows(bind(select, "a", "9", "10", null, "9").executeQuery()))
        .containsExactly("a | false | true");
  }

  @Test
  void anArrayOfCharactersIsText() throws SQLException {
    PreparedStatement select = connection.prepareStatement("SELECT ? || '!'");
    assertThat(Sql.rows(bind(select, (Object) "hi".toCharArray()).executeQuery()))
        .containsExactly("hi!");
  }

  @Test
  void numbersInPlacesThatHaveNoTypeAreNotComparedAsText() throws SQLException {
    for (String sql : List.of(
        "SELECT MAX(a) FROM (VALUES (?), (?)) v (a)",
        "SELECT ? UNION ALL SELECT ? ORDER BY 1 DESC LIMIT 1",
        "SELECT GREATEST(?, ?)",
        "SELECT MAX(CASE WHEN a = 1 THEN ? ELSE ? END) FROM (VALUES (1), (2)) v (a)",
        "SELECT 10 WHERE (?, 0) > (?, 0)",
        "SELECT a FROM (VALUES (10)) v (a) WHERE a IN (VALUES (?), (?))")) {
      assertThat(Sql.rows(bind(connection.prepareStatement(sql), 10, 9).executeQuery()))
          .as(sql)
          .containsExactly("10");
    }
    PreparedStatement elements = connection.prepareStatement("SELECT MAX(a) FROM UNNEST(?) u (a)");
    assertThat(Sql.rows(bind(elements, (Object) new int[] {10, 9}).executeQuery()))
        .containsExactly("10");
    run("CREATE TABLE t (k INTEGER PRIMARY KEY)");
    PreparedStatement some =
        connection.prepareStatement("INSERT INTO t SELECT ? WHERE ? BETWEEN ? AND ?");
    bind(some, 1, 10, 9, 11).addBatch();
    bind(some, 2, 9.5, 10, 99).addBatch();
    assertThat(some.executeBatch()).containsExactly(1, 0);
  }
}
