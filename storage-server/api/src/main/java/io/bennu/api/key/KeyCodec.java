package io.bennu.api.key;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Turns primary key values into row keys: the parts one after another, none a prefix of another
 * value of the same part.
 *
 * <pre>
 * part       [00 for NULL, and nothing more; else 01], only if the column is nullable; the value
 * long       big-endian with the sign bit flipped, in 1, 2, 4 or 8 bytes by the type's range
 * TIMESTAMP  its 12 stored bytes
 * bytes      the stored bytes with 00 written as 00 FF, then 00 01
 * DESC       the value with every bit inverted
 * </pre>
 *
 * A salted table stores each key behind one more byte, its {@link #bucket}. That is the store's
 * business: the keys and ranges in this API never have it.
 */
public final class KeyCodec {
  public static final int MAX_KEY_BYTES = 64 * 1024;

  private static final int VARIABLE = 0;
  private static final byte ESCAPED_ZERO = (byte) 0xFF;
  private static final byte END = 1;

  private final TableSchema schema;
  private final Part[] parts;

  private record Part(Column column, int width, boolean descending) {}

  public KeyCodec(TableSchema schema) {
    this.schema = schema;
    this.parts = new Part[schema.key().size()];
    for (int i = 0; i < parts.length; i++) {
      KeyPart part = schema.key().get(i);
      parts[i] = new Part(part.column(), width(part.column().type()), part.descending());
    }
  }

  private static int width(DataType type) {
    if (!type.storedAsLong()) {
      return type.category() == TypeKind.Category.TEMPORAL ? StoredForm.TIMESTAMP_BYTES : VARIABLE;
    }
    long max = type.maxLong();
    return max <= Byte.MAX_VALUE
        ? 1
        : max <= Short.MAX_VALUE ? 2 : max <= Integer.MAX_VALUE ? 4 : 8;
  }

  static boolean hasFixedWidth(DataType type) {
    return width(type) != VARIABLE;
  }

  public int partCount() {
    return parts.length;
  }

  /**
   * Appends the key of a row to be written, or refuses it: a NULL where none may be, NULLs only, or
   * too many bytes.
   *
   * @param rows its first columns are the key's, in key order
   */
  public void encode(Batch rows, int position, ByteWriter out) {
    int start = out.size();
    boolean allNull = true;
    for (int part = 0; part < parts.length; part++) {
      Vector vector = rows.column(part);
      if (vector.isNull(position)) {
        putNull(part, out);
        continue;
      }
      allNull = false;
      if (vector instanceof BytesVector bytes) {
        putBytes(part, bytes.data(), bytes.start(position), bytes.end(position), out);
      } else {
        putLong(part, ((LongVector) vector).values()[position], out);
      }
    }
    if (allNull) {
      throw parts[0].column.nullRefused(schema.name());
    }
    if (out.size() - start > MAX_KEY_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "A primary key of %s takes %d bytes, and the limit is %d (64 KB). Use a shorter key, such as a hash."
              .formatted(schema.name().inMessage(), out.size() - start, MAX_KEY_BYTES));
    }
  }

  /** Appends a NULL part, or refuses it if the column is not nullable. */
  public void putNull(int part, ByteWriter out) {
    if (!parts[part].column.nullable()) {
      throw parts[part].column.nullRefused(schema.name());
    }
    out.putByte(0);
  }

  /** Appends a part from its stored form, which must be within its type's range. */
  public void putLong(int part, long value, ByteWriter out) {
    Part layout = parts[part];
    beginValue(layout, out);
    long ordered = value << (Long.SIZE - 8 * layout.width);
    int at = out.reserve(Long.BYTES);
    Bytes.setOrderedLong(out.array(), at, layout.descending ? ~ordered : ordered);
    out.truncate(at + layout.width);
  }

  /** Appends a part from its stored form. */
  public void putBytes(int part, byte[] data, int from, int to, ByteWriter out) {
    Part layout = parts[part];
    if (layout.width == VARIABLE) {
      putPrefix(part, data, from, to, out);
      out.putByte(layout.descending ? ~0 : 0);
      out.putByte(layout.descending ? ~END : END);
    } else {
      beginValue(layout, out);
      int start = out.size();
      out.put(data, from, to);
      invertIfDescending(layout, out, start);
    }
  }

  /**
   * Appends what a text or binary part starts with exactly when its value starts with these bytes.
   */
  public void putPrefix(int part, byte[] data, int from, int to, ByteWriter out) {
    Part layout = parts[part];
    beginValue(layout, out);
    int start = out.size();
    int copied = from;
    for (int at = from; at < to; at++) {
      if (data[at] == 0) {
        out.put(data, copied, at + 1);
        out.putByte(ESCAPED_ZERO);
        copied = at + 1;
      }
    }
    out.put(data, copied, to);
    invertIfDescending(layout, out, start);
  }

  /** Appends a part from null or the result of {@link Values#assign} to the part's type. */
  public void putValue(int part, @Nullable Object value, ByteWriter out) {
    DataType type = parts[part].column.type();
    if (value == null) {
      putNull(part, out);
    } else if (type.storedAsLong()) {
      putLong(part, StoredForm.toLong(type, value), out);
    } else {
      byte[] bytes = StoredForm.toBytes(type, value);
      putBytes(part, bytes, 0, bytes.length, out);
    }
  }

  private static void beginValue(Part layout, ByteWriter out) {
    if (layout.column.nullable()) {
      out.putByte(1);
    }
  }

  private static void invertIfDescending(Part layout, ByteWriter out, int start) {
    for (int at = start; layout.descending && at < out.size(); at++) {
      out.array()[at] ^= (byte) 0xFF;
    }
  }

  /** Where a part that starts at {@code from} in a whole key ends. */
  public int partEnd(int part, byte[] key, int from) {
    Part layout = parts[part];
    int at = from;
    if (layout.column.nullable() && key[at++] == 0) {
      return at;
    }
    if (layout.width != VARIABLE) {
      return at + layout.width;
    }
    int invert = layout.descending ? -1 : 0;
    while ((key[at] ^ invert) != 0 || (key[at + 1] ^ invert) != END) {
      at++;
    }
    return at + 2;
  }

  /** The place of a key column in the key. */
  public int partOf(Column column) {
    int part = 0;
    while (parts[part].column.id() != column.id()) {
      part++;
    }
    return part;
  }

  /** Appends the stored form of one part of the whole key that starts at {@code from}. */
  public void decode(int part, byte[] key, int from, VectorBuilder out) {
    int at = from;
    for (int earlier = 0; earlier < part; earlier++) {
      at = partEnd(earlier, key, at);
    }
    Part layout = parts[part];
    int end = partEnd(part, key, at);
    int invert = layout.descending ? -1 : 0;
    if (layout.column.nullable() && key[at++] == 0) {
      out.appendNull();
    } else if (out instanceof LongVectorBuilder longs) {
      long value = (byte) (key[at] ^ invert ^ 0x80);
      while (++at < end) {
        value = value << 8 | ((key[at] ^ invert) & 0xFF);
      }
      longs.append(value);
    } else {
      BytesVectorBuilder values = (BytesVectorBuilder) out;
      ByteWriter value = values.nextValue();
      boolean escaped = layout.width == VARIABLE;
      while (at < (escaped ? end - 2 : end)) {
        byte next = (byte) (key[at] ^ invert);
        value.putByte(next);
        at += escaped && next == 0 ? 2 : 1;
      }
      values.endValue();
    }
  }

  /** As {@link #partEnd} in a bound, which may stop within the part; then it is -1. */
  int partEndWithin(int part, byte[] bound, int from) {
    byte invert = (byte) (parts[part].descending ? ~0 : 0);
    byte[] ended = Arrays.copyOf(bound, bound.length + 2);
    ended[bound.length] = invert;
    ended[bound.length + 1] = (byte) (END ^ invert);
    int end = partEnd(part, ended, from);
    return end <= bound.length ? end : -1;
  }

  /** The salt bucket of a whole key, spread evenly over the table's buckets. */
  public int bucket(byte[] key, int from, int to) {
    return (int) ((Bytes.hash(key, from, to) >>> 33) % schema.options().saltBuckets());
  }

  /** The key of a row as {@code ('a', 1)}, for messages. */
  public String describe(Batch rows, int position) {
    StringJoiner text = new StringJoiner(", ", "(", ")");
    for (int part = 0; part < parts.length; part++) {
      text.add(Values.toSql(rows.column(part).box(parts[part].column.type(), position)));
    }
    return text.toString();
  }

  /** The failure of an INSERT of this row. */
  public BennuException duplicate(Batch rows, int position) {
    return SqlError.DUPLICATE_KEY.with(
        "Table %s already has a row with the key %s. Use UPSERT to overwrite it."
            .formatted(schema.name().inMessage(), describe(rows, position)));
  }
}
