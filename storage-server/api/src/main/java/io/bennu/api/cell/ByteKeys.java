package io.bennu.api.cell;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** The {@link Key}s of qualifiers, and of a raw table's rows. They sort as their bytes do. */
public final class ByteKeys {
  private static final KeyCodec CODEC =
      new KeyCodec(new SchemaBuilder(0, new TableName("", ""), TableOptions.DEFAULT, "")
          .addKeyPart(new Column(0, "", "", DataType.VARBINARY, false, null), false)
          .build());

  /** Follows a zero at the end of a key. */
  private static final byte END = 1;

  /** Follows a zero within it. */
  private static final byte ESCAPED_ZERO = (byte) 0xFF;

  private ByteKeys() {}

  /** As a bound it comes just before the bytes, and its {@link Key#afterPrefix} just after them. */
  public static Key of(byte[] bytes) {
    ByteWriter out = new ByteWriter(bytes.length + Long.BYTES);
    CODEC.putBytes(0, bytes, 0, bytes.length, out);
    return Key.wrap(out.toArray());
  }

  /** Appends the bytes whose key starts at {@code from}. */
  public static void decode(byte[] key, int from, ByteWriter out) {
    for (int start = from, at = from; ; at++) {
      if (key[at] == 0) {
        boolean last = key[at + 1] == END;
        out.put(key, start, last ? at : at + 1);
        if (last) {
          return;
        }
        start = ++at + 1;
      }
    }
  }

  /** The least bytes whose key is not below a bound. The greatest key stays as it is. */
  public static Key firstFrom(Key bound) {
    byte[] key = bound.bytes();
    ByteWriter out = new ByteWriter(key.length + 1);
    for (int at = 0; at < key.length; at++) {
      if (key[at] != 0) {
        out.putByte(key[at]);
      } else if (++at == key.length || key[at] == 0 || (key[at] == END && at + 1 == key.length)) {
        break;
      } else {
        out.putByte(0);
        if (key[at] != ESCAPED_ZERO) {
          break;
        }
      }
    }
    return bound.isMax() ? bound : Key.wrap(out.toArray());
  }

  /** Ranges that are ascending and disjoint, as whole keys if each ends in {@link #only}. */
  public static KeySelection select(List<KeyRange> ranges) {
    List<Key> keys = new ArrayList<>(ranges.size());
    for (KeyRange range : ranges) {
      byte[] key = range.start().bytes();
      if (key.length < 2
          || key[key.length - 2] != 0
          || key[key.length - 1] != END
          || !range.end().equals(range.start().afterPrefix())) {
        return new KeySelection.Ranges(ranges, null);
      }
      keys.add(range.start());
    }
    return new KeySelection.Points(keys);
  }

  /** The range of these bytes alone. */
  public static KeyRange only(byte[] bytes) {
    return KeyPrefixes.range(of(bytes));
  }

  /** The range of all bytes that start with these. */
  public static KeyRange startingWith(byte[] prefix) {
    ByteWriter out = new ByteWriter(prefix.length + Long.BYTES);
    CODEC.putPrefix(0, prefix, 0, prefix.length, out);
    return KeyPrefixes.range(Key.wrap(out.toArray()));
  }
}
