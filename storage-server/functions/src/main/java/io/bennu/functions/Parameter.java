package io.bennu.functions;

import io.bennu.api.type.DataType;

/** What a function takes in one place. */
public enum Parameter {
  BOOLEAN(DataType.BOOLEAN),
  WHOLE(DataType.BIGINT),
  /** Any number, kept exact. */
  NUMBER(DataType.DECIMAL),
  /** Any number, read as a double. */
  REAL(DataType.DOUBLE),
  /** A CHAR is seen with its padding. */
  TEXT(DataType.VARCHAR),
  BINARY(DataType.VARBINARY),
  TIME(DataType.TIMESTAMP),
  /** The arrays of one call have one type. */
  ARRAY(DataType.arrayOf(DataType.VARCHAR)),
  /** The elements of one call have one type, which is also that of its arrays' elements. */
  ELEMENT(DataType.VARCHAR),
  ANY(DataType.VARCHAR);

  @SuppressWarnings("ImmutableEnumChecker") // A DataType is immutable.
  private final DataType usualType;

  Parameter(DataType usualType) {
    this.usualType = usualType;
  }

  /** The type of a question mark or NULL in this place, if nothing else tells. */
  public DataType usualType() {
    return usualType;
  }

  public boolean accepts(DataType type) {
    return switch (this) {
      case NUMBER, REAL -> type.kind().isNumeric();
      case ELEMENT -> !type.isArray();
      case ANY -> true;
      default -> type.category() == usualType.category();
    };
  }
}
