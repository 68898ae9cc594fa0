package io.bennu.cluster.oracle;

import static java.util.Objects.requireNonNull;

import io.bennu.api.key.Key;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The catalog's entries, each under the number of its last change. The greatest such number is the
 * catalog's version. A change writes new cells, then the root, and then deletes the old cells.
 */
final class Entries {
  private static final int REMEMBERED_REMOVALS = 16_384;
  private static final long PIECE_BYTES = 1 << 20;

  private final SystemLog log;
  private final Tenure tenure;
  private final NavigableMap<Long, Oracle.Entry> byNumber = new TreeMap<>();
  private final Map<Key, Long> numbers = new HashMap<>();
  private final Deque<Long> removals = new ArrayDeque<>();
  private long version;

  /** A front with an older version may have missed a removal. */
  private long horizon;

  private boolean changing;

  /** Deletes what a failure has left of a change, before any later version could take it in. */
  Entries(SystemLog log, Tenure tenure, Region region) {
    this.log = log;
    this.tenure = tenure;
    version = log.root.catalogVersion;
    horizon = version;
    List<Cell> replaced = new ArrayList<>();
    List<Cell> removed = new ArrayList<>();
    byte[] settledRow = {};
    for (Cell cell : SystemCells.readEntries(region)) {
      if (cell.timestamp() > version || Arrays.equals(cell.row(), settledRow)) {
        replaced.add(cell);
        continue;
      }
      settledRow = cell.row();
      Oracle.Entry entry = SystemCells.entryOf(cell);
      if (entry.value() == null) {
        removed.add(cell);
      } else {
        show(entry, cell.timestamp());
      }
    }
    for (List<Cell> garbage : List.of(replaced, removed)) {
      if (!garbage.isEmpty()) {
        region.delete(garbage);
      }
    }
  }

  long version() {
    return version;
  }

  boolean isChanging() {
    return changing;
  }

  /** Queues a change, which must be the only one. */
  void change(List<Oracle.Entry> changes) {
    Map<Key, Oracle.Entry> latest = new LinkedHashMap<>();
    for (Oracle.Entry entry : changes) {
      latest.remove(Key.wrap(entry.key()));
      latest.put(Key.wrap(entry.key()), entry);
    }
    long number = tenure.take(latest.size() + 1);
    for (Oracle.Entry entry : latest.values()) {
      long own = ++number;
      Cell cell = SystemCells.entry(entry, own);
      log.putEntry(cell);
      // The old cell goes first, or a failure could uncover what was removed.
      Long old = numbers.get(Key.wrap(entry.key()));
      if (old != null) {
        log.delete(SystemCells.entry(new Oracle.Entry(entry.key(), null), old));
      }
      if (entry.value() == null) {
        log.delete(cell);
      }
      log.root.catalogVersion = own;
      log.whenDurable(() -> show(entry, own));
    }
    tenure.cover();
    log.putRoot();
    log.force();
    changing = true;
    log.whenDurable(() -> {
      version = log.root.catalogVersion;
      changing = false;
    });
  }

  private void show(Oracle.Entry entry, long number) {
    Long old = numbers.put(Key.wrap(entry.key()), number);
    if (old != null) {
      byNumber.remove(old);
    }
    byNumber.put(number, entry);
    if (entry.value() == null) {
      removals.add(number);
    }
    if (removals.size() > REMEMBERED_REMOVALS) {
      horizon = removals.removeFirst();
      Oracle.Entry removed = byNumber.remove(horizon);
      if (removed != null) {
        numbers.remove(Key.wrap(removed.key()));
      }
    }
  }

  void raise(byte[] key, long atLeast) {
    log.await(() -> !changing);
    Long number = numbers.get(Key.wrap(key));
    byte[] value = number == null ? null : requireNonNull(byNumber.get(number)).value();
    if (value == null || value.length != Long.BYTES || ByteBuffer.wrap(value).getLong() < atLeast) {
      change(List.of(
          new Oracle.Entry(key, ByteBuffer.allocate(Long.BYTES).putLong(atLeast).array())));
      log.awaitBatch(log.tail());
    }
  }

  /** An entry that changes while a front pages through them comes again, further on. */
  Changes after(long base, long cursor) {
    boolean restart = base < horizon;
    List<Oracle.Entry> piece = new ArrayList<>();
    long bytes = 0;
    long newBase = restart ? version : base;
    for (Map.Entry<Long, Oracle.Entry> each :
        byNumber.tailMap(restart ? 0 : cursor, false).entrySet()) {
      Oracle.Entry entry = each.getValue();
      piece.add(entry);
      bytes += entry.key().length + (entry.value() == null ? 0 : entry.value().length);
      if (bytes >= PIECE_BYTES) {
        return new Changes(restart, newBase, each.getKey(), false, piece);
      }
    }
    return new Changes(restart, newBase, version, true, piece);
  }
}
