package io.bennu.api.mapping;

import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns keys and ranges of the shown schema into the raw table's. Both orders agree, so a bound
 * maps to a bound. Where it cannot be mapped exactly the range grows.
 */
final class MappedRanges {
  /**
   * Follows a bound while it is parsed: the greatest fixed part, then each end of a variable one.
   */
  private static final byte[] FILLER = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 0, 1, -1, -2
  };

  private final List<KeyPart> parts;
  private final KeyCodec shown;
  private final KeyCodec raw;
  private final MappedKeys keys;

  /** The whole parts at the start of a bound, and how many of its bytes they take. */
  private record Parsed(MappedKeys.Prefix prefix, int length) {}

  MappedRanges(TableSchema shown, TableSchema raw, MappedKeys keys) {
    this.parts = MappedTables.key(shown);
    this.shown = new KeyCodec(shown);
    this.raw = new KeyCodec(raw);
    this.keys = keys;
  }

  KeySelection translate(KeySelection selection) {
    if (selection instanceof KeySelection.Points points) {
      return new KeySelection.Points(points.keys().stream()
          .filter(key -> parse(key.bytes(), false).prefix.count() == parts.size())
          .map(key -> bound(key, false))
          .toList());
    }
    KeySelection.Ranges given = (KeySelection.Ranges) selection;
    List<KeyRange> ranges = new ArrayList<>();
    for (KeyRange range : given.ranges()) {
      Key start = bound(range.start(), false);
      Key end = bound(range.end(), true);
      while (!ranges.isEmpty() && start.compareTo(ranges.get(ranges.size() - 1).end()) <= 0) {
        KeyRange met = ranges.remove(ranges.size() - 1);
        start = Key.min(start, met.start());
        end = Key.max(end, met.end());
      }
      if (start.compareTo(end) < 0) {
        ranges.add(new KeyRange(start, end));
      }
    }
    KeySelection.SkipPattern skips = given.skips();
    return new KeySelection.Ranges(ranges, skips == null ? null : key -> next(skips, key));
  }

  private @Nullable KeyRange next(KeySelection.SkipPattern skips, Key stored) {
    byte[] bytes = stored.bytes();
    int end = raw.partEnd(0, bytes, 0);
    ByteWriter key = new ByteWriter(bytes.length);
    @Nullable Object[] values = keys.decode(unescaped(bytes, 0, end, 0));
    for (int part = 0; part < values.length; part++) {
      shown.putValue(part, values[part], key);
    }
    key.put(bytes, end, bytes.length);
    KeyRange range = skips.next(Key.wrap(key.toArray()));
    if (range == null) {
      return null;
    }
    Key start = bound(range.start(), false);
    Key limit = bound(range.end(), true);
    // A range that no row key can lie in still lets the scan pass over those before it.
    return new KeyRange(
        start.compareTo(limit) < 0 && limit.compareTo(stored) > 0 ? start : stored,
        Key.max(limit, Key.wrap(Arrays.copyOf(bytes, bytes.length + 1))));
  }

  /** The raw table's key for a row key, followed by the rest of a bound. */
  private Key stored(byte[] rowKey, byte[] bound, int rest) {
    ByteWriter out = new ByteWriter(rowKey.length + 2);
    raw.putValue(0, rowKey, out);
    out.put(bound, rest, bound.length);
    return Key.wrap(out.toArray());
  }

  private Key stored(Key rowKey) {
    return rowKey.isMax() ? rowKey : stored(rowKey.bytes(), new byte[0], 0);
  }

  private Key bound(Key bound, boolean upper) {
    if (bound.isMax() || bound.equals(Key.MIN)) {
      return bound;
    }
    byte[] bytes = bound.bytes();
    Parsed start = parse(bytes, false);
    if (start.length == bytes.length || start.prefix.count() == parts.size()) {
      return stored(start.prefix.least(), bytes, start.length);
    }
    if (bytes[bytes.length - 1] != 0) {
      // It may be the first bound after all keys that start with some parts.
      byte[] before = bytes.clone();
      before[before.length - 1]--;
      Parsed passed = parse(before, true);
      if (passed.length >= before.length) {
        return stored(after(passed.prefix));
      }
    }
    return stored(within(start, bytes, upper));
  }

  private Key after(MappedKeys.Prefix prefix) {
    if (prefix.count() < parts.size()) {
      return Key.wrap(prefix.bytes.toArray()).afterPrefix();
    }
    byte[] whole = prefix.least();
    return Key.wrap(Arrays.copyOf(whole, whole.length + 1));
  }

  /**
   * For a bound that goes on into a part. Of text, as in LIKE, the first characters still count.
   */
  private Key within(Parsed start, byte[] bound, boolean upper) {
    MappedKeys.Prefix prefix = start.prefix;
    KeyPart part = parts.get(prefix.count());
    DataType type = part.column().type();
    boolean padded = type.kind() == TypeKind.CHAR;
    int flags = part.column().nullable() ? 1 : 0;
    int first = start.length + flags;
    int at = first;
    if (type.category() == TypeKind.Category.TEXT && (flags == 0 || bound[start.length] == 1)) {
      int end = padded ? Math.min(bound.length, first + type.precision()) : bound.length;
      int invert = part.descending() ? -1 : 0;
      while (at < end && Byte.toUnsignedInt((byte) (bound[at] ^ invert)) > (padded ? ' ' : 0)) {
        at++;
      }
    }
    if (at == first && !upper) {
      return Key.wrap(prefix.least());
    }
    prefix.bytes.put(bound, first, at);
    Key known = Key.wrap(prefix.bytes.toArray());
    return upper && (at < bound.length || at == first) ? known.afterPrefix() : known;
  }

  /** @param fills whether the last part may be a fixed one that lacks bytes of FF at its end */
  private Parsed parse(byte[] bound, boolean fills) {
    byte[] filled = Arrays.copyOf(bound, bound.length + FILLER.length);
    System.arraycopy(FILLER, 0, filled, bound.length, FILLER.length);
    MappedKeys.Prefix prefix = keys.new Prefix();
    int at = 0;
    while (at < bound.length && prefix.count() < parts.size()) {
      int part = prefix.count();
      int end = shown.partEnd(part, filled, at);
      if ((end > bound.length && !(fills && isFixed(part))) || !add(prefix, filled, at, end)) {
        break;
      }
      at = end;
    }
    return new Parsed(prefix, at);
  }

  private boolean isFixed(int part) {
    DataType type = parts.get(part).column().type();
    return type.storedAsLong() || type.category() == TypeKind.Category.TEMPORAL;
  }

  /** Returns false unless the bytes are those of a value that a row key can hold. */
  private boolean add(MappedKeys.Prefix prefix, byte[] bound, int from, int to) {
    int part = prefix.count();
    try {
      Object value = value(part, bound, from, to);
      ByteWriter again = new ByteWriter(to - from);
      shown.putValue(part, value, again);
      return Arrays.equals(again.array(), 0, again.size(), bound, from, to) && prefix.add(value);
    } catch (BennuException outsideTheType) {
      return false;
    }
  }

  private @Nullable Object value(int index, byte[] bound, int from, int to) {
    KeyPart part = parts.get(index);
    DataType type = part.column().type();
    if (part.column().nullable() && bound[from] == 0) {
      return null;
    }
    int first = part.column().nullable() ? from + 1 : from;
    int invert = part.descending() ? -1 : 0;
    byte[] bytes =
        isFixed(index) ? Arrays.copyOfRange(bound, first, to) : unescaped(bound, first, to, invert);
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] ^= (byte) invert;
    }
    if (!type.storedAsLong()) {
      return Values.assign(type, StoredForm.box(type, bytes, 0, bytes.length));
    }
    bytes[0] ^= Byte.MIN_VALUE;
    long number = new BigInteger(bytes).longValue();
    return Values.assign(type, StoredForm.box(type, number));
  }

  /** A variable part without its end, and without the byte that follows each zero in it. */
  private static byte[] unescaped(byte[] key, int from, int to, int zero) {
    ByteWriter out = new ByteWriter(to - from);
    for (int at = from; at < to - 2; at += key[at] == zero ? 2 : 1) {
      out.putByte(key[at]);
    }
    return out.toArray();
  }
}
