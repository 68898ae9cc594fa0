package io.bennu.exec.keys;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.narrow.KeySet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The row keys that have given values in some adjacent parts: each prefix that the key filter
 * allows before them, times each tuple of values, times what it allows after them. Immutable.
 */
public final class KeyProduct {
  /** A key filter's own values multiply the given ones by at most this, on each side. */
  static final int MAX_FACTOR = 16;

  /** More gets or ranges than this would take too much memory. One batch never gives more. */
  private static final int MAX_KEYS = Batch.MAX_ROWS * MAX_FACTOR * MAX_FACTOR;

  private static final List<Key> NO_BYTES = List.of(Key.MIN);
  private static final KeySelection NOTHING_MORE = new KeySelection.Points(NO_BYTES);

  private final TableSchema table;
  private final KeyCodec codec;
  private final int first;
  private final int end;
  private final KeyCondition before;
  private final KeyCondition after;

  /** What else the filter says of the parts up to the last given one. */
  private final @Nullable KeyCondition among;

  /** Whether those three are all of the key filter. */
  private final boolean complete;

  /** The values are given for the parts from {@code first} up to {@code end}. */
  public KeyProduct(TableSchema table, @Nullable Expr keyFilter, int first, int end) {
    this.table = table;
    this.codec = new KeyCodec(table);
    this.first = first;
    this.end = end;
    List<PartSets> parts = PartSets.of(table, codec);
    List<Expr> terms = keyFilter == null ? List.of() : Exprs.flatten(Operator.AND, keyFilter);
    List<Expr> early = within(terms, 0, first);
    List<Expr> late = within(terms, end, parts.size());
    before = KeyCondition.junction(early, parts, false);
    after = KeyCondition.junction(late, parts, false);
    List<Expr> middle =
        Lists.filter(within(terms, 0, end), term -> !Exprs.readsOnly(term, 0, first));
    among = middle.isEmpty() ? null : KeyCondition.junction(middle, parts, false);
    complete = early.size() + middle.size() + late.size() == terms.size();
  }

  private static List<Expr> within(List<Expr> terms, int from, int to) {
    return Lists.filter(terms, term -> !term.scalar() && Exprs.readsOnly(term, from, to));
  }

  /**
   * The keys to read, or null if they are too many or the filter does not fix the earlier parts.
   *
   * @param values for each given part, which of a key's values it has
   */
  public KeySelector.@Nullable Selected select(Bindings bindings, KeySet keys, int[] values) {
    TreeAlgebra algebra = new TreeAlgebra();
    boolean exact = complete;
    List<Key> prefixes = NO_BYTES;
    if (first > 0) {
      Expansion early = new Expansion(before.evaluate(bindings, algebra), Key.MIN, 0, first, 0);
      if (!(early.selection(null) instanceof KeySelection.Points points)
          || points.keys().size() > MAX_FACTOR) {
        return null;
      }
      prefixes = points.keys();
    }
    KeySelection suffixes = NOTHING_MORE;
    long count = (long) keys.count() * prefixes.size();
    if (end < codec.partCount()) {
      Expansion late =
          new Expansion(after.evaluate(bindings, algebra), Key.MIN, end, codec.partCount(), 0);
      boolean few = late.size() <= MAX_FACTOR;
      suffixes = few ? late.selection(null) : new KeySelection.Ranges(List.of(late.hull()), null);
      exact &= few && late.isExact();
      count *= few ? late.size() : 1;
    }
    if (count > MAX_KEYS) {
      return null;
    }
    List<Key> heads = cross(prefixes, encode(keys, values));
    if (among != null) {
      TreeSkips allowed = new TreeSkips(among.evaluate(bindings, algebra), codec);
      heads = Lists.filter(heads, head -> allowed.holds(head.bytes()));
    }
    return new KeySelector.Selected(cross(heads, suffixes), exact && algebra.isExact(), null);
  }

  /** The bytes of the given parts, ascending and distinct, for the keys that a row can have. */
  private List<Key> encode(KeySet keys, int[] values) {
    List<Key> encoded = new ArrayList<>(keys.count());
    ByteWriter out = new ByteWriter(32);
    keys.forEach(some -> {
      for (int row = 0; row < some.rowCount(); row++) {
        out.truncate(0);
        int part = first;
        while (part < end
            && put(part, some.column(values[part - first]), some.position(row), out)) {
          part++;
        }
        if (part == end) {
          encoded.add(Key.wrap(out.toArray()));
        }
      }
    });
    if (encoded.size() < 2) {
      return encoded;
    }
    Collections.sort(encoded);
    int distinct = 1;
    for (int i = 1; i < encoded.size(); i++) {
      if (!encoded.get(i).equals(encoded.get(distinct - 1))) {
        encoded.set(distinct++, encoded.get(i));
      }
    }
    return encoded.subList(0, distinct);
  }

  /** False if the part cannot hold the value. */
  private boolean put(int part, Vector values, int position, ByteWriter out) {
    Column column = table.key().get(part).column();
    if (values.isNull(position)) {
      if (!column.nullable()) {
        return false;
      }
      codec.putNull(part, out);
    } else if (values instanceof BytesVector bytes) {
      codec.putBytes(part, bytes.data(), bytes.start(position), bytes.end(position), out);
    } else {
      long value = ((LongVector) values).values()[position];
      if (value < column.type().minLong() || value > column.type().maxLong()) {
        return false;
      }
      codec.putLong(part, value, out);
    }
    return true;
  }

  private static List<Key> cross(List<Key> heads, List<Key> tails) {
    if (heads.equals(NO_BYTES)) {
      return tails;
    } else if (tails.equals(NO_BYTES)) {
      return heads;
    }
    List<Key> keys = new ArrayList<>();
    for (Key head : heads) {
      tails.forEach(tail -> keys.add(concat(head, tail)));
    }
    return keys;
  }

  private static KeySelection cross(List<Key> heads, KeySelection tails) {
    if (tails instanceof KeySelection.Points points) {
      return new KeySelection.Points(cross(heads, points.keys()));
    }
    List<KeyRange> ranges = new ArrayList<>(heads.size());
    for (Key head : heads) {
      for (KeyRange tail : ((KeySelection.Ranges) tails).ranges()) {
        ranges.add(new KeyRange(
            concat(head, tail.start()),
            tail.end().isMax() ? head.afterPrefix() : concat(head, tail.end())));
      }
    }
    return new KeySelection.Ranges(ranges, null);
  }

  private static Key concat(Key head, Key tail) {
    return tail.bytes().length == 0
        ? head
        : KeyTree.concat(head.bytes(), head.bytes().length, tail);
  }
}
