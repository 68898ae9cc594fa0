package io.bennu.exec.keys;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lists a tree's keys as points or ranges. It goes down through single values only, and no deeper
 * than keeps the list short; where it stops early, a range also holds keys that the tree does not.
 */
final class Expansion {
  /** A cross product may grow to this many ranges, or to as many as the filter has values. */
  private static final int MAX_RANGES = 4096;

  private final int partCount;
  private final int maxRanges;
  private final List<KeyRange> ranges = new ArrayList<>(1);
  private int lastPart;
  private boolean exact;
  private boolean onlyPoints;

  /** The prefix is the bytes of the parts before {@code firstPart}. */
  Expansion(KeyTree tree, Key prefix, int firstPart, int partCount, int valueCount) {
    this.partCount = partCount;
    this.maxRanges = Math.max(MAX_RANGES, 2 * valueCount);
    lastPart = partCount;
    do {
      lastPart--;
      ranges.clear();
      exact = true;
      onlyPoints = true;
    } while (!add(tree, firstPart, prefix, prefix.afterPrefix(), lastPart > firstPart));
  }

  /** Adds the tree's keys under a prefix. False if they must be few and are too many. */
  private boolean add(KeyTree tree, int part, Key prefix, Key prefixEnd, boolean limited) {
    byte[] bytes = prefix.bytes();
    for (KeyTree.Interval interval : tree.intervalsAt(part)) {
      Key start = KeyTree.concat(bytes, bytes.length, interval.start());
      Key end =
          interval.end().isMax() ? prefixEnd : KeyTree.concat(bytes, bytes.length, interval.end());
      if (!interval.rest().isAll() && part < lastPart && interval.isPoint()) {
        if (!add(interval.rest(), part + 1, start, end, limited)) {
          return false;
        }
      } else if (limited && ranges.size() == maxRanges) {
        return false;
      } else {
        exact &= interval.rest().isAll();
        onlyPoints = onlyPoints && part == partCount - 1 && interval.isPoint();
        ranges.add(new KeyRange(start, end));
      }
    }
    return true;
  }

  int size() {
    return ranges.size();
  }

  /** One range over all of them, of which there must be some. */
  KeyRange hull() {
    return new KeyRange(ranges.get(0).start(), ranges.get(ranges.size() - 1).end());
  }

  boolean isExact() {
    return exact;
  }

  KeySelection selection(KeySelection.@Nullable SkipPattern skips) {
    if (onlyPoints) {
      return new KeySelection.Points(ranges.stream().map(KeyRange::start).toList());
    } else if (ranges.size() == 1) {
      return new KeySelection.Ranges(ranges, skips);
    }
    List<KeyRange> merged = new ArrayList<>();
    for (KeyRange range : ranges) {
      int last = merged.size() - 1;
      if (last >= 0 && merged.get(last).end().compareTo(range.start()) >= 0) {
        merged.set(last, new KeyRange(merged.get(last).start(), range.end()));
      } else {
        merged.add(range);
      }
    }
    return new KeySelection.Ranges(merged, skips);
  }
}
