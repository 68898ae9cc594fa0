package io.bennu.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.net.URL;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The getter and setter tables of the JDBC specification's appendix B. */
class ConversionTablesTest {
  private static final List<String> NUMBERS = List.of(
      "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL", "UNSIGNED_INT");
  private static final List<String> TEXTS = List.of("CHAR(30)", "VARCHAR");
  private static final List<String> PLAIN =
      Stream.of(NUMBERS, TEXTS, List.of("BOOLEAN")).flatMap(List::stream).toList();
  private static final List<String> BINARIES = List.of("BINARY(2)", "VARBINARY");
  private static final List<String> DAYS = List.of("DATE", "TIMESTAMP", "CHAR(30)", "VARCHAR");
  private static final List<String> TIMES = List.of("TIME", "TIMESTAMP", "CHAR(30)", "VARCHAR");
  private static final LocalDateTime MOMENT = LocalDateTime.of(2024, 2, 29, 13, 14, 15);
  private static final ZonedDateTime ZONED = MOMENT.atZone(ZoneId.systemDefault());
  private static final byte[] BYTES = {1, -1};
  private static final List<Object> ONES =
      List.of((byte) 1, (short) 1, 1, 1L, 1f, 1d, BigDecimal.ONE, BigInteger.ONE, true, "1");

  private static Connection connection;

  private interface Setter {
    void set(PreparedStatement statement) throws Exception;
  }

  private interface Getter {
    Object get(ResultSet result) throws Exception;
  }

  /** What the setter binds in each of the types, the getter must give as the value. */
  private record Way(String name, List<String> types, Setter setter, Getter getter, Object value) {
    @Override
    public String toString() {
      return name;
    }
  }

