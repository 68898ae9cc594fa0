package io.bennu.exec.keys;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks a tree with a row's key, to find the next keys that the tree holds. Immutable. */
final class TreeSkips implements KeySelection.SkipPattern {
  private final KeyTree root;
  private final KeyCodec codec;

  TreeSkips(KeyTree root, KeyCodec codec) {
    this.root = root;
    this.codec = codec;
  }

  /** Whether the tree holds the key that the array starts with, whole up to its last part. */
  boolean holds(byte[] key) {
    KeyTree tree = root;
    int from = 0;
    for (int part = 0; !tree.isAll(); part++) {
      int to = codec.partEnd(part, key, from);
      List<KeyTree.Interval> intervals = tree.intervalsAt(part);
      int index = KeyTree.firstEndingAfter(intervals, key, from, to);
      if (index == intervals.size() || intervals.get(index).start().compareTo(key, from, to) > 0) {
        return false;
      }
      tree = intervals.get(index).rest();
      from = to;
    }
    return true;
  }

  @Override
  public @Nullable KeyRange next(Key rowKey) {
    return next(root, 0, rowKey.bytes(), 0);
  }

  /** Looks only among the keys that share the first {@code from} bytes with this one. */
  private @Nullable KeyRange next(KeyTree tree, int part, byte[] key, int from) {
    int to = codec.partEnd(part, key, from);
    List<KeyTree.Interval> intervals = tree.intervalsAt(part);
    int index = KeyTree.firstEndingAfter(intervals, key, from, to);
    if (index == intervals.size()) {
      return null;
    }
    KeyTree.Interval interval = intervals.get(index);
    if (interval.rest().isAll() || interval.start().compareTo(key, from, to) > 0) {
      return first(interval, part, key, from);
    }
    KeyRange sameValue = next(interval.rest(), part + 1, key, to);
    if (sameValue != null) {
      return sameValue;
    }
    Key laterValues = KeyTree.successor(Key.copyOf(key, from, to));
    if (laterValues.compareTo(interval.end()) < 0) {
      return askAgainAt(KeyTree.concat(key, from, laterValues));
    }
    return index + 1 < intervals.size() ? first(intervals.get(index + 1), part, key, from) : null;
  }

  /** The first range of an interval, behind the first {@code length} bytes of the prefix. */
  private static KeyRange first(KeyTree.Interval interval, int part, byte[] prefix, int length) {
    Key start = KeyTree.concat(prefix, length, interval.start());
    if (interval.rest().isAll()) {
      Key end = interval.end().isMax()
          ? Key.copyOf(prefix, 0, length).afterPrefix()
          : KeyTree.concat(prefix, length, interval.end());
      return new KeyRange(start, end);
    } else if (!interval.isPoint()) {
      return askAgainAt(start);
    }
    KeyTree.Interval inner = interval.rest().intervalsAt(part + 1).get(0);
    return first(inner, part + 1, start.bytes(), start.bytes().length);
  }

  /** The smallest range at a bound. Only the table knows which value comes next. */
  private static KeyRange askAgainAt(Key bound) {
    return new KeyRange(bound, Key.wrap(Arrays.copyOf(bound.bytes(), bound.bytes().length + 1)));
  }
}
