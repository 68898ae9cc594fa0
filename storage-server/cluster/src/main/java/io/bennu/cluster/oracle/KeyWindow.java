package io.bennu.cluster.oracle;

import io.bennu.api.key.Key;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * The keys of recent commits, each under a number. Where it has let keys go, it answers that they
 * may have been touched. When memory is short, the table that has most gives up its oldest.
 */
final class KeyWindow {
  /** A commit with more keys is searched as it is, as hashing them would hold up other commits. */
  private static final int MAX_HASHED = 2048;

  /** @param reach the greatest number of this and all the table's earlier touches */
  private record Touch(Proposal.Keys keys, long number, long reach, long byteSize) {
    boolean isHashed() {
      return keys.ranges().isEmpty() && keys.points().size() <= MAX_HASHED;
    }
  }

  private final long maxBytes;
  private final Map<Long, TableKeys> tables = new HashMap<>();
  private long byteSize;

  /** Any key may have been touched under a number up to this. */
  private long floor;

  KeyWindow(long floor, long maxBytes) {
    this.floor = floor;
    this.maxBytes = maxBytes;
  }

  void add(List<Proposal.Keys> touched, long number) {
    for (Proposal.Keys keys : touched) {
      tables.computeIfAbsent(keys.tableId(), id -> new TableKeys()).add(keys, number);
    }
    if (byteSize > maxBytes) {
      shrink();
    }
  }

  private void shrink() {
    long target = maxBytes - maxBytes / 16;
    List<TableKeys> largestFirst = new ArrayList<>(tables.values());
    largestFirst.sort(Comparator.comparingLong(table -> -table.bytes));
    for (long share = largestFirst.get(0).bytes; byteSize > target; share -= share / 8 + 1) {
      for (TableKeys table : largestFirst) {
        while (table.bytes > Math.max(0, share) && byteSize > target) {
          table.dropOldest();
        }
      }
    }
  }

  /** Whether any of the keys was, or may have been, touched under a greater number. */
  boolean touchedAfter(Proposal.Keys keys, long number) {
    TableKeys table = tables.get(keys.tableId());
    return number < floor || (table != null && table.touchedAfter(keys, number));
  }

  /** Lets go of what only a question about a smaller number could need. */
  void forgetUpTo(long number) {
    tables.values().removeIf(table -> {
      while (!table.touches.isEmpty() && table.touches.getFirst().reach <= number) {
        table.dropOldest();
      }
      boolean unused = table.touches.isEmpty() && table.dropped <= number;
      floor = unused ? Math.max(floor, table.dropped) : floor;
      return unused;
    });
  }

  private final class TableKeys {
    final Deque<Touch> touches = new ArrayDeque<>();
    final Deque<Touch> unhashed = new ArrayDeque<>(1);
    final Map<Key, Long> points = new HashMap<>();
    long bytes;
    long dropped;

    void add(Proposal.Keys keys, long number) {
      long reach = touches.isEmpty() ? number : Math.max(number, touches.getLast().reach);
      Touch touch = new Touch(keys, number, reach, KeySets.byteSize(keys));
      touches.add(touch);
      bytes += touch.byteSize;
      byteSize += touch.byteSize;
      if (touch.isHashed()) {
        Long boxed = number;
        keys.points().forEach(key -> points.merge(key, boxed, (a, b) -> a > b ? a : b));
      } else {
        unhashed.add(touch);
      }
    }

    void dropOldest() {
      Touch touch = touches.removeFirst();
      dropped = Math.max(dropped, touch.number);
      bytes -= touch.byteSize;
      byteSize -= touch.byteSize;
      if (touch.isHashed()) {
        touch.keys.points().forEach(key -> points.remove(key, touch.number));
      } else {
        unhashed.removeFirst();
      }
    }

    boolean touchedAfter(Proposal.Keys keys, long number) {
      if (number < dropped) {
        return true;
      }
      if (touches.isEmpty() || touches.getLast().reach <= number) {
        return false;
      }
      if (!keys.ranges().isEmpty()) {
        return anyOverlaps(touches, keys, number);
      }
      for (Key key : keys.points()) {
        Long last = points.get(key);
        if (last != null && last > number) {
          return true;
        }
      }
      return anyOverlaps(unhashed, keys, number);
    }

    private static boolean anyOverlaps(Deque<Touch> touches, Proposal.Keys keys, long number) {
      for (Iterator<Touch> newest = touches.descendingIterator(); newest.hasNext(); ) {
        Touch touch = newest.next();
        if (touch.reach <= number) {
          break;
        }
        if (touch.number > number && KeySets.overlap(touch.keys, keys)) {
          return true;
        }
      }
      return false;
    }
  }
}
