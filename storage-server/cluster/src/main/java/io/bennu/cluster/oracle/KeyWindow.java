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
 * The keys of recent commits. Where it has let keys go, it answers that they may have been touched.
 * When memory is short, the table that has most gives up its oldest.
 */
final class KeyWindow {
  /** A commit with more keys is searched as it is, as hashing them would hold up other commits. */
  private static final int MAX_HASHED = 2048;

  private static final long MAX_LISTED_BYTES = 2 << 20;

  /** Which number of a commit to compare. Both order the writes to one row alike. */
  enum Order {
    TRANSACTION,
    COMMIT
  }

  private record Touch(Proposal.Keys keys, long transaction, long commit, long byteSize) {
    long number(Order order) {
      return order == Order.COMMIT ? commit : transaction;
    }

    boolean isHashed() {
      return keys.ranges().isEmpty() && keys.points().size() <= MAX_HASHED;
    }
  }

  private final long maxBytes;
  private final Map<Long, TableKeys> tables = new HashMap<>();
  private long byteSize;

  /** Any key may have been touched by a commit up to this. */
  private long floor;

  KeyWindow(long floor, long maxBytes) {
    this.floor = floor;
    this.maxBytes = maxBytes;
  }

  void add(List<Proposal.Keys> touched, long transaction, long commit) {
    for (Proposal.Keys keys : touched) {
      tables
          .computeIfAbsent(keys.tableId(), id -> new TableKeys())
          .add(new Touch(keys, transaction, commit, KeySets.byteSize(keys)));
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
  boolean touchedAfter(Proposal.Keys keys, Order order, long number) {
    TableKeys table = tables.get(keys.tableId());
    return number < floor || (table != null && table.touchedAfter(keys, order, number));
  }

  /** The keys of each later commit to a table; or all keys, if those are unknown or many. */
  List<Proposal.Keys> listAfter(long tableId, long commit) {
    TableKeys table = tables.getOrDefault(tableId, new TableKeys());
    List<Proposal.Keys> listed = new ArrayList<>();
    long bytes = 0;
    for (Iterator<Touch> newest = table.touches.descendingIterator();
        newest.hasNext() && bytes <= MAX_LISTED_BYTES; ) {
      Touch touch = newest.next();
      if (touch.commit <= commit) {
        break;
      }
      listed.add(touch.keys);
      bytes += touch.byteSize;
    }
    return commit < Math.max(floor, table.lastDropped) || bytes > MAX_LISTED_BYTES
        ? List.of(Proposal.Keys.all(tableId))
        : listed;
  }

  /** Lets go of what only a question about a smaller number could need. */
  void forgetUpTo(long number) {
    tables.values().removeIf(table -> {
      while (!table.touches.isEmpty() && table.touches.getFirst().commit <= number) {
        table.dropOldest();
      }
      boolean unused = table.touches.isEmpty() && table.lastDropped <= number;
      floor = unused ? Math.max(floor, table.lastDropped) : floor;
      return unused;
    });
  }

  private final class TableKeys {
    final Deque<Touch> touches = new ArrayDeque<>();
    final Deque<Touch> unhashed = new ArrayDeque<>(1);
    final Map<Key, Touch> lastByKey = new HashMap<>();
    long bytes;
    long lastDropped;

    void add(Touch touch) {
      touches.add(touch);
      bytes += touch.byteSize;
      byteSize += touch.byteSize;
      if (touch.isHashed()) {
        touch.keys.points().forEach(key -> lastByKey.put(key, touch));
      } else {
        unhashed.add(touch);
      }
    }

    void dropOldest() {
      Touch touch = touches.removeFirst();
      lastDropped = touch.commit;
      bytes -= touch.byteSize;
      byteSize -= touch.byteSize;
      if (touch.isHashed()) {
        for (Key key : touch.keys.points()) {
          lastByKey.computeIfPresent(key, (same, last) -> last.commit > touch.commit ? last : null);
        }
      } else {
        unhashed.removeFirst();
      }
    }

    boolean touchedAfter(Proposal.Keys keys, Order order, long number) {
      if (number < lastDropped) {
        return true;
      }
      if (touches.isEmpty() || touches.getLast().commit <= number) {
        return false;
      }
      if (!keys.ranges().isEmpty()) {
        return anyOverlaps(touches, keys, order, number);
      }
      for (Key key : keys.points()) {
        Touch last = lastByKey.get(key);
        if (last != null && last.number(order) > number) {
          return true;
        }
      }
      return anyOverlaps(unhashed, keys, order, number);
    }

    private static boolean anyOverlaps(
        Deque<Touch> touches, Proposal.Keys keys, Order order, long number) {
      for (Iterator<Touch> newest = touches.descendingIterator(); newest.hasNext(); ) {
        Touch touch = newest.next();
        if (touch.commit <= number) {
          break;
        }
        if (touch.number(order) > number && KeySets.overlap(touch.keys, keys)) {
          return true;
        }
      }
      return false;
    }
  }
}
