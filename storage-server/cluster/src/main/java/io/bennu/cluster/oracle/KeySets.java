package io.bennu.cluster.oracle;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.exec.constraint.KeysRead;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Measures and compares {@link Proposal.Keys}. */
final class KeySets {
  /** Past this a table's keys are sent as ranges, which bounds a request and its check. */
  private static final long MAX_BYTES = 4 << 20;

  /** A key's object and array, and its place in a map. */
  private static final long KEY_OVERHEAD = 120;

  private KeySets() {}

  static long byteSize(Proposal.Keys keys) {
    long bytes = KEY_OVERHEAD;
    for (Key key : keys.points()) {
      bytes += KEY_OVERHEAD + key.bytes().length;
    }
    for (KeyRange range : keys.ranges()) {
      bytes += KEY_OVERHEAD + range.start().bytes().length + range.end().bytes().length;
    }
    return bytes;
  }

  /** Covers at least the same keys, in bounded space. */
  static Proposal.Keys bounded(Proposal.Keys keys) {
    if (byteSize(keys) <= MAX_BYTES) {
      return keys;
    }
    KeysRead coarse = gathered(keys);
    do {
      coarse.coarsen();
    } while (coarse.byteSize() > MAX_BYTES / 2 && coarse.ranges().size() > 1);
    return new Proposal.Keys(keys.tableId(), List.of(), coarse.ranges());
  }

  /** The same keys, with ascending points and disjoint ranges, as {@link #overlap} needs them. */
  static Proposal.Keys ordered(Proposal.Keys keys) {
    if (keys.points().size() < 2 && keys.ranges().size() < 2) {
      return keys;
    }
    List<Key> points = new ArrayList<>(keys.points());
    Collections.sort(points);
    KeysRead ranges = new KeysRead();
    ranges.add(new KeySelection.Ranges(keys.ranges(), null));
    return new Proposal.Keys(keys.tableId(), points, ranges.ranges());
  }

  private static KeysRead gathered(Proposal.Keys keys) {
    KeysRead all = new KeysRead();
    all.add(new KeySelection.Points(keys.points()));
    all.add(new KeySelection.Ranges(keys.ranges(), null));
    return all;
  }

  /** Takes time by the smaller of the two. */
  static boolean overlap(Proposal.Keys one, Proposal.Keys other) {
    if (one.points().size() + one.ranges().size()
        > other.points().size() + other.ranges().size()) {
      return overlap(other, one);
    }
    for (Key key : one.points()) {
      KeyRange next = firstEndingAfter(other.ranges(), key);
      if ((next != null && next.start().compareTo(key) <= 0)
          || Collections.binarySearch(other.points(), key) >= 0) {
        return true;
      }
    }
    for (KeyRange range : one.ranges()) {
      KeyRange next = firstEndingAfter(other.ranges(), range.start());
      int found = Collections.binarySearch(other.points(), range.start());
      int point = found >= 0 ? found : -found - 1;
      if ((next != null && next.start().compareTo(range.end()) < 0)
          || (point < other.points().size()
              && other.points().get(point).compareTo(range.end()) < 0)) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable KeyRange firstEndingAfter(List<KeyRange> ranges, Key key) {
    int low = 0;
    for (int high = ranges.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (ranges.get(middle).end().compareTo(key) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < ranges.size() ? ranges.get(low) : null;
  }
}
