package io.bennu.api.type;

import java.sql.Types;

/** The SQL types. Their names are stored on disk. */
public enum TypeKind {
  BOOLEAN(Category.BOOLEAN, Types.BOOLEAN, 0, 1),
  TINYINT(Category.INTEGER, Types.TINYINT, Byte.MIN_VALUE, Byte.MAX_VALUE),
  SMALLINT(Category.INTEGER, Types.SMALLINT, Short.MIN_VALUE, Short.MAX_VALUE),
  INTEGER(Category.INTEGER, Types.INTEGER, Integer.MIN_VALUE, Integer.MAX_VALUE),
  BIGINT(Category.INTEGER, Types.BIGINT),
  FLOAT(Category.FLOATING, Types.FLOAT),
  DOUBLE(Category.FLOATING, Types.DOUBLE),
  DECIMAL(Category.DECIMAL, Types.DECIMAL),
  CHAR(Category.TEXT, Types.CHAR),
  VARCHAR(Category.TEXT, Types.VARCHAR),
  BINARY(Category.BINARY, Types.BINARY),
  VARBINARY(Category.BINARY, Types.VARBINARY),
  VARBINARY_ENCODED(Category.BINARY, Types.VARBINARY),
  DATE(Category.TEMPORAL, Types.DATE),
  TIME(Category.TEMPORAL, Types.TIME),
  TIMESTAMP(Category.TEMPORAL, Types.TIMESTAMP),
  /** Text that is one JSON value. It is kept as written, and compares as text. */
  JSON(Category.TEXT, Types.OTHER),
  UUID(Category.UUID, Types.OTHER),
  /** See {@link DataType#arrayOf}. */
  ARRAY(Category.ARRAY, Types.ARRAY),
  UNSIGNED_TINYINT(TINYINT),
  UNSIGNED_SMALLINT(SMALLINT),
  UNSIGNED_INT(INTEGER),
  UNSIGNED_LONG(BIGINT),
  UNSIGNED_FLOAT(FLOAT),
  UNSIGNED_DOUBLE(DOUBLE),
  UNSIGNED_DATE(DATE),
  UNSIGNED_TIME(TIME),
  UNSIGNED_TIMESTAMP(TIMESTAMP);

  /** Kinds whose values are boxed in the same Java class. */
  public enum Category {
    BOOLEAN,
    INTEGER,
    FLOATING,
    DECIMAL,
    TEXT,
    BINARY,
    TEMPORAL,
    UUID,
    ARRAY
  }

  private final Category category;
  private final int jdbcType;
  private final long min;
  private final long max;
  private final TypeKind signed;

  TypeKind(Category category, int jdbcType) {
    this(category, jdbcType, Long.MIN_VALUE, Long.MAX_VALUE);
  }

  TypeKind(Category category, int jdbcType, long min, long max) {
    this.category = category;
    this.jdbcType = jdbcType;
    this.min = min;
    this.max = max;
    this.signed = this;
  }

  TypeKind(TypeKind signed) {
    this.category = signed.category;
    this.jdbcType = signed.jdbcType;
    this.min = 0;
    this.max = signed.max;
    this.signed = signed;
  }

  public Category category() {
    return category;
  }

  /** The {@link java.sql.Types} code. */
  public int jdbcType() {
    return jdbcType;
  }

  /** An UNSIGNED_ kind is its signed kind without the negative values. Others return themselves. */
  public TypeKind signed() {
    return signed;
  }

  public boolean isNumeric() {
    return category == Category.INTEGER
        || category == Category.FLOATING
        || category == Category.DECIMAL;
  }

  long min() {
    return min;
  }

  long max() {
    return max;
  }
}
