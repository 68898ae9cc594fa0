package io.bennu.avatica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.Calendar;
import java.util.List;
import java.util.Properties;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Avatica's own Java client and Phoenix's thin client, in each format. */
@ParameterizedClass
@CsvSource({
  "avatica:remote, JSON",
  "avatica:remote, PROTOBUF",
  "phoenix:thin, JSON",
  "phoenix:thin, PROTOBUF"
})
class JavaClientsTest extends Served {
  /** It has classes of Avatica's under their usual names, so the build keeps it apart. */
  private static final Path PHOENIX_JAR = Path.of("target/clients/phoenix-queryserver-client.jar");

  private static Driver phoenix;

  @Parameter(0)
  String client;

  @Parameter(1)
  String format;

  @BeforeAll
  static void loadPhoenix() throws Exception {
    if (phoenix == null) {
      URL[] jar = {PHOENIX_JAR.toUri().toURL()};
      phoenix = (Driver) new URLClassLoader(jar, ClassLoader.getPlatformClassLoader())
          .loadClass("org.apache.phoenix.queryserver.client.Driver")
          .getConstructor()
          .newInstance();
    }
  }

  private Connection connect(String... properties) throws SQLException {
    return connectTo(address(), properties);
  }

  private Connection connectTo(String address, String... properties) throws SQLException {
    Properties info = new Properties();
    for (int i = 0; i < properties.length; i += 2) {
      info.put(properties[i], properties[i + 1]);
    }
    String url = "jdbc:" + client + ":url=" + address + ";serialization=" + format;
    Driver driver =
        client.startsWith("phoenix") ? phoenix : new org.apache.calcite.avatica.remote.Driver();
    return driver.connect(url, info);
  }

  @Test
  void everyTypeGoesBothWays() throws SQLException {
    given("CREATE TABLE t (k TINYINT PRIMARY KEY, b BOOLEAN, u UNSIGNED_LONG, f FLOAT, d DOUBLE,"
        + " n DECIMAL(30, 2), c CHAR(5), x VARBINARY, j JSON, id UUID, a INTEGER ARRAY)");
    String id = "123e4567-e89b-12d3-a456-426614174000";
    BigDecimal large = new BigDecimal("1234567890123456789012345678.90");
    try (Connection connection = connect();
        PreparedStatement upsert =
            connection.prepareStatement("UPSERT INTO t VALUES (?,?,?,?,?,?,?,?,?,?,?)")) {
      Object[] values = {
        (byte) -3,
        true,
        Long.MAX_VALUE,
        0.1f,
        1e300,
        large,
        "né",
        new byte[] {0, -1},
        "{\"a\":1}",
        id
      };
      for (int i = 0; i < values.length; i++) {
        upsert.setObject(i + 1, values[i]);
      }
      upsert.setBigDecimal(6, large); // The client cannot send one that setObject took.
      upsert.setArray(11, connection.createArrayOf("INTEGER", new Object[] {1, null, 3}));
      assertThat(upsert.executeUpdate()).isEqualTo(1);
      run(connection, "UPSERT INTO t (k) VALUES (9)");

      ResultSet row = connection.createStatement().executeQuery("SELECT * FROM t ORDER BY k");
      assertThat(row.next()).isTrue();
      assertThat(new Object[] {
            row.getByte(1),
            row.getBoolean(2),
            row.getLong(3),
            row.getFloat(4),
            row.getDouble(5),
            row.getBigDecimal(6),
            row.getString(7),
            row.getBytes(8),
            row.getString(9),
            row.getString(10)
          })
          .containsExactly(values);
      assertThat((Object[]) row.getArray(11).getArray()).containsExactly(1, null, 3);
      assertThat(row.getMetaData().getColumnType(9)).isEqualTo(Types.VARCHAR);
      assertThat(row.next()).isTrue();
      for (int column = 2; column <= 11; column++) {
        assertThat(row.getObject(column)).isNull();
      }
    }
  }

