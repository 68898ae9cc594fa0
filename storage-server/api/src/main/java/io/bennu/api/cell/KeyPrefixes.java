package io.bennu.api.cell;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;

/** Ranges of keys that start with other keys, as those of a row's cells start with the row's. */
public final class KeyPrefixes {
  private KeyPrefixes() {}

  /** All keys that start with this one. */
  public static KeyRange range(Key prefix) {
    return new KeyRange(prefix, prefix.afterPrefix());
  }

  /** The ranges that hold the selected keys, with whatever follows them. It may skip nothing. */
  public static List<KeyRange> ranges(KeySelection keys) {
    if (keys instanceof KeySelection.Ranges ranges) {
      return ranges.ranges();
    }
    List<KeyRange> ranges = new ArrayList<>(1);
    ((KeySelection.Points) keys).keys().forEach(key -> ranges.add(range(key)));
    return ranges;
  }

  /** The selected keys that come after a whole key, or else before it. */
  public static KeySelection beyond(KeySelection keys, Key key, boolean before) {
    Key start = before ? Key.MIN : key.afterPrefix();
    return new KeySelection.Ranges(between(ranges(keys), start, before ? key : Key.MAX), null);
  }

  /** What some ranges hold from one bound up to another. */
  public static List<KeyRange> between(List<KeyRange> ranges, Key start, Key end) {
    List<KeyRange> rest = new ArrayList<>();
    for (KeyRange range : ranges) {
      Key from = Key.max(start, range.start());
      Key to = Key.min(end, range.end());
      if (from.compareTo(to) < 0) {
        rest.add(new KeyRange(from, to));
      }
    }
    return rest;
  }

  /** What follows the prefix in the keys of some ranges that start with it. */
  public static List<KeyRange> after(Key prefix, List<KeyRange> ranges) {
    Key end = prefix.afterPrefix();
    UnaryOperator<Key> rest = key -> key.equals(end)
        ? Key.MAX
        : Key.copyOf(key.bytes(), prefix.bytes().length, key.bytes().length);
    return between(ranges, prefix, end).stream()
        .map(range -> new KeyRange(rest.apply(range.start()), rest.apply(range.end())))
        .toList();
  }

  /** The keys that are the prefix and then a key of the range. */
  public static KeyRange behind(Key prefix, KeyRange range) {
    return new KeyRange(join(prefix, range.start()), join(prefix, range.end()));
  }

  public static Key join(Key prefix, Key rest) {
    if (rest.isMax()) {
      return prefix.afterPrefix();
    }
    byte[] joined = Arrays.copyOf(prefix.bytes(), prefix.bytes().length + rest.bytes().length);
    System.arraycopy(rest.bytes(), 0, joined, prefix.bytes().length, rest.bytes().length);
    return Key.wrap(joined);
  }

  /** Whether ascending and disjoint ranges hold a key. */
  public static boolean holds(List<KeyRange> ranges, byte[] key, int from, int to) {
    for (int low = 0, high = ranges.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (ranges.get(middle).start().compareTo(key, from, to) > 0) {
        high = middle;
      } else if (ranges.get(middle).end().compareTo(key, from, to) <= 0) {
        low = middle + 1;
      } else {
        return true;
      }
    }
    return false;
  }

  /** The same keys in ranges that are ascending and disjoint. */
  public static List<KeyRange> union(List<KeyRange> ranges) {
    if (ranges.size() < 2) {
      return ranges;
    }
    List<KeyRange> sorted = new ArrayList<>(ranges);
    sorted.sort(Comparator.comparing(KeyRange::start));
    List<KeyRange> merged = new ArrayList<>();
    KeyRange open = sorted.get(0);
    for (KeyRange next : sorted) {
      if (next.start().compareTo(open.end()) > 0) {
        merged.add(open);
        open = next;
      } else {
        open = new KeyRange(open.start(), Key.max(open.end(), next.end()));
      }
    }
    merged.add(open);
    return merged;
  }
}
