package io.bennu.jdbc.session;

import io.bennu.api.Commit;
import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.error.BennuException;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.jdbc.buffer.RowLayout;
import io.bennu.jdbc.buffer.TableWrites;
import io.bennu.jdbc.buffer.WriteBuffer;
import io.bennu.planner.PlannedStatement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs write statements: into a transaction's buffer, or straight to a commit. */
final class Writer {
  /** How many rows are built between checks of the size and for a cancel. */
  private static final int CHECK_INTERVAL = 1024;

  /** The rows of one auto-committed VALUES are built in the same memory, up to this size. */
  private static final int MAX_REUSED_BYTES = 1 << 20;

  private final Store store;
  private final SessionOptions options;
  private final KeyProbe probe;
  private @Nullable RowWriter scratchOwner;
  private @Nullable BatchBuilder scratch;

  Writer(Store store, SessionOptions options) {
    this.store = store;
    this.options = options;
    this.probe = new KeyProbe(store);
  }

  /** Commits a step whose rows come from VALUES, with one call to the store. */
  void commitValues(Step step, long[] counts, Interrupter interrupter) {
    RowWriter writer = step.command().prepared.writer();
    BatchBuilder rows = buildApart(step, writer, counts, interrupter);
    if (rows.rowCount() > 0) {
      store.commit(new Commit(
          List.of(writer.layout.write(writer.layout.table().version(), writer.kind(), rows, null)),
          options.writeTimestamp()));
    }
  }

  void buffer(Step step, Transaction transaction, long[] counts, Interrupter interrupter) {
    RowWriter writer = step.command().prepared.writer();
    TableWrites writes = transaction.writesTo(writer.layout.table());
    if (!writer.hasValues()) {
      for (int row = 0; row < step.bound().rowCount(); row++) {
        try {
          counts[step.firstEntry() + row] = bufferRead(step, row, transaction, writes, interrupter);
        } catch (BennuException e) {
          throw inBatch(e, step.firstEntry() + row, counts);
        }
      }
    } else if (needsKeyCheck(writer, transaction, writes)) {
      Batch rows = buildApart(step, writer, counts, interrupter).batch();
      insert(writer.layout, rows, transaction, writes, transaction.fixedSnapshot());
    } else {
      BatchBuilder rows = writes.rows(
          writer.layout,
          writer.kind(),
          transaction.blindWriteSnapshot(),
          expectedRows(step, writer));
      build(step, writer, rows, counts, interrupter);
    }
    transaction.writes.checkSize();
  }

  private static int expectedRows(Step step, RowWriter writer) {
    return (int) Math.min(1 << 16, (long) step.bound().rowCount() * writer.valuesRowCount());
  }

  private BatchBuilder buildApart(
      Step step, RowWriter writer, long[] counts, Interrupter interrupter) {
    BatchBuilder rows = scratch;
    scratch = null;
    if (rows == null || scratchOwner != writer) {
      rows = writer.layout.newRows(expectedRows(step, writer));
      scratchOwner = writer;
    }
    rows.truncate(0);
    build(step, writer, rows, counts, interrupter);
    WriteBuffer.checkSize(writer.layout.valueBytes(rows), 0);
    if (rows.byteSize() <= MAX_REUSED_BYTES) {
      scratch = rows;
    }
    return rows;
  }

  private static void build(
      Step step, RowWriter writer, BatchBuilder rows, long[] counts, Interrupter interrupter) {
    Command command = step.command();
    Parameters values = command.values(step.bound());
    for (int row = 0; row < step.bound().rowCount(); row++) {
      try {
        writer.appendValues(rows, command.prepared, values, command.row(row));
      } catch (BennuException e) {
        throw inBatch(e, step.firstEntry() + row, counts);
      }
      counts[step.firstEntry() + row] = writer.valuesRowCount();
      if (row % CHECK_INTERVAL == CHECK_INTERVAL - 1) {
        interrupter.check();
        WriteBuffer.checkSize(writer.layout.valueBytes(rows), 0);
      }
    }
  }

  private static BennuException inBatch(BennuException failure, int entry, long[] counts) {
    return counts.length == 1 ? failure : failure.at("Batch entry " + (entry + 1));
  }

  /** Runs a statement that reads its rows, and returns how many it wrote. */
  private long bufferRead(
      Step step, int row, Transaction transaction, TableWrites writes, Interrupter interrupter) {
    Command command = step.command();
    RowWriter writer = command.prepared.writer();
    interrupter.check();
    Snapshot snapshot = transaction.snapshot();
    ReadView view = new ReadView(snapshot, options.before());
    long count = 0;
    try (Cursor source = command.prepared.open(
        command.values(step.bound()),
        command.row(row),
        view,
        transaction.visibleWrites(),
        interrupter)) {
      for (Batch rows = source.next(); rows != null; rows = source.next()) {
        if (needsKeyCheck(writer, transaction, writes)) {
          BatchBuilder converted = writer.layout.newRows(rows.rowCount());
          writer.appendRows(converted, rows);
          insert(writer.layout, converted.batch(), transaction, writes, snapshot);
        } else {
          writer.appendRows(
              writes.rows(writer.layout, writer.kind(), snapshot, rows.rowCount()), rows);
        }
        count += rows.rowCount();
        transaction.writes.checkSize();
        interrupter.check();
      }
    }
    if (count == 0) {
      transaction.releaseSnapshot();
    }
    return count;
  }

  /** The commit finds every duplicate among INSERTs alone, which under auto-commit is in time. */
  private static boolean needsKeyCheck(
      RowWriter writer, Transaction transaction, TableWrites writes) {
    return writer.verb == PlannedStatement.Verb.INSERT
        && !(transaction.mode == Transaction.Mode.AUTOMATIC && writes.onlyInserts());
  }

  /**
   * Buffers rows whose keys must be new. Those new to the transaction go as INSERTs, which the
   * commit checks again; those that it has deleted are guarded by that delete's snapshot.
   */
  private void insert(
      RowLayout layout,
      Batch rows,
      Transaction transaction,
      TableWrites writes,
      @Nullable Snapshot readAt) {
    int[] untouched = new int[rows.size()];
    int[] deleted = new int[rows.size()];
    int untouchedCount = 0;
    int deletedCount = 0;
    Set<Key> keys = new HashSet<>();
    for (int row = 0; row < rows.size(); row++) {
      Key key = writes.key(rows, row);
      Write.Kind last = writes.lastWrite(key);
      if (last == Write.Kind.UPSERT || !keys.add(key)) {
        throw new KeyCodec(layout.table()).duplicate(rows, row);
      } else if (last == null) {
        untouched[untouchedCount++] = row;
      } else {
        deleted[deletedCount++] = row;
      }
    }
    if (untouchedCount > 0) {
      Batch fresh = rows.select(untouched, untouchedCount);
      if (transaction.mode != Transaction.Mode.AUTOMATIC) {
        probe.requireAbsent(layout.table(), fresh, new ReadView(readAt, ReadView.UNBOUNDED));
      }
      writes.rows(layout, Write.Kind.INSERT, readAt, untouchedCount).append(fresh);
    }
    if (deletedCount > 0) {
      writes
          .rows(layout, Write.Kind.UPSERT, readAt, deletedCount)
          .append(rows.select(deleted, deletedCount));
    }
  }
}
