package io.bennu.conformance.cluster;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.Rewrite;
import io.bennu.cluster.base.RowReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A table's cells, as HBase keeps them: in a memstore and in numbered files, with markers for those
 * that were deleted. They outlive every region and server.
 */
final class SimulatedRows {
  private static final long MEMSTORE = Long.MAX_VALUE;

  private static final Comparator<Cell> BY_PLACE = Comparator.comparing(Cell::family)
      .thenComparing(Cell::qualifier, Arrays::compareUnsigned)
      .thenComparing(Cell::timestamp, Comparator.reverseOrder());

  /** Of the cells at one place, the first is the one that counts. */
  private static final Comparator<Stored> ORDER = Comparator.comparing(Stored::cell, BY_PLACE)
      .thenComparing(stored -> !stored.deletes)
      .thenComparing(Stored::file, Comparator.reverseOrder());

  private record Stored(Cell cell, boolean deletes, long file) {}

  /** A row since one change. Older states are kept only for open scans. */
  private record State(long change, List<Stored> cells, State older) {}

  private final NavigableMap<Key, State> rows = new ConcurrentSkipListMap<>();
  private final NavigableMap<Long, Integer> scansByChange = new ConcurrentSkipListMap<>();
  private final AtomicLong cellsRead = new AtomicLong();
  private volatile long maxRowBytes = Long.MAX_VALUE;
  private long lastChange;
  private long lastFile;

  /** Changes the cells of one row together. */
  synchronized void store(List<Cell> cells, boolean deletes) {
    change(Key.wrap(cells.get(0).row()), old -> {
      TreeSet<Stored> all = new TreeSet<>(ORDER);
      for (int i = cells.size() - 1; i >= 0; i--) {
        all.add(new Stored(cells.get(i), deletes, MEMSTORE));
      }
      all.addAll(old);
      return List.copyOf(all);
    });
  }

  private void change(Key row, UnaryOperator<List<Stored>> change) {
    State old = rows.get(row);
    List<Stored> cells = change.apply(old == null ? List.of() : old.cells);
    State older = old;
    if (scansByChange.isEmpty()) {
      older = null;
    } else if (old != null && old.change > scansByChange.lastKey()) {
      older = old.older;
    }
    if (cells.isEmpty() && older == null) {
      rows.remove(row);
    } else {
      rows.put(row, new State(++lastChange, cells, older));
    }
  }

  private NavigableMap<Key, State> within(KeyRange range) {
    return rows.subMap(range.start(), true, range.end(), false);
  }

  private static List<Stored> where(List<Stored> cells, Predicate<Stored> test) {
    return cells.stream().filter(test).toList();
  }

  private static List<Cell> visible(List<Stored> cells) {
    List<Cell> shown = new ArrayList<>(cells.size());
    Cell last = null;
    for (Stored stored : cells) {
      if (!stored.deletes && (last == null || BY_PLACE.compare(last, stored.cell) != 0)) {
        shown.add(stored.cell);
      }
      last = stored.cell;
    }
    return shown;
  }

  private static List<Cell> chosen(
      List<Cell> cells, List<String> families, Region.Versions versions) {
    List<Cell> chosen = new ArrayList<>();
    for (Cell cell : cells) {
      Cell newer =
          chosen.size() < versions.count() ? null : chosen.get(chosen.size() - versions.count());
      boolean enough = newer != null
          && newer.family().equals(cell.family())
          && Arrays.equals(newer.qualifier(), cell.qualifier());
      if (!enough
          && cell.timestamp() >= versions.from()
          && cell.timestamp() < versions.below()
          && families.contains(cell.family())) {
        chosen.add(cell);
      }
    }
    return chosen;
  }

  /** As HBase's {@code hbase.table.max.rowsize}, but counting only values. */
  void limitRows(long bytes) {
    maxRowBytes = bytes;
  }

  long cellsRead() {
    return cellsRead.get();
  }

  long byteSize(KeyRange range) {
    return within(range).values().stream()
        .flatMap(state -> state.cells.stream())
        .mapToLong(stored -> 24L + stored.cell.row().length + stored.cell.value().length)
        .sum();
  }

  List<Key> keys(KeyRange range) {
    return List.copyOf(within(range).keySet());
  }

  /** Turns a family's memstore into a file, as it is, and returns the file's number. */
  synchronized long seal(KeyRange range, String family) {
    long file = ++lastFile;
    for (Key row : within(range).keySet()) {
      change(
          row,
          old -> old.stream()
              .map(stored -> stored.file == MEMSTORE && stored.cell.family().equals(family)
                  ? new Stored(stored.cell, stored.deletes, file)
                  : stored)
              .toList());
    }
    return file;
  }

