package io.bennu.jdbc.session;

import io.bennu.api.Cursor;
import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that are kept in memory, in batches of the usual size. */
final class HeldRows {
  private static final long MAX_BYTES = MemoryBudget.PROCESS.limit(MemoryBudget.Use.COMMITS) / 2;

  private final List<DataType> types;
  private final List<BatchBuilder> batches = new ArrayList<>(1);
  private long bytes;

  HeldRows(List<DataType> types) {
    this.types = types;
  }

  /** Where to append one row. */
  BatchBuilder tail() {
    BatchBuilder last = batches.isEmpty() ? null : batches.get(batches.size() - 1);
    if (last != null && last.rowCount() < Batch.MAX_ROWS) {
      return last;
    }
    bytes += last == null ? 0 : last.byteSize();
    if (bytes > MAX_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The rows of this result are held in memory, and would take more than a quarter of the heap. Ask for fewer at a time, or raise -Xmx.");
    }
    last = new BatchBuilder(types, 1);
    batches.add(last);
    return last;
  }

  /** Copies the first columns of the rows from one number up to another. */
  void add(Batch rows, int from, int to) {
    for (int row = from; row < to; row++) {
      BatchBuilder out = tail();
      for (int i = 0; i < types.size(); i++) {
        out.column(i).append(rows.column(i), rows.position(row));
      }
      out.endRow();
    }
  }

  Cursor cursor() {
    return cursor(batches.stream().map(BatchBuilder::batch).toList());
  }

  static Cursor cursor(List<Batch> batches) {
    Iterator<Batch> rest = batches.iterator();
    return new Cursor() {
      @Override
      public @Nullable Batch next() {
        return rest.hasNext() ? rest.next() : null;
      }

      @Override
      public void close() {}
    };
  }
}
