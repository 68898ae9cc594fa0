package io.bennu.api.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.Arrays;
import java.util.UUID;

/** Converts canonical values to the text and binary types, refusing what does not fit. */
final class Strings {
  private Strings() {}

  static String toText(DataType type, Object value, boolean cut) {
    if (value instanceof byte[]) {
      throw Values.cannotConvert(type, value);
    }
    String text = Values.toText(value);
    requireWellFormed(text);
    if (type.kind() == TypeKind.JSON) {
      JsonText.check(text);
    }
    int limit = type.precision();
    boolean padded = type.kind() == TypeKind.CHAR;
    if (limit > 0 && text.length() > limit && text.codePointCount(0, text.length()) > limit) {
      int end = text.offsetByCodePoints(0, limit);
      if (!cut && !(padded && Values.withoutPadding(text).length() <= end)) {
        throw tooLong(type, value, text.codePointCount(0, text.length()) + " characters");
      }
      text = text.substring(0, end);
    }
    return padded ? Values.withoutPadding(text) : text;
  }

  /** UTF-8 would store half of a surrogate pair as a question mark. */
  private static void requireWellFormed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && Character.isBmpCodePoint(text.codePointAt(i++))) {
        throw SqlError.BAD_CAST.with("The text holds half of a surrogate pair at position " + i
            + ". Store such data as VARBINARY.");
      }
    }
  }

  static byte[] toBinary(DataType type, Object value, boolean cut) {
    if (value instanceof UUID) {
      return toBinary(type, StoredForm.toBytes(DataType.UUID, value), cut);
    } else if (!(value instanceof byte[] || value instanceof String)) {
      throw Values.cannotConvert(type, value);
    }
    byte[] bytes = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
    int limit = type.precision();
    if (limit == 0 || bytes.length == limit) {
      return bytes;
    }
    if (bytes.length > limit && !cut) {
      throw tooLong(type, value, bytes.length + " bytes");
    }
    return bytes.length > limit || type.kind() == TypeKind.BINARY
        ? Arrays.copyOf(bytes, limit)
        : bytes;
  }

  private static BennuException tooLong(DataType type, Object value, String length) {
    return SqlError.VALUE_TOO_LONG.with(Values.toSql(value) + " has " + length + ", too long for "
        + type + ". Shorten it or use a wider type.");
  }
}
