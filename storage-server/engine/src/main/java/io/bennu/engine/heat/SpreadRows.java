package io.bennu.engine.heat;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.Batch;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.scan.RowSource;
import io.bennu.engine.shared.SharedRows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.stream.IntStream;

/**
 * Fetches rows from all over a table in a cluster, with a bounded number of requests. If there are
 * too many to fetch all, it halves the gaps between the keys that it knows, in each region.
 */
record SpreadRows(SharedRows rows, Visibility visibility, Runnable checkCancelled) {
  private static final int ALL_UP_TO = 4 * Batch.MAX_ROWS;
  private static final int MAX_GAPS = 128;

  /** The ranges are of stored keys, ascending. */
  List<Rows> in(List<KeyRange> stored) {

    List<Rows> all = new ArrayList<>();
    RowSource source = read(stored, false, ALL_UP_TO);
    for (int count = 0; count <= ALL_UP_TO; ) {
      Rows some = source.next();
      if (some == null) {
        return all;
      }
      checkCancelled.run();
      all.add(some);
      count += some.count();
    }
    return spread(
        KeyRange.cut(stored, rows.starts()).stream().flatMap(List::stream).toList());
  }

  private List<Rows> spread(List<KeyRange> parts) {
    Queue<KeyRange> gaps = new ArrayDeque<>();
    int count = Math.min(parts.size(), MAX_GAPS);
    IntStream.range(0, count).forEach(i -> gaps.add(parts.get(i * parts.size() / count)));
    List<Rows> found = new ArrayList<>();
    for (int tried = 0; tried < MAX_GAPS && !gaps.isEmpty(); tried++) {
      checkCancelled.run();
      List<KeyRange> gap = List.of(gaps.remove());
      Rows first = read(gap, false, 1).next();
      Rows last = first == null ? null : read(gap, true, 1).next();
      if (first != null && last != null) {
        found.add(first.slice(0, 1));
        Key low = KeySearch.keyAt(first.keys(), first.row(0));
        Key high = KeySearch.keyAt(last.keys(), last.row(last.count() - 1));
        Key middle = between(low, high);
        addGap(KeyRange.only(low).end(), middle, gaps);
        addGap(middle, high, gaps);
      }
    }
    return found;
  }

  private static void addGap(Key start, Key end, Queue<KeyRange> gaps) {
    if (start.compareTo(end) < 0) {
      gaps.add(new KeyRange(start, end));
    }
  }

  /** Halfway at the first byte in which they differ; the higher if they do not. */
  private static Key between(Key low, Key high) {
    int at = Arrays.mismatch(low.bytes(), high.bytes());
    if (at < 0) {
      return high;
    }
    byte[] middle = Arrays.copyOf(high.bytes(), at + 1);
    int least = at < low.bytes().length ? Byte.toUnsignedInt(low.bytes()[at]) : 0;
    middle[at] = (byte) ((least + Byte.toUnsignedInt(middle[at]) + 1) / 2);
    return Key.wrap(middle);
  }

  private RowSource read(List<KeyRange> ranges, boolean reverse, int rowGoal) {
    return rows.read(new SharedRows.Read(ranges, reverse, List.of(), visibility, rowGoal));
  }
}
