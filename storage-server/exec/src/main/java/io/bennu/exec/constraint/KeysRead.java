package io.bennu.exec.constraint;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The keys of one table that a serializable transaction has asked for, whether or not rows had
 * them. It may grow to cover more keys, but never covers fewer. One thread at a time.
 */
public final class KeysRead {
  /** A key's object and array, and its place in a collection. */
  private static final long KEY_OVERHEAD = 64;

  private Set<Key> points = new HashSet<>();
  private List<KeyRange> ranges = new ArrayList<>();
  private long byteSize;

  public void add(KeySelection keys) {
    if (keys instanceof KeySelection.Points exact) {
      for (Key key : exact.keys()) {
        byteSize += points.add(key) ? byteSize(key) : 0;
      }
    } else {
      ((KeySelection.Ranges) keys).ranges().forEach(this::add);
    }
  }

  private void add(KeyRange range) {
    ranges.add(range);
    byteSize += byteSize(range.start()) + byteSize(range.end());
  }

  private static long byteSize(Key key) {
    return KEY_OVERHEAD + key.bytes().length;
  }

  /** About how much memory it holds. */
  public long byteSize() {
    return byteSize;
  }

  /** Whole keys, beside the {@link #ranges}. */
  public Collection<Key> points() {
    return points;
  }

  /** Ascending and disjoint. */
  public List<KeyRange> ranges() {
    mergeOverlaps();
    return ranges;
  }

  /** Gives back what repeated ranges take, and covers the same keys. */
  public void mergeOverlaps() {
    List<KeyRange> sorted = takeRanges();
    sorted.sort(Comparator.comparing(KeyRange::start));
    for (int next = 0; next < sorted.size(); ) {
      Key start = sorted.get(next).start();
      Key end = sorted.get(next++).end();
      while (next < sorted.size() && sorted.get(next).start().compareTo(end) <= 0) {
        end = Key.max(end, sorted.get(next++).end());
      }
      add(new KeyRange(start, end));
    }
  }

  /** Covers more keys until it holds at most so much, or one range. */
  public void shrinkTo(long maxBytes) {
    while (byteSize > maxBytes && points.size() + ranges().size() > 1) {
      coarsen();
    }
  }

  /** Joins neighbours in pairs, with the keys between them. */
  public void coarsen() {
    for (Key key : points) {
      byteSize -= byteSize(key);
      add(new KeyRange(key, key.afterPrefix()));
    }
    points = new HashSet<>();
    mergeOverlaps();
    List<KeyRange> fine = takeRanges();
    for (int i = 0; i < fine.size(); i += 2) {
      add(new KeyRange(
          fine.get(i).start(), fine.get(Math.min(i + 1, fine.size() - 1)).end()));
    }
  }

  private List<KeyRange> takeRanges() {
    List<KeyRange> taken = ranges;
    ranges = new ArrayList<>();
    taken.forEach(range -> byteSize -= byteSize(range.start()) + byteSize(range.end()));
    return taken;
  }
}
