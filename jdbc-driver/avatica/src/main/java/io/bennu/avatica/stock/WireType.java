package io.bennu.avatica.stock;

import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.proto.Common;
import org.jspecify.annotations.Nullable;

/** A type that every Avatica client can read, and how a value is sent as that type. */
enum WireType {
  BOOLEAN(Types.BOOLEAN, Rep.BOOLEAN, Boolean.class),
  TINYINT(Types.TINYINT, Rep.BYTE, Byte.class),
  SMALLINT(Types.SMALLINT, Rep.SHORT, Short.class),
  INTEGER(Types.INTEGER, Rep.INTEGER, Integer.class),
  BIGINT(Types.BIGINT, Rep.LONG, Long.class),
  /** Sent as a double, which is where Python and Go look for it. */
  FLOAT(Types.FLOAT, Rep.DOUBLE, Double.class),
  DOUBLE(Types.DOUBLE, Rep.DOUBLE, Double.class),
  DECIMAL(Types.DECIMAL, Rep.NUMBER, BigDecimal.class),
  /** Also CHAR, which the Java client would pad, and JSON and UUID, which Python would refuse. */
  VARCHAR(Types.VARCHAR, Rep.STRING, String.class),
  BINARY(Types.BINARY, Rep.BYTE_STRING, byte[].class),
  VARBINARY(Types.VARBINARY, Rep.BYTE_STRING, byte[].class),
  DATE(Types.DATE, Rep.INTEGER, java.sql.Date.class),
  TIME(Types.TIME, Rep.INTEGER, java.sql.Time.class),
  TIMESTAMP(Types.TIMESTAMP, Rep.LONG, Timestamp.class);

  static final long DAY_MILLIS = 86_400_000;

  final int id;
  final Rep rep;
  final String className;

  /** How Protocol Buffers labels a value. */
  final Common.Rep cellRep;

  WireType(int id, Rep rep, Class<?> javaClass) {
    this.id = id;
    this.rep = rep;
    this.className = javaClass.getName();
    this.cellRep = rep == Rep.NUMBER ? Common.Rep.BIG_DECIMAL : rep.toProto();
  }

  /** For an array, that of its elements. */
  static WireType of(DataType type) {
    DataType scalar = type.isArray() ? type.elementType() : type;
    return switch (scalar.category()) {
      case TEXT, UUID -> VARCHAR;
      case BINARY -> scalar.kind() == TypeKind.BINARY ? BINARY : VARBINARY;
      default -> valueOf(scalar.kind().signed().name());
    };
  }

  /**
   * Avatica's DATE has no time of day and its TIME no date, so both are sent as timestamps. Python
   * programs count on getting a date or a time, and keep those.
   */
  static WireType ofResult(DataType type, ClientKind client) {
    WireType usual = type.isArray() && !client.readsArrays() ? VARCHAR : of(type);
    return (usual == DATE || usual == TIME) && client != ClientKind.PYTHON ? TIMESTAMP : usual;
  }

  /** A canonical value, or a list of them, as it goes in a frame. */
  @Nullable
  Object serial(@Nullable Object value) {
    if (value == null) {
      return null;
    } else if (value instanceof List<?> elements) {
      return elements.stream().map(this::serial).toList();
    }
    return switch (this) {
      case TINYINT -> Byte.valueOf(((Long) value).byteValue());
      case SMALLINT -> Short.valueOf(((Long) value).shortValue());
      case INTEGER -> Integer.valueOf(((Long) value).intValue());
      case VARCHAR -> value.toString();
      case DATE -> Long.valueOf(Math.floorDiv(millis(value), DAY_MILLIS));
      case TIME -> Long.valueOf(Math.floorMod(millis(value), DAY_MILLIS));
      case TIMESTAMP -> Long.valueOf(millis(value));
      default -> value;
    };
  }

  private static long millis(Object value) {
    return ((Instant) value).toEpochMilli();
  }
}
