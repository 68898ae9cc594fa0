package io.bennu.api.key;

import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.Values;
import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Shows people a key that {@link KeyCodec} has encoded. */
public final class KeyText {
  private KeyText() {}

  /** A key or a bound as {@code ('a', 1)}. A last part that is cut short is shown in hex. */
  public static String of(TableSchema table, byte[] key) {
    KeyCodec codec = new KeyCodec(table);
    StringJoiner text = new StringJoiner(", ", "(", ")");
    for (int part = 0, at = 0; part < codec.partCount() && at < key.length; part++) {
      int end = codec.partEndWithin(part, key, at);
      if (end < 0) {
        return text.add(Values.toSql(Arrays.copyOfRange(key, at, key.length))).toString();
      }
      text.add(Values.toSql(value(table.key().get(part), Arrays.copyOfRange(key, at, end))));
      at = end;
    }
    return text.toString();
  }

  private static @Nullable Object value(KeyPart part, byte[] encoded) {
    if (part.column().nullable() && encoded[0] == 0) {
      return null;
    }
    byte[] bytes = Arrays.copyOfRange(encoded, part.column().nullable() ? 1 : 0, encoded.length);
    for (int at = 0; part.descending() && at < bytes.length; at++) {
      bytes[at] ^= (byte) 0xFF;
    }
    DataType type = part.column().type();
    if (type.storedAsLong()) {
      long ordered = Bytes.getOrderedLong(Arrays.copyOf(bytes, Long.BYTES), 0);
      return StoredForm.box(type, ordered >> (Long.SIZE - Byte.SIZE * bytes.length));
    } else if (KeyCodec.hasFixedWidth(type)) {
      return StoredForm.box(type, bytes, 0, bytes.length);
    }
    ByteWriter plain = new ByteWriter(bytes.length);
    for (int at = 0; at < bytes.length - 2; at += bytes[at] == 0 ? 2 : 1) {
      plain.putByte(bytes[at]);
    }
    return StoredForm.box(type, plain.array(), 0, plain.size());
  }
}
