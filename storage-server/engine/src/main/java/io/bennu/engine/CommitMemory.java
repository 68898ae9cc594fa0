package io.bennu.engine;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.vector.Batch;
import io.bennu.engine.bulk.BulkSizes;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.exec.batch.Vectors;
import java.util.List;
import java.util.concurrent.Semaphore;

/**
 * The heap that one commit takes while it is applied. It is measured first, and unless it needs
 * next to none, waits its turn and reserves it.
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

  /**
   * A row cannot be spilled, and its request, its commit and its compaction each copy it several
   * times. The first 64 MB of the heap are left to everything else.
   */
  private static final long MAX_ROW_BYTES =
      Math.max(UNIT, (Runtime.getRuntime().maxMemory() - 64L * UNIT) / 14);

  /** The memory that the commits in flight share. */
  static final class Pool {
    private final int units;
    private final Semaphore free;
    private final BulkSizes bulk;

    Pool(MemoryBudget budget) {
      this(budget.limit(MemoryBudget.Use.COMMITS), BulkSizes.of(budget));
    }

    Pool(long bytes) {
      this(bytes, BulkSizes.of(new MemoryBudget(4 * bytes)));
    }

    Pool(long bytes, BulkSizes bulk) {
      this.units = (int) (Math.min(bytes, (long) COPIES * Commit.MAX_BYTES) / UNIT);
      this.free = new Semaphore(units, true);
      this.bulk = bulk;
    }

    long byteSize() {
      return (long) units * UNIT;
    }

    BulkSizes bulk() {
      return bulk;
    }
  }

  private final Resources resources;
  private final long valueBytes;
  private final int units;

  /** What a commit holds, and what else it takes. */
  record Size(long values, long overhead) {
    long needed() {
      return COPIES * values + overhead;
    }
  }

  CommitMemory(List<Write> writes, Catalog catalog, Resources resources) {
    this(measure(writes, catalog), resources);
  }

  CommitMemory(List<RowMutation> rows, Resources resources) {
    this(measure(rows), resources);
  }

  static Size measure(List<Write> writes, Catalog catalog) {
    long values = 0;
    long overhead = 0;
    for (Write write : writes) {
      int rows = write.rows().size();
      Table table = catalog.get(write.tableId());
      int unsetColumns = Math.max(0, table.tablets().deltaWidth() - write.rows().width());
      long bytes = write.rows().byteSize();
      values += bytes;
      for (int row = 0; bytes > MAX_ROW_BYTES && row < rows; row++) {
        checkRow(Vectors.rowBytes(write.rows(), row));
      }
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
      for (int i = 0; i < row.edits().size(); i++) {
        checkRow(row.edits().get(i).value().length);
      }
      row.otherwise().forEach(edit -> checkRow(edit.value().length));
    }
    return new Size(RowMutation.byteSize(rows), cells * BYTES_PER_ROW);
  }

  private static void checkRow(long bytes) {
    if (bytes > MAX_ROW_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "A row or a cell takes %d KB, and this store's heap allows %d KB. Split it over several rows, or raise -Xmx."
              .formatted(bytes >> 10, MAX_ROW_BYTES >> 10));
    }
  }

  CommitMemory(Size size, Resources resources) {
    long needed = size.needed() / UNIT;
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
      resources.budget().reserve(MemoryBudget.Use.COMMITS, (long) units * UNIT);
    }
  }

  /** The sum of the writes' {@link Batch#byteSize}. */
  long valueBytes() {
    return valueBytes;
  }

  @Override
  public void close() {
    if (units > 0) {
      resources.budget().release(MemoryBudget.Use.COMMITS, (long) units * UNIT);
      resources.commitMemory().free.release(units);
    }
  }
}
