package io.bennu.exec.keys;

import static java.util.Objects.requireNonNull;

import io.bennu.api.key.Key;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Unions and intersections for one evaluation of a key filter. Some conditions have trees of
 * quadratic size, so past a budget of work it settles for more keys than the exact set.
 */
final class TreeAlgebra {
  private static final long BASE_BUDGET = 1 << 18;

  /** Enough for a balanced union to pass over each value at every level of merging. */
  private static final int BUDGET_PER_VALUE = 64;

  /** Larger subtrees are combined once, however many intervals share them. */
  private static final int SMALL_TREES = 8;

  private record Combination(KeyTree left, KeyTree right, boolean union) {}

  private @Nullable Map<Combination, KeyTree> combined;
  private int values;
  private long work;
  private boolean exact = true;

  /** Whether the trees hold only the keys that match. */
  boolean isExact() {
    return exact;
  }

  void markInexact() {
    exact = false;
  }

  /** How many values the condition has named. */
  int valueCount() {
    return values;
  }

  void countValue() {
    values++;
  }

  /** Combines halves, so that many small trees cost n log n. */
  KeyTree combineAll(List<KeyTree> trees, boolean union) {
    int size = trees.size();
    if (size <= 1) {
      return size == 1 ? trees.get(0) : union ? KeyTree.NONE : KeyTree.ALL;
    }
    return combine(
        combineAll(trees.subList(0, size / 2), union),
        combineAll(trees.subList(size / 2, size), union),
        union);
  }

  KeyTree combine(KeyTree left, KeyTree right, boolean union) {
    if (left.equals(right)
        || (union ? left.isAll() || right.isNone() : left.isNone() || right.isAll())) {
      return left;
    } else if (union ? right.isAll() || left.isNone() : right.isNone() || left.isAll()) {
      return right;
    }
    int part = Math.min(left.part(), right.part());
    List<KeyTree.Interval> lefts = left.intervalsAt(part);
    List<KeyTree.Interval> rights = right.intervalsAt(part);
    if (lefts.size() + rights.size() <= SMALL_TREES) {
      return sweep(part, lefts, rights, union);
    }
    if (combined == null) {
      combined = new HashMap<>();
    }
    Map<Combination, KeyTree> known = combined;
    Combination combination = new Combination(left, right, union);
    KeyTree result = known.get(combination);
    if (result == null) {
      result = sweep(part, lefts, rights, union);
      known.put(combination, result);
    }
    return result;
  }

  private KeyTree combineRests(KeyTree left, KeyTree right, boolean union) {
    if (work > BASE_BUDGET + (long) BUDGET_PER_VALUE * values && !left.isAll() && !right.isAll()) {
      exact = false;
      return union ? KeyTree.ALL : left;
    }
    return combine(left, right, union);
  }

  private KeyTree sweep(
      int part, List<KeyTree.Interval> lefts, List<KeyTree.Interval> rights, boolean union) {
    work += lefts.size() + rights.size();
    List<KeyTree.Interval> result = new ArrayList<>(2);
    Side left = new Side(lefts);
    Side right = new Side(rights);
    while (left.head != null && right.head != null) {
      KeyTree.Interval a = left.head;
      KeyTree.Interval b = right.head;
      int order = a.start().compareTo(b.start());
      if (order == 0) {
        Key end = Key.min(a.end(), b.end());
        KeyTree rest = combineRests(a.rest(), b.rest(), union);
        if (!rest.isNone()) {
          result.add(
              new KeyTree.Interval(a.start(), end, a.startIsValue() || b.startIsValue(), rest));
        }
        left.takeUpTo(end);
        right.takeUpTo(end);
      } else {
        KeyTree.Interval alone = order < 0 ? left.takeUpTo(b.start()) : right.takeUpTo(a.start());
        if (union) {
          result.add(alone);
        }
      }
    }
    Side remaining = left.head == null ? right : left;
    while (union && remaining.head != null) {
      result.add(remaining.takeUpTo(Key.MAX));
    }
    return KeyTree.of(part, result);
  }

  /** The intervals of one operand that the sweep has not yet passed. */
  private static final class Side {
    private final Iterator<KeyTree.Interval> later;
    private KeyTree.@Nullable Interval head;

    Side(List<KeyTree.Interval> intervals) {
      later = intervals.iterator();
      head = later.next();
    }

    /** Takes the first interval, or as much of it as lies before the bound. */
    KeyTree.Interval takeUpTo(Key bound) {
      KeyTree.Interval first = requireNonNull(head);
      if (first.end().compareTo(bound) <= 0) {
        head = later.hasNext() ? later.next() : null;
        return first;
      }
      head = new KeyTree.Interval(bound, first.end(), false, first.rest());
      return new KeyTree.Interval(first.start(), bound, first.startIsValue(), first.rest());
    }
  }
}
