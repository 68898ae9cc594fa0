package io.bennu.jdbc.buffer;

import io.bennu.api.Commit;
import io.bennu.api.StreamedCommit;
import io.bennu.api.Write;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The writes of one transaction. Each statement ends with {@link #keep} or {@link #undo}, so a
 * failed one leaves nothing behind.
 */
public final class WriteBuffer {
  private static final long COMMIT_BYTES = MemoryBudget.PROCESS.limit(MemoryBudget.Use.COMMITS);

  /** Buffers grow by doubling, and are copied on their way to the store. */
  private static final long MAX_VALUE_BYTES = Math.min(Commit.MAX_BYTES, COMMIT_BYTES / 4);

  private static final long MAX_OVERHEAD_BYTES = COMMIT_BYTES / 2;

  private final Overflow overflow;

  /** Each table's writes, and apart from those its locks, which no read sees. */
  private final List<TableWrites> tables = new ArrayList<>();

  public WriteBuffer(Overflow overflow) {
    this.overflow = overflow;
  }

  /** The rows written so far; null if there is none. */
  public @Nullable OwnWrites soFar() {
    List<OwnWrites.Layer> layers = new ArrayList<>(tables.size());
    for (TableWrites writes : tables) {
      if (!writes.locks && !writes.isEmpty()) {
        layers.add(new OwnWrites.Layer(writes, writes.rowCount(), null, List.of()));
      }
    }
    return layers.isEmpty() ? null : new OwnWrites(layers);
  }

  private @Nullable TableWrites find(long tableId, boolean locks) {
    for (int i = 0; i < tables.size(); i++) {
      TableWrites writes = tables.get(i);
      if (writes.table().id() == tableId && writes.locks == locks) {
        return writes;
      }
    }
    return null;
  }

  public TableWrites of(TableSchema table) {
    return of(table, false);
  }

  /** Where the table's rows of the kind {@link Write.Kind#LOCK} go. */
  public TableWrites locks(TableSchema table) {
    return of(table, true);
  }

  private TableWrites of(TableSchema table, boolean locks) {
    TableWrites writes = find(table.id(), locks);
    if (writes == null) {
      writes = new TableWrites(table, locks);
      tables.add(writes);
    }
    return writes;
  }

  public boolean isEmpty() {
    for (int i = 0; i < tables.size(); i++) {
      if (!tables.get(i).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /** Whether a row of the table has been written. */
  public boolean holds(long tableId) {
    TableWrites writes = find(tableId, false);
    return writes != null && !writes.isEmpty();
  }

  /** Whether a row has been written or locked through the view. */
  public boolean reliesOn(long viewId) {
    return tables.stream().anyMatch(writes -> writes.reliesOn(viewId));
  }

  public void discard(long tableId) {
    tables.removeIf(writes -> writes.table().id() == tableId);
  }

  public void clear() {
    tables.clear();
  }

  /** Keeps the rows appended since the last statement ended. */
  public void keep() {
    for (int i = tables.size() - 1; i >= 0; i--) {
      tables.get(i).keep();
      if (tables.get(i).isEmpty()) {
        tables.remove(i);
      }
    }
  }

  /** Drops the rows appended since the last statement ended. */
  public void undo() {
    tables.forEach(TableWrites::undo);
    keep();
  }

  /** How many rows each table had at one moment between statements. */
  public static final class Mark {
    private final Map<Part, Long> rows;

    private record Part(long tableId, boolean locks) {
      Part(TableWrites writes) {
        this(writes.table().id(), writes.locks);
      }
    }

    private Mark(List<TableWrites> tables) {
      rows = tables.stream().collect(Collectors.toMap(Part::new, TableWrites::rowCount));
    }
  }

  public Mark mark() {
    return new Mark(tables);
  }

  /**
   * Drops the rows appended since the mark.
   *
   * @param beingRead whether an open result reads them. It then keeps the rows as they are, and the
   *     buffer goes on with a copy.
   */
  public void rollbackTo(Mark mark, boolean beingRead) {
    tables.replaceAll(writes -> {
      long rows = mark.rows.getOrDefault(new Mark.Part(writes), 0L);
      if (beingRead && rows < writes.rowCount()) {
        return writes.first(rows);
      }
      writes.rollbackTo(rows);
      return writes;
    });
    keep();
  }

  /** Moves rows to disk, those of the largest table first, until the rest may stay in memory. */
  public void makeRoom() {
    while (true) {
      TableWrites largest = null;
      long most = 0;
      long bytes = 0;
      for (int i = 0; i < tables.size(); i++) {
        long own = tables.get(i).byteSize();
        bytes += own;
        if (own > most) {
          largest = tables.get(i);
          most = own;
        }
      }
      if (overflow.fits(bytes) || largest == null) {
        return;
      }
      largest.spill(overflow);
    }
  }

  /**
   * Refuses to go on if values that cannot go to disk, or what keeps track of them, are too many.
   */
  public static void checkSize(long valueBytes, long overheadBytes) {
    if (valueBytes > MAX_VALUE_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The uncommitted values would take more than %d MB (an eighth of the heap, and at most 1 GB). Commit in smaller steps, or raise -Xmx."
              .formatted(MAX_VALUE_BYTES >> 20));
    }
    if (overheadBytes > MAX_OVERHEAD_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "Keeping track of so many uncommitted writes would take more than a quarter of the heap. Commit in smaller steps, or raise -Xmx.");
    }
  }

  /** As {@link TableWrites#writesFrom}, for all of them. */
  public List<Write> writes(boolean exact, StreamedCommit ahead) {
    List<Write> writes = new ArrayList<>();
    for (TableWrites table : tables) {
      writes.addAll(table.writesFrom(0, exact, false, ahead));
    }
    return writes;
  }
}
