package io.bennu.jdbc.session;

import io.bennu.api.Cursor;
import io.bennu.api.Lists;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.spill.SpilledRows;
import io.bennu.jdbc.buffer.Overflow;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are kept until they have been read: the last few megabytes in memory, and the rest in a
 * temporary file. If it is dropped without being released, the collector closes that file.
 */
final class HeldRows {
  private static final long MAX_MEMORY_BYTES = MemoryBudget.PROCESS.total() / 64;

  private final List<DataType> types;
  private final List<BatchBuilder> batches = new ArrayList<>(1);
  private long bytes;
  private @Nullable Overflow overflow;
  private @Nullable SpilledRows spilled;
  private int holders = 1;

  HeldRows(List<DataType> types) {
    this.types = types;
  }

  /** Where to append one row. */
  BatchBuilder tail() {
    BatchBuilder last = batches.isEmpty() ? null : batches.get(batches.size() - 1);
    long lastBytes = last == null ? 0 : last.byteSize();
    if (last != null && last.rowCount() < Batch.MAX_ROWS && lastBytes < Batches.MAX_BYTES) {
      return last;
    }
    bytes += lastBytes;
    if (bytes > MAX_MEMORY_BYTES) {
      spill();
    }
    last = new BatchBuilder(types, 1);
    batches.add(last);
    return last;
  }

  private void spill() {
    if (spilled == null) {
      overflow = new Overflow(0);
      spilled = overflow.newRows();
    }
    for (BatchBuilder rows : batches) {
      spilled.append(rows.batch());
    }
    batches.clear();
    bytes = 0;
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

  /** Adds a holder, who must {@link #release} the rows too. */
  synchronized HeldRows retain() {
    holders++;
    return this;
  }

  /** The last holder's release frees the file. */
  synchronized void release() {
    if (--holders == 0 && overflow != null) {
      overflow.close();
    }
  }

  Cursor cursor() {
    List<Batch> recent = Lists.map(batches, BatchBuilder::batch);
    if (spilled == null) {
      return cursor(recent);
    }
    List<Batch> earlier = spilled.chunks();
    return cursor(() -> IntStream.range(0, earlier.size() + recent.size())
        .mapToObj(i -> i < earlier.size() ? earlier.get(i) : recent.get(i - earlier.size()))
        .iterator());
  }

  static Cursor cursor(Iterable<Batch> batches) {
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
