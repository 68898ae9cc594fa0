package io.bennu.parser;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import java.util.HashMap;
import java.util.Map;

/** The spellings of types, in DDL and in CAST. */
public final class TypeNames {
  /** Stands for a precision or scale that was not written. */
  public static final int ABSENT = -1;

  private static final Map<String, TypeKind> KINDS = new HashMap<>(Map.of(
      "INT", TypeKind.INTEGER,
      "TEXT", TypeKind.VARCHAR,
      "CHARACTER", TypeKind.CHAR,
      "REAL", TypeKind.FLOAT,
      "NUMERIC", TypeKind.DECIMAL,
      "DEC", TypeKind.DECIMAL));

  static {
    for (TypeKind kind : TypeKind.values()) {
      KINDS.put(kind.name(), kind);
    }
  }

  private TypeNames() {}

  static boolean isKnown(String name) {
    return KINDS.containsKey(name);
  }

  public static DataType resolve(String name, int precision, int scale) {
    TypeKind kind = KINDS.get(name);
    if (kind == null) {
      throw SqlError.UNSUPPORTED.with("Type " + name + " is not supported. Use a type such as "
          + "VARCHAR, BIGINT, DOUBLE, DECIMAL, BOOLEAN, TIMESTAMP or VARBINARY.");
    }
    if (precision == ABSENT) {
      return new DataType(kind, kind == TypeKind.CHAR || kind == TypeKind.BINARY ? 1 : 0, 0);
    }
    if (kind.category() == TypeKind.Category.TEMPORAL && scale == ABSENT) {
      return temporal(kind, precision);
    }
    boolean sized = switch (kind.category()) {
      case DECIMAL, TEXT, BINARY -> true;
      default -> false;
    };
    if (!sized) {
      throw SqlError.UNSUPPORTED.with(
          "A precision for " + name + " is not supported. Leave out (" + precision + ").");
    }
    if (precision == 0) {
      throw SqlError.INVALID_SQL.with(name + "(0) is not a type. Give it a size of at least 1.");
    }
    return new DataType(kind, precision, scale == ABSENT ? 0 : scale);
  }

  /** The precision asks for at least that many digits of a second. */
  private static DataType temporal(TypeKind kind, int precision) {
    int digits = kind.signed() == TypeKind.TIMESTAMP ? 9 : 3;
    if (precision > digits) {
      throw SqlError.UNSUPPORTED.with(
          "%s(%d) is not supported, as a %s holds %d digits of a second. Use TIMESTAMP, which holds 9."
              .formatted(kind, precision, kind, digits));
    }
    return DataType.of(kind);
  }
}
