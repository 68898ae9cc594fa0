package io.bennu.api.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.type.DataType;
import io.bennu.api.type.PhoenixBytes;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A mapped table's key as Phoenix lays it in a row key.
 *
 * <pre>
 * fixed width     the value's {@link PhoenixBytes}
 * variable width  those bytes, or none for NULL, and then 00
 * DESC            the value's bytes inverted, and FF in place of that 00
 * </pre>
 *
 * The key ends with the last value that has bytes, without its 00. Values that would break the
 * order of keys, or share a key with others, have no place in this layout and are refused.
 */
public final class MappedKeys {
  private static final byte DESCENDING_END = (byte) 0xFF;

  private final TableSchema table;
  private final List<KeyPart> parts;
  private final int[] widths;

  /** For the schema that is shown. */
  public MappedKeys(TableSchema table) {
    this.table = table;
    parts = MappedTables.key(table);
    widths = MappedTables.keyTypes(table).stream().mapToInt(PhoenixBytes::width).toArray();
  }

  /** The first parts of a row key. */
  final class Prefix {
    final ByteWriter bytes = new ByteWriter(32);
    private int count;
    private int significant;

    int count() {
      return count;
    }

    /** The least row key with these parts. For all parts it is the only one. */
    byte[] least() {
      return Arrays.copyOf(bytes.array(), significant);
    }

    /** Returns false, and adds nothing, if the next part cannot hold this value. */
    boolean add(@Nullable Object value) {
      KeyPart part = parts.get(count);
      byte[] own = value == null ? new byte[0] : PhoenixBytes.of(part.column().type(), value);
      boolean variable = widths[count] == PhoenixBytes.VARIABLE;
      if (!(variable ? fitsVariable(value, own) : fitsFixed(own))) {
        return false;
      }
      boolean inverted = part.descending() && value != null;
      bytes.put(inverted ? invert(own) : own, 0, own.length);
      if (inverted && variable) {
        bytes.putByte(DESCENDING_END);
      }
      significant = own.length > 0 ? bytes.size() : significant;
      if (!inverted && variable) {
        bytes.putByte(0);
      }
      count++;
      return true;
    }

    private boolean fitsFixed(byte[] own) {
      boolean text = parts.get(count).column().type().kind() == TypeKind.CHAR;
      for (int i = 0; text && i < own.length; i++) {
        if (own[i] < ' ') {
          return false;
        }
      }
      return own.length == widths[count];
    }

    private boolean fitsVariable(@Nullable Object value, byte[] own) {
      KeyPart part = parts.get(count);
      if (own.length == 0) {
        return value == null || !(part.column().nullable() || part.descending());
      } else if (part.descending() && own[0] == DESCENDING_END) {
        return false;
      }
      return runsToEnd(count) || find(own, 0, (byte) 0) == own.length;
    }
  }

  private boolean runsToEnd(int part) {
    return part == parts.size() - 1 && !parts.get(part).descending();
  }

  /** The row key of a row whose first columns are the key's. */
  public byte[] encode(Batch rows, int position) {
    Prefix key = new Prefix();
    for (int part = 0; part < parts.size(); part++) {
      Column column = parts.get(part).column();
      Object value = rows.column(part).box(column.type(), position);
      if (!key.add(value)) {
        throw SqlError.BAD_ARGUMENT.with(
            "The key %s cannot be laid in a row key of the raw table %s, as column %s cannot hold %s. There a CHAR takes printable ASCII, and text is not empty and has no zero byte."
                .formatted(
                    new KeyCodec(table).describe(rows, position),
                    table.name(),
                    column.name(),
                    Values.toSql(value)));
      }
    }
    return key.least();
  }

  /** The canonical value of each part. */
  @Nullable
  Object[] decode(byte[] rowKey) {
    @Nullable Object[] values = new Object[parts.size()];
    Prefix again = new Prefix();
    for (int part = 0; part < values.length; part++) {
      Column column = parts.get(part).column();
      try {
        values[part] = decodePart(part, rowKey, Math.min(again.bytes.size(), rowKey.length));
      } catch (BennuException e) {
        throw e.at("Column %s.%s, in the row key %s"
            .formatted(table.name(), column.name(), Values.toSql(rowKey)));
      }
      if (!again.add(values[part])) {
        throw misfit(rowKey);
      }
    }
    if (!Arrays.equals(again.least(), rowKey)) {
      throw misfit(rowKey);
    }
    return values;
  }

  private @Nullable Object decodePart(int index, byte[] rowKey, int from) {
    KeyPart part = parts.get(index);
    DataType type = part.column().type();
    int to;
    if (widths[index] != PhoenixBytes.VARIABLE) {
      to = Math.min(rowKey.length, from + widths[index]);
    } else if (runsToEnd(index)) {
      to = rowKey.length;
    } else {
      boolean absent = from < rowKey.length && rowKey[from] == 0;
      to = find(rowKey, from, part.descending() && !absent ? DESCENDING_END : 0);
    }
    if (to == from && part.column().nullable()) {
      return null;
    }
    byte[] own = Arrays.copyOfRange(rowKey, from, to);
    return PhoenixBytes.decode(type, part.descending() ? invert(own) : own);
  }

  private BennuException misfit(byte[] rowKey) {
    return SqlError.BAD_CAST.with(
        "The row key %s of %s is not a key of the types %s. Map it as one VARBINARY, or as the parts that were written."
            .formatted(describe(rowKey), table.name(), MappedTables.keyTypes(table)));
  }

  /** A row key for a message: its bytes, and how they read as text. */
  public static String describe(byte[] rowKey) {
    return "%s (%s)"
        .formatted(
            Values.toSql(rowKey),
            Values.toSql(new String(rowKey, UTF_8).replaceAll("\\p{Cntrl}", "?")));
  }

  private static int find(byte[] bytes, int from, byte wanted) {
    int at = from;
    while (at < bytes.length && bytes[at] != wanted) {
      at++;
    }
    return at;
  }

  private static byte[] invert(byte[] bytes) {
    byte[] inverted = new byte[bytes.length];
    for (int i = 0; i < bytes.length; i++) {
      inverted[i] = (byte) ~bytes[i];
    }
    return inverted;
  }
}
