package io.bennu.exec.keys;

import io.bennu.api.key.Key;
import java.util.Arrays;
import java.util.List;

/**
 * A set of row keys: sorted, disjoint intervals of one part's encoded values, each with the set for
 * the later parts. Earlier parts are free. Immutable, so subtrees are shared; compared by identity.
 */
final class KeyTree {
  /** Every key. It limits no part. */
  static final KeyTree ALL = new KeyTree(Integer.MAX_VALUE, List.of());

  static final KeyTree NONE = new KeyTree(0, List.of());

  /**
   * The values from {@code start} up to but not including {@code end}.
   *
   * @param startIsValue whether the start is known to be the whole encoding of a value
   * @param rest never NONE
   */
  record Interval(Key start, Key end, boolean startIsValue, KeyTree rest) {
    boolean isPoint() {
      return startIsValue && end.equals(successor(start));
    }
  }

  private final int part;
  private final List<Interval> intervals;

  private KeyTree(int part, List<Interval> intervals) {
    this.part = part;
    this.intervals = intervals;
  }

  static KeyTree of(int part, List<Interval> intervals) {
    return intervals.isEmpty() ? NONE : new KeyTree(part, intervals);
  }

  static KeyTree between(int part, Key start, Key end, boolean startIsValue) {
    return start.compareTo(end) < 0
        ? new KeyTree(part, List.of(new Interval(start, end, startIsValue, ALL)))
        : NONE;
  }

  int part() {
    return part;
  }

  boolean isAll() {
    return part == Integer.MAX_VALUE;
  }

  boolean isNone() {
    return !isAll() && intervals.isEmpty();
  }

  /** The intervals as seen from this tree's part or an earlier one. */
  List<Interval> intervalsAt(int level) {
    return level == part || isNone()
        ? intervals
        : List.of(new Interval(Key.MIN, Key.MAX, false, this));
  }

  /**
   * The first bound after an encoded value. It has the same length, so that for a number it is the
   * next number, and intervals that touch have equal bounds.
   */
  static Key successor(Key value) {
    Key after = value.afterPrefix();
    int length = value.bytes().length;
    return after.isMax() || after.bytes().length == length
        ? after
        : Key.wrap(Arrays.copyOf(after.bytes(), length));
  }

  /**
   * The index of the first interval that ends after an encoded value; their number if none does.
   */
  static int firstEndingAfter(List<Interval> intervals, byte[] key, int from, int to) {
    int low = 0;
    int high = intervals.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (intervals.get(middle).end.compareTo(key, from, to) > 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** A bound within one part, behind the bytes of the parts before it. */
  static Key concat(byte[] prefix, int length, Key bound) {
    byte[] joined = Arrays.copyOf(prefix, length + bound.bytes().length);
    System.arraycopy(bound.bytes(), 0, joined, length, bound.bytes().length);
    return Key.wrap(joined);
  }
}