  @Test
  void timesDoNotDependOnTheServersZoneAndDatesKeepTheirTime() throws SQLException {
    given(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, moment TIMESTAMP, d DATE, clock TIME)",
        "UPSERT INTO t (k, d) VALUES (2, '2024-07-01 12:30:00.250')");
    Calendar nepal = Calendar.getInstance(TimeZone.getTimeZone("Asia/Kathmandu"));
    Timestamp noon = Timestamp.from(Instant.parse("2024-07-01T06:15:00.125Z"));
    try (Connection connection = connect();
        PreparedStatement upsert =
            connection.prepareStatement("UPSERT INTO t VALUES (1, ?, ?, ?)")) {
      upsert.setTimestamp(1, noon, nepal);
      upsert.setDate(2, Date.valueOf("2024-02-29"));
      upsert.setTime(3, Time.valueOf("23:59:58"));
      upsert.executeUpdate();
      ResultSet row =
          connection.createStatement().executeQuery("SELECT moment, d, clock FROM t ORDER BY k");
      row.next();
      assertThat(row.getTimestamp(1, nepal)).isEqualTo(noon);
      assertThat(row.getDate(2)).isEqualTo(Date.valueOf("2024-02-29"));
      assertThat(row.getTime(3)).isEqualTo(Time.valueOf("23:59:58"));
      row.next();
      assertThat(row.getTimestamp(2)).isEqualTo(Timestamp.valueOf("2024-07-01 12:30:00.250"));
    }
    assertThat(stored("SELECT moment, d FROM t WHERE k = 1"))
        .containsExactly("2024-07-01 12:00:00.125 | 2024-02-29 00:00:00.000");
  }

  @Test
  void numbersKeepTheirKindInArraysAndParameters() throws SQLException {
    try (Connection connection = connect();
        PreparedStatement query =
            connection.prepareStatement("SELECT 10 / ?, ARRAY[CAST(1 AS BIGINT)], ARRAY[1e0]")) {
      query.setBigDecimal(1, new BigDecimal(4));
      assertThat(rows(query.executeQuery())).containsExactly("2.5 | [1] | [1.0]");
    }
  }

  @Test
  void anArrayOfDecimalsIsNeverCut() throws SQLException {
    try (Connection connection = connect();
        PreparedStatement query =
            connection.prepareStatement("SELECT CAST(? AS DECIMAL ARRAY)[1]")) {
      query.setArray(1, connection.createArrayOf("DECIMAL", new Object[] {new BigDecimal("1.5")}));
      if (format.equals("JSON")) {
        assertThat(rows(query.executeQuery())).containsExactly("1.5");
        return;
      } else if (client.startsWith("avatica")) {
        assertThatThrownBy(query::executeQuery).hasMessageContaining("cuts the fractions");
      }
      query.setArray(1, connection.createArrayOf("VARCHAR", new Object[] {"1.5"}));
      assertThat(rows(query.executeQuery())).containsExactly("1.5");
      assertThat(rows(connection, "SELECT ARRAY[1.50, 2]")).containsExactly("[1.50, 2.00]");
    }
  }

  @Test
  void valuesOfEveryLengthOfPrefixArriveWhole() throws SQLException {
    try (Connection connection = connect()) {
      for (int length : new int[] {0, 119, 123, 127, 128, 16_380, 16_384, 2_100_000}) {
        assertThat(rows(connection, "SELECT REPEAT('x', " + length + "), " + Long.MIN_VALUE))
            .containsExactly("x".repeat(length) + " | " + Long.MIN_VALUE);
      }
    }
  }

  @Test
  void largeResultsAreWholeAndBatchesAtomic() throws SQLException {
    givenNumbers(5_000, 20);
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        PreparedStatement insert = connection.prepareStatement("INSERT INTO n (k) VALUES (?)")) {
      assertThat(column(statement.executeQuery("SELECT * FROM n ORDER BY k"), "K"))
          .isEqualTo(IntStream.rangeClosed(1, 5_000).mapToObj(String::valueOf).toList());
      for (int key : new int[] {-1, 7}) {
        insert.setInt(1, key);
        insert.addBatch();
      }
      fails("23505", insert::executeBatch);
      statement.addBatch("DELETE FROM n WHERE k > 10");
      statement.addBatch("UPDATE n SET v = 'a' WHERE k < 4");
      assertThat(statement.executeBatch()).containsExactly(4_990, 3);
      statement.setMaxRows(2);
      assertThat(rows(statement.executeQuery("SELECT k FROM n ORDER BY k")))
          .containsExactly("1", "2");
    }
  }

  @Test
  void errorsKeepTheirStatesAndTransactionsWork() throws SQLException {
    givenNumbers(1, 1);
    try (Connection connection = connect()) {
      fails("42S02", () -> run(connection, "SELECT * FROM missing"));
      fails("42601", () -> connection.prepareStatement("SELEC 1"));
      fails(
          "42501",
          () -> run(
              connection, "CREATE FUNCTION f(INTEGER) RETURNS INTEGER AS 'java.lang.Math.abs'"));
      connection.setAutoCommit(false);
      run(connection, "DELETE FROM n");
      connection.rollback();
      run(connection, "UPSERT INTO n VALUES (2, 'b')");
      assertThat(stored("SELECT k FROM n")).containsExactly("1");
      connection.commit();
      assertThat(stored("SELECT k FROM n ORDER BY k")).containsExactly("1", "2");
    }
  }

  @Test
  void aRollbackThatComesTooLateSaysSo() throws SQLException {
    givenNumbers(2, 1);
    try (Connection connection = connect();
        PreparedStatement delete = connection.prepareStatement("DELETE FROM n WHERE k = 1")) {
      connection.setAutoCommit(false);
      delete.executeUpdate();
      assertThatThrownBy(connection::rollback).hasMessageContaining("Nothing was rolled back");
      run(connection, "DELETE FROM n");
      delete.executeUpdate();
      connection.rollback();
    }
    assertThat(stored("SELECT k FROM n")).containsExactly("2");
  }

  @Test
  void metadataTellsNoSchemaFromAnySchema() throws SQLException {
    given(
        "CREATE TABLE plain (k INTEGER PRIMARY KEY, a DATE ARRAY)",
        "CREATE TABLE s.within (k INTEGER PRIMARY KEY)");
    try (Connection connection = connect()) {
      DatabaseMetaData metadata = connection.getMetaData();
      String[] tables = {"TABLE"};
      assertThat(column(metadata.getTables(null, "", null, tables), "TABLE_NAME"))
          .containsExactly("PLAIN");
      assertThat(column(metadata.getTables(null, null, null, tables), "TABLE_NAME"))
          .containsExactly("PLAIN", "WITHIN");
      assertThat(column(metadata.getColumns(null, "", "PLAIN", null), "COLUMN_NAME"))
          .containsExactly("K", "A");
      assertThat(column(metadata.getSchemas(), "TABLE_SCHEM")).contains("S");
      assertThat(column(metadata.getTypeInfo(), "TYPE_NAME")).contains("VARCHAR");
      assertThat(metadata.getStringFunctions()).isNotEmpty();
      ResultSet empty = connection.createStatement().executeQuery("SELECT ARRAY[k] FROM plain");
      assertThat(empty.getMetaData().getColumnTypeName(1)).isEqualTo("INTEGER ARRAY");
    }
  }

  @Test
  void propertiesChooseTenantModeAndTimeButNoOtherDatabase() throws SQLException {
    given(
        "CREATE TABLE t (tenant VARCHAR NOT NULL, k INTEGER NOT NULL, CONSTRAINT pk PRIMARY KEY (tenant, k)) MULTI_TENANT=true",
        "UPSERT INTO t VALUES ('a', 1), ('b', 2)");
    try (Connection tenant =
            connect("TenantId", "b", "Mode", "phoenix", "database", "jdbc:bennu:mem:other");
        Connection past = connect("CurrentSCN", "1000")) {
      assertThat(rows(tenant, "SELECT * FROM t")).containsExactly("2");
      assertThat(tenant.getAutoCommit()).isFalse();
      assertThat(rows(past, "SELECT * FROM t")).isEmpty();
    }
    try (Connection tenant = connectTo(address() + "/?doAs=me&tenantid=%61", "TenantId", "b")) {
      assertThat(rows(tenant, "SELECT * FROM t")).containsExactly("1");
    }
    for (String mistake : List.of("/?Tenant=a", "/?TenantId", "/?TenantId=", "/TenantId=a")) {
      assertThatThrownBy(() -> connectTo(address() + mistake)).hasStackTraceContaining("(08001)");
    }
  }

  @Test
  void aLostConnectionIsNotReplacedSilently() throws SQLException {
    givenNumbers(1, 1);
    Connection connection = connect("transparent_reconnection", "true");
    connection.setAutoCommit(false);
    Statement statement = connection.createStatement();
    statement.execute("DELETE FROM n");
    server.close();
    server = AvaticaServer.start(database, server.port());
    fails("08003", () -> statement.execute("UPSERT INTO n VALUES (2, 'b')"));
    assertThat(stored("SELECT k FROM n")).containsExactly("1");
  }
}