  @BeforeAll
  static void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:bennu:mem:" + UUID.randomUUID());
  }

  @AfterAll
  static void close() throws SQLException {
    connection.close();
  }

  /** The row that a column of the type holds once the setter's value is written to it. */
  private static ResultSet stored(String type, Setter setter) throws Exception {
    String table = '"' + type + '"';
    connection
        .createStatement()
        .execute(
            "CREATE TABLE IF NOT EXISTS " + table + " (k INTEGER PRIMARY KEY, v " + type + ")");
    PreparedStatement upsert =
        connection.prepareStatement("UPSERT INTO " + table + " VALUES (0, ?)");
    setter.set(upsert);
    upsert.executeUpdate();
    ResultSet result = connection.createStatement().executeQuery("SELECT v FROM " + table);
    assertThat(result.next()).isTrue();
    return result;
  }

  static Stream<Way> methods() throws Exception {
    Timestamp timestamp = Timestamp.valueOf(MOMENT);
    Date date = Date.valueOf(MOMENT.toLocalDate());
    Time time = Time.valueOf(MOMENT.toLocalTime());
    URL url = URI.create("file:/a").toURL();
    return Stream.of(
        new Way("Byte", PLAIN, s -> s.setByte(1, (byte) 1), r -> r.getByte(1), (byte) 1),
        new Way("Short", PLAIN, s -> s.setShort(1, (short) 1), r -> r.getShort(1), (short) 1),
        new Way("Int", PLAIN, s -> s.setInt(1, 1), r -> r.getInt(1), 1),
        new Way("Long", PLAIN, s -> s.setLong(1, 1), r -> r.getLong(1), 1L),
        new Way("Float", PLAIN, s -> s.setFloat(1, 1), r -> r.getFloat(1), 1f),
        new Way("Double", PLAIN, s -> s.setDouble(1, 1), r -> r.getDouble(1), 1d),
        new Way(
            "BigDecimal",
            PLAIN,
            s -> s.setBigDecimal(1, new BigDecimal("1.0")),
            r -> r.getBigDecimal(1).intValueExact(),
            1),
        new Way("Boolean", PLAIN, s -> s.setBoolean(1, true), r -> r.getBoolean(1), true),
        new Way("String", TEXTS, s -> s.setString(1, "Ž"), r -> r.getString(1), "Ž"),
        new Way("NString", TEXTS, s -> s.setNString(1, "Ž"), r -> r.getNString(1), "Ž"),
        new Way("Bytes", BINARIES, s -> s.setBytes(1, BYTES), r -> r.getBytes(1), BYTES),
        new Way("Date", DAYS, s -> s.setDate(1, date), r -> r.getDate(1), date),
        new Way("Time", TIMES, s -> s.setTime(1, time), r -> r.getTime(1), time),
        new Way(
            "Timestamp",
            DAYS,
            s -> s.setTimestamp(1, timestamp),
            r -> r.getTimestamp(1),
            timestamp),
        new Way(
            "AsciiStream",
            TEXTS,
            s -> s.setAsciiStream(1, new ByteArrayInputStream(new byte[] {65, 66}), 1),
            r -> r.getAsciiStream(1).readAllBytes(),
            new byte[] {65}),
        new Way(
            "BinaryStream",
            BINARIES,
            s -> s.setBinaryStream(1, new ByteArrayInputStream(BYTES)),
            r -> r.getBinaryStream(1).readAllBytes(),
            BYTES),
        new Way(
            "CharacterStream",
            TEXTS,
            s -> s.setCharacterStream(1, new StringReader("Ž")),
            r -> (char) r.getCharacterStream(1).read(),
            'Ž'),
        new Way(
            "Reader",
            TEXTS,
            s -> s.setObject(1, new StringReader("ab"), Types.CLOB, 1),
            r -> r.getClob(1).length(),
            1L),
        new Way(
            "Clob",
            TEXTS,
            s -> s.setClob(1, new BennuClob("Ž")),
            r -> r.getClob(1).getSubString(1, 9),
            "Ž"),
        new Way(
            "Blob",
            BINARIES,
            s -> s.setBlob(1, new BennuBlob(BYTES)),
            r -> r.getBlob(1).getBytes(1, 9),
            BYTES),
        new Way("URL", TEXTS, s -> s.setURL(1, url), r -> r.getURL(1).toString(), "file:/a"),
        new Way(
            "Array",
            List.of("INTEGER ARRAY"),
            s -> s.setArray(1, connection.createArrayOf("integer", new Integer[] {1, null})),
            r -> r.getArray(1).getArray(),
            new Integer[] {1, null}));
  }

  static Stream<Way> classes() {
    Calendar calendar = Calendar.getInstance();
    calendar.setTimeInMillis(ZONED.toInstant().toEpochMilli());
    OffsetTime offsetTime = MOMENT
        .toLocalTime()
        .atDate(LocalDate.EPOCH)
        .atZone(ZONED.getZone())
        .toOffsetDateTime()
        .toOffsetTime();
    return Stream.of(
        object(DAYS, MOMENT),
        object(DAYS, MOMENT.toLocalDate()),
        object(TIMES, MOMENT.toLocalTime()),
        object(TIMES, offsetTime),
        object(DAYS, ZONED),
        object(DAYS, ZONED.toInstant()),
        object(DAYS, ZONED.toOffsetDateTime()),
        object(DAYS, calendar),
        object(DAYS, calendar.getTime()),
        object(TEXTS, 'x'),
        object(BINARIES, BYTES),
        object(List.of("UUID", "VARCHAR", "BINARY(16)"), new UUID(1, -2)),
        object(List.of("VARCHAR ARRAY"), new String[] {"a", null}),
        object(List.of("BIGINT ARRAY", "DOUBLE ARRAY"), new long[] {1, 2}));
  }

  private static Way object(List<String> types, Object value) {
    Class<?> type = value.getClass();
    return new Way(
        type.getSimpleName(), types, s -> s.setObject(1, value), r -> r.getObject(1, type), value);
  }

  @ParameterizedTest
  @MethodSource({"methods", "classes"})
  void valueComesBackFromEveryTypeThatTakesIt(Way way) throws Exception {
    for (String type : way.types) {
      assertThat(way.value).as(type).isEqualTo(way.getter.get(stored(type, way.setter)));
      ResultSet nothing = stored(type, statement -> statement.setObject(1, null));
      assertThat(nothing.getObject(1, way.value.getClass())).isNull();
      assertThat(nothing.wasNull()).isTrue();
    }
  }

  @ParameterizedTest
  @MethodSource("ones")
  void everyPlainClassConvertsToEveryOther(Object one) throws Exception {
    for (String type : NUMBERS) {
      ResultSet result = stored(type, statement -> statement.setObject(1, one));
      for (Object other : ONES) {
        Object read = result.getObject(1, other.getClass());
        assertThat(read.toString().replace(".0", ""))
            .as("%s as %s", type, other.getClass())
            .isEqualTo(other.toString().replace(".0", ""));
        assertThat(read).isInstanceOf(other.getClass());
      }
    }
    for (JDBCType target : List.of(
        JDBCType.TINYINT,
        JDBCType.SMALLINT,
        JDBCType.INTEGER,
        JDBCType.BIGINT,
        JDBCType.REAL,
        JDBCType.FLOAT,
        JDBCType.DOUBLE,
        JDBCType.DECIMAL,
        JDBCType.NUMERIC,
        JDBCType.BIT,
        JDBCType.BOOLEAN,
        JDBCType.CHAR,
        JDBCType.VARCHAR,
        JDBCType.LONGVARCHAR)) {
      for (String type : List.of("BOOLEAN", "VARCHAR")) {
        assertThat(
                stored(type, statement -> statement.setObject(1, one, target)).getBoolean(1))
            .as("%s in %s", target, type)
            .isTrue();
      }
    }
  }

  static List<Object> ones() {
    return ONES;
  }

  @Test
  void namedTypeIsAppliedBeforeTheColumns() throws Exception {
    assertThat(text(s -> s.setObject(1, "007", Types.INTEGER))).isEqualTo("7");
    assertThat(text(s -> s.setObject(1, true, Types.SMALLINT))).isEqualTo("1");
    assertThat(text(s -> s.setObject(1, 0.1f, Types.REAL))).isEqualTo("0.1");
    assertThat(text(s -> s.setObject(1, 2.345, Types.DECIMAL, 2))).isEqualTo("2.35");
    assertThat(text(s -> s.setObject(1, "2024-02-29", Types.DATE)))
        .isEqualTo("2024-02-29 00:00:00.000");
    assertRefused("22003", "VARCHAR", s -> s.setObject(1, 300, Types.TINYINT), r -> 0);
  }

  private static String text(Setter setter) throws Exception {
    return stored("VARCHAR", setter).getString(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {Types.NULL, Types.OTHER, Types.VARCHAR, Types.JAVA_OBJECT})
  void untypedNullSuitsEveryType(int sqlType) throws Exception {
    for (String type : List.of("INTEGER", "DATE", "VARBINARY", "UUID", "JSON", "INTEGER ARRAY")) {
      assertThat(stored(type, s -> s.setNull(1, sqlType)).getObject(1)).isNull();
      assertThat(stored(type, s -> s.setObject(1, null, sqlType)).getObject(1)).isNull();
    }
  }

  @Test
  void whatDoesNotConvertIsADataException() {
    assertRefused("22018", "INTEGER", s -> s.setInt(1, 1), r -> r.getArray(1));
    assertRefused("22018", "BOOLEAN", s -> s.setBoolean(1, true), r -> r.getDate(1));
    assertRefused("22018", "BOOLEAN", s -> s.setInt(1, 2), r -> 0);
    assertRefused("22018", "VARBINARY", s -> s.setBytes(1, BYTES), r -> r.getInt(1));
    assertRefused("22018", "INTEGER", s -> s.setObject(1, MOMENT), r -> 0);
    assertRefused("22018", "VARCHAR", s -> s.setString(1, "ab"), r -> r.getURL(1));
    assertRefused("22007", "VARCHAR", s -> s.setString(1, "ab"), r -> r.getTimestamp(1));
    assertRefused("22003", "INTEGER", s -> s.setInt(1, 128), r -> r.getByte(1));
    assertRefused(
        "22023", "VARCHAR", s -> s.setCharacterStream(1, new StringReader("a"), 2), r -> 0);
  }

  private static void assertRefused(String state, String type, Setter setter, Getter getter) {
    assertThatThrownBy(() -> getter.get(stored(type, setter)))
        .isInstanceOfSatisfying(
            SQLDataException.class, e -> assertThat(e.getSQLState()).isEqualTo(state));
  }
}