  /** The numbers of a family's files, oldest first. */
  List<Long> files(KeyRange range, String family) {
    return within(range).values().stream()
        .flatMap(state -> state.cells.stream())
        .filter(stored -> stored.file != MEMSTORE && stored.cell.family().equals(family))
        .map(Stored::file)
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * Makes one file of some. Writes may go on meanwhile.
   *
   * @param major whether the markers of deleted cells go too
   * @param rewrite may be null
   * @return the step that makes it take effect
   */
  Runnable merge(
      KeyRange range,
      String family,
      long firstFile,
      long lastFile,
      boolean major,
      Rewrite rewrite) {
    Predicate<Stored> merged = stored -> stored.file >= firstFile
        && stored.file <= lastFile
        && stored.cell.family().equals(family);
    Map<Key, List<Stored>> results = new HashMap<>();
    within(range).forEach((row, state) -> {
      List<Stored> taken = where(state.cells, merged);
      if (!taken.isEmpty()) {
        List<Cell> shown = visible(taken);
        List<Stored> result = new ArrayList<>();
        (rewrite == null || shown.isEmpty() ? shown : rewrite.row(shown))
            .forEach(cell -> result.add(new Stored(cell, false, lastFile)));
        where(taken, stored -> stored.deletes && !major)
            .forEach(stored -> result.add(new Stored(stored.cell, true, lastFile)));
        results.put(row, result);
      }
    });
    if (rewrite != null) {
      rewrite.finish();
    }
    return () -> {
      synchronized (this) {
        results.forEach((row, result) -> change(row, old -> {
          result.addAll(where(old, merged.negate()));
          result.sort(ORDER);
          return List.copyOf(result);
        }));
      }
    };
  }

  /** @param checkOpen run before each row */
  synchronized RowReader scan(
      KeyRange range,
      boolean reverse,
      List<String> families,
      Region.Versions versions,
      Runnable checkOpen) {
    long seenChange = lastChange;
    scansByChange.merge(seenChange, 1, Integer::sum);
    NavigableMap<Key, State> scanned = reverse ? within(range).descendingMap() : within(range);
    return new RowReader() {
      private Iterator<State> ahead = scanned.values().iterator();
      private List<Cell> cells = List.of();
      private boolean closed;

      @Override
      public boolean next() {
        checkOpen.run();
        while (ahead.hasNext()) {
          State state = ahead.next();
          while (state != null && state.change > seenChange) {
            state = state.older;
          }
          if (state != null) {
            cells = chosen(visible(state.cells), families, versions);
            if (cells.stream().mapToLong(cell -> cell.value().length).sum() > maxRowBytes) {
              throw SqlError.LIMIT_EXCEEDED.with("A row is too long.");
            }
            cellsRead.addAndGet(cells.size());
            if (!cells.isEmpty()) {
              return true;
            }
          }
        }
        return false;
      }

      @Override
      public void skipTo(byte[] row) {
        Key from = Key.max(Key.wrap(row), range.start());
        if (reverse
            || (!cells.isEmpty() && Arrays.compareUnsigned(row, cells.get(0).row()) <= 0)) {
          throw new IllegalArgumentException("Only a forward scan skips, and only ahead");
        }
        ahead = rows.subMap(Key.min(from, range.end()), true, range.end(), false)
            .values()
            .iterator();
      }

      @Override
      public void appendRow(ByteWriter out) {
        byte[] row = cells.get(0).row();
        out.put(row, 0, row.length);
      }

      @Override
      public int cellCount() {
        return cells.size();
      }

      @Override
      public int family(int cell) {
        return families.indexOf(cells.get(cell).family());
      }

      @Override
      public byte[] qualifier(int cell) {
        return cells.get(cell).qualifier();
      }

      @Override
      public long timestamp(int cell) {
        return cells.get(cell).timestamp();
      }

      @Override
      public void appendValue(int cell, ByteWriter out) {
        byte[] value = cells.get(cell).value();
        out.put(value, 0, value.length);
      }

      @Override
      public void close() {
        if (!closed) {
          closed = true;
          synchronized (SimulatedRows.this) {
            scansByChange.compute(seenChange, (change, count) -> count == 1 ? null : count - 1);
          }
        }
      }
    };
  }
}
