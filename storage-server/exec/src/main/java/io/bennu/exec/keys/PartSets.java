package io.bennu.exec.keys;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.exec.expr.LikePattern;
import io.bennu.exec.expr.StoredRange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sets of one key part's values that single tests allow. Immutable. */
final class PartSets {
  private static final Key NULL = Key.wrap(new byte[] {0});
  private static final Key AFTER_NULL = Key.wrap(new byte[] {1});

  private final KeyCodec codec;
  private final int part;
  private final DataType type;
  private final boolean nullable;
  private final boolean descending;

  private PartSets(TableSchema table, KeyCodec codec, int part) {
    KeyPart keyPart = table.key().get(part);
    this.codec = codec;
    this.part = part;
    this.type = keyPart.column().type();
    this.nullable = keyPart.column().nullable();
    this.descending = keyPart.descending();
  }

  /** One for each part of the key. */
  static List<PartSets> of(TableSchema table, KeyCodec codec) {
    List<PartSets> parts = new ArrayList<>(codec.partCount());
    for (int part = 0; part < codec.partCount(); part++) {
      parts.add(new PartSets(table, codec, part));
    }
    return parts;
  }

  KeyTree isNull() {
    return nullable ? KeyTree.between(part, NULL, AFTER_NULL, true) : KeyTree.NONE;
  }

  KeyTree isNotNull() {
    return nullable ? KeyTree.between(part, AFTER_NULL, Key.MAX, false) : KeyTree.ALL;
  }

  KeyTree compared(
      Operator operator, @Nullable Object value, DataType valueType, TreeAlgebra algebra) {
    algebra.countValue();
    if (value == null) {
      return KeyTree.NONE;
    } else if (operator == Operator.NOT_EQUAL) {
      return algebra.combine(
          compared(Operator.LESS, value, valueType, algebra),
          compared(Operator.GREATER, value, valueType, algebra),
          true);
    }
    StoredRange range = StoredRange.of(type, operator, value, valueType);
    if (range == null) {
      algebra.markInexact();
      range = StoredRange.around(operator, value, valueType);
    }
    if (range instanceof StoredRange.Slices slices) {
      return between(
          encode(slices.low()), slices.lowIncluded(), encode(slices.high()), slices.highIncluded());
    }
    StoredRange.Longs longs = (StoredRange.Longs) range;
    if (longs.isEmpty()) {
      return KeyTree.NONE;
    } else if (longs.min() == longs.max() && operator == Operator.EQUAL) {
      Key only = encode(longs.min());
      return between(only, true, only, true);
    }
    return between(
        longs.min() == type.minLong() ? null : encode(longs.min()),
        true,
        longs.max() == type.maxLong() ? null : encode(longs.max()),
        true);
  }

  KeyTree like(LikePattern pattern, TreeAlgebra algebra) {
    algebra.countValue();
    byte[] prefix = pattern.prefix();
    if (pattern.isLiteral()) {
      Key only = encode(prefix);
      return between(only, true, only, true);
    } else if (!pattern.isPrefix()) {
      algebra.markInexact();
    }
    ByteWriter out = new ByteWriter(prefix.length + 1);
    codec.putPrefix(part, prefix, 0, prefix.length, out);
    Key start = Key.wrap(out.toArray());
    return KeyTree.between(part, start, start.afterPrefix(), false);
  }

  /** Appends the one value of the part that equals this one. False if there is not exactly one. */
  boolean putEqual(Object value, DataType valueType, ByteWriter out) {
    StoredRange range = StoredRange.of(type, Operator.EQUAL, value, valueType);
    if (range instanceof StoredRange.Slices slices) {
      byte[] bytes = requireNonNull(slices.low());
      codec.putBytes(part, bytes, 0, bytes.length, out);
      return true;
    } else if (range instanceof StoredRange.Longs longs && longs.min() == longs.max()) {
      codec.putLong(part, longs.min(), out);
      return true;
    }
    return false;
  }

  /** The bounds are encoded values in SQL order; a null one is open. */
  private KeyTree between(
      @Nullable Key low, boolean lowIncluded, @Nullable Key high, boolean highIncluded) {
    Key first = descending ? high : low;
    Key last = descending ? low : high;
    boolean fromFirst = descending ? highIncluded : lowIncluded;
    boolean toLast = descending ? lowIncluded : highIncluded;
    Key openStart = nullable ? AFTER_NULL : Key.MIN;
    return KeyTree.between(
        part,
        first == null ? openStart : fromFirst ? first : KeyTree.successor(first),
        last == null ? Key.MAX : toLast ? KeyTree.successor(last) : last,
        first != null && fromFirst);
  }

  private Key encode(long stored) {
    ByteWriter out = new ByteWriter(Long.BYTES + 1);
    codec.putLong(part, stored, out);
    return Key.wrap(out.toArray());
  }

  private @Nullable Key encode(byte @Nullable [] stored) {
    if (stored == null) {
      return null;
    }
    ByteWriter out = new ByteWriter(stored.length + 3);
    codec.putBytes(part, stored, 0, stored.length, out);
    return Key.wrap(out.toArray());
  }
}
