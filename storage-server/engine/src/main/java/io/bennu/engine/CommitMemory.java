package io.bennu.engine;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.error.SqlError;
import io.bennu.api.vector.Batch;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import java.util.List;
import java.util.concurrent.Semaphore;

/**
 * The heap that one commit takes while it is applied. A large one is measured first, waits its
 * turn, and borrows its memory from the page cache.
 */
final class CommitMemory implements AutoCloseable {
  /** A commit that needs less than one unit is not counted. */
  private static final int UNIT = 1 << 20;

  /** The values are held by the caller, the log record, the encoded keys and a growing delta. */
  private static final int COPIES = 4;

  /** A row's version, its hash, and its places in indexes that grow by doubling. */
  private static final int BYTES_PER_ROW = 120;

  /** Every new row takes room in each column buffer of its delta, whether or not it sets it. */
  private static final int BYTES_PER_CELL = 12;

  /** A guess, for a key that is not encoded yet. */
  private static final int KEY_BYTES = 24;

  /** The memory that the commits in flight share. */
  static final class Pool {
    private final int units;
    private final Semaphore free;

    Pool(long bytes) {
      units = (int) (Math.min(bytes, (long) COPIES * Commit.MAX_BYTES) / UNIT);
      free = new Semaphore(units, true);
    }
  }

  private final Resources resources;
  private final long valueBytes;
  private final int units;

  private record Size(long values, long overhead) {}

  CommitMemory(List<Write> writes, Catalog catalog, Resources resources) {
    this(measure(writes, catalog), resources);
  }

  CommitMemory(List<RowMutation> rows, Resources resources) {
    this(measure(rows), resources);
  }

  private static Size measure(List<Write> writes, Catalog catalog) {
    long values = 0;
    long overhead = 0;
    for (Write write : writes) {
      int rows = write.rows().size();
      Table table = catalog.get(write.tableId());
      int unsetColumns = Math.max(0, table.tablets().deltaWidth() - write.rows().width());
      long bytes = write.rows().byteSize();
      values += bytes;
      int indexes = table.indexes().size() + (table.hasTenantIndexes() ? 1 : 0);
      overhead += indexes * (bytes + (long) rows * BYTES_PER_ROW);
      overhead += rows * (BYTES_PER_ROW + (long) BYTES_PER_CELL * unsetColumns);
      // Each dynamic cell is a row, with a copy of the key.
      for (Column column : write.dynamic()) {
        overhead +=
            rows * (BYTES_PER_ROW + (long) COPIES * (KEY_BYTES + column.name().length()));
      }
    }
    return new Size(values, overhead);
  }

  private static Size measure(List<RowMutation> rows) {
    long cells = 0;
    for (RowMutation row : rows) {
      cells += row.edits().size() + row.otherwise().size();
    }
    return new Size(RowMutation.byteSize(rows), cells * BYTES_PER_ROW);
  }

  private CommitMemory(Size size, Resources resources) {
    long needed = (COPIES * size.values + size.overhead) / UNIT;
    Pool pool = resources.commitMemory();
    if (needed > pool.units) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The commit needs about %d MB of memory, and this store's heap allows %d MB. Commit fewer rows at a time, or raise -Xmx."
              .formatted(needed, pool.units));
    }
    this.resources = resources;
    this.valueBytes = size.values;
    this.units = (int) needed;
    if (units > 0) {
      pool.free.acquireUninterruptibly(units);
      resources.cache().lend((long) units * UNIT);
    }
  }

  /** The sum of the writes' {@link Batch#byteSize}. */
  long valueBytes() {
    return valueBytes;
  }

  @Override
  public void close() {
    if (units > 0) {
      resources.cache().lend((long) -units * UNIT);
      resources.commitMemory().free.release(units);
    }
  }
}
