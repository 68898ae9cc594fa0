package io.bennu.jdbc;

import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;

/** How JDBC's metadata describes a type. */
final class TypeInfo {
  private static final int DATE_TIME_CHARACTERS = "yyyy-MM-dd HH:mm:ss.".length();
  private static final int FLOATING_CHARACTERS = 24;
  private static final int UUID_CHARACTERS = 36;

  private TypeInfo() {}

  /** Digits of a number, characters of text or of a time as text, bytes of binary. */
  static int precision(DataType type) {
    if (type.precision() > 0) {
      return type.precision();
    }
    return switch (type.category()) {
      case BOOLEAN -> 1;
      case INTEGER -> Long.toString(type.maxLong()).length();
      case FLOATING -> type.kind().signed() == TypeKind.FLOAT ? 7 : 15;
      case DECIMAL -> DataType.MAX_DECIMAL_DIGITS;
      case TEXT, BINARY, ARRAY -> DataType.MAX_VALUE_BYTES;
      case UUID -> UUID_CHARACTERS;
      case TEMPORAL -> DATE_TIME_CHARACTERS + scale(type);
    };
  }

  static int scale(DataType type) {
    if (type.category() == TypeKind.Category.TEMPORAL) {
      return type.storedAsLong() ? 3 : 9;
    }
    return type.scale();
  }

  static int displaySize(DataType type) {
    return switch (type.category()) {
      case BOOLEAN -> "false".length();
      case INTEGER -> precision(type) + 1;
      case FLOATING -> FLOATING_CHARACTERS;
      case DECIMAL -> precision(type) + 2;
      case TEXT, TEMPORAL, UUID, ARRAY -> precision(type);
      case BINARY -> (int) Math.min(Integer.MAX_VALUE, 2L * precision(type));
    };
  }

  static boolean isSigned(DataType type) {
    return type.kind().isNumeric() && type.kind().signed() == type.kind();
  }

  static boolean isText(DataType type) {
    return type.category() == TypeKind.Category.TEXT;
  }
}
