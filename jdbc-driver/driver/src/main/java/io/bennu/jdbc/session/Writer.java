package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Change;
import io.bennu.api.Cursor;
import io.bennu.api.Snapshot;
import io.bennu.api.Write;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.jdbc.buffer.TableWrites;
import io.bennu.jdbc.buffer.WriteBuffer;
import io.bennu.planner.PlannedStatement.Verb;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs write statements into a transaction's buffer. */
final class Writer {
  private final Step step;
  private final PreparedWrite write;
  private final Transaction transaction;
  private final Outcome outcome;
  private final RowWriter first;

  Writer(Step step, Transaction transaction, Outcome outcome) {
    this.step = step;
    this.transaction = transaction;
    this.outcome = outcome;
    write = step.write();
    first = write.writers.get(0);
  }

  void run() {
    ListedRows listed = write.listed;
    SharedPlan plan = step.command().prepared.plan;
    TableWrites writes = transaction.writes.of(write.modify.table());
    if (listed != null && write.isBlind() && !Inserts.needKeyCheck(first, transaction, writes)) {
      transaction.verify(plan);
      Snapshot readAt = transaction.blindWriteSnapshot();
      BatchBuilder rows =
          writes.rows(first.layout, first.kind, readAt, listed.expectedRows(step.entries()));
      listed.append(rows, step, 0, step.entries(), outcome);
    } else if (listed == null || write.duplicates != null) {
      long before = writes.rowCount();
      stageAll(transaction.snapshot(), writes);
      if (writes.rowCount() == before) {
        transaction.releaseSnapshot();
      }
    } else if (first.kind == Write.Kind.INSERT) {
      stageAll(transaction.fixedSnapshot(), writes);
    } else {
      transaction.verify(plan);
      stageAll(transaction.blindWriteSnapshot(), writes);
    }
    transaction.writes.checkSize();
  }

  private void stageAll(@Nullable Snapshot snapshot, TableWrites writes) {
    if (write.listed != null && !step.command().prepared.plan.returningVaries) {
      stage(0, step.entries(), snapshot, writes);
      return;
    }
    for (int entry = 0; entry < step.entries(); entry++) {
      outcome.interrupter.check();
      try {
        stage(entry, entry + 1, snapshot, writes);
      } catch (BennuException e) {
        throw write.listed == null ? outcome.inBatch(e, step.firstEntry() + entry) : e;
      }
      transaction.writes.checkSize();
    }
  }

  /** Runs the step's entries from one number up to another. Only VALUES can run several at once. */
  private void stage(int from, int to, @Nullable Snapshot snapshot, TableWrites writes) {
    ListedRows listed = write.listed;
    Reading reading = transaction.reading(snapshot, outcome.interrupter);
    StagedRows staged = new StagedRows(write.modify.returning());
    if (write.duplicates != null) {
      stageByKey(write.duplicates, from, to, reading, staged);
    } else if (listed != null) {
      BatchBuilder rows = staged.rows(first);
      listed.append(rows, step, from, to, outcome);
      staged.showLast(first, rows.rowCount(), null);
    } else {
      outcome.counts[step.firstEntry() + from] = stageSource(from, reading, staged);
    }
    if (staged.shown != null) {
      collectReturned(from, reading.returning(staged.shown));
    }
    staged.forEach((writer, rows) -> {
      if (Inserts.needKeyCheck(writer, transaction, writes)) {
        Inserts.buffer(writer, rows, write.keys, transaction, reading);
      } else {
        writes.rows(writer.layout, writer.kind, snapshot, rows.size()).append(rows);
      }
    });
    for (MovedCells move : write.moves) {
      move.carry(
          staged,
          reading,
          (layout, rows) ->
              writes.rows(layout, Write.Kind.UPSERT, snapshot, rows.size()).append(rows));
    }
  }

  private Cursor open(int entry, Reading reading) {
    return step.command().prepared.open(step.values(), step.command().row(entry), reading);
  }

  /** Returns how many rows the source had. */
  private long stageSource(int entry, Reading reading, StagedRows staged) {
    List<Change.Action> actions = write.modify.actions();
    Set<Key> matched = new HashSet<>();
    long count = 0;
    try (Cursor source = open(entry, reading)) {
      for (Batch rows = source.next(); rows != null; rows = source.next()) {
        for (int i = 0; i < actions.size(); i++) {
          Change.Action action = actions.get(i);
          RowWriter writer = write.writers.get(i);
          Batch taken = action.select(rows);
          BatchBuilder out = staged.rows(writer);
          writer.appendRows(out, taken, action.fields(), write.sourceTypes);
          if (write.modify.verb() == Verb.MERGE && action.kind() != Write.Kind.INSERT) {
            requireMatchedOnce(writer, out.batch(), taken.rowCount(), matched);
          }
          // A row that is moved is deleted and then inserted, and shows as it is afterwards.
          if (i + 1 == actions.size() || actions.get(i + 1).when() != action.when()) {
            staged.showLast(writer, taken.rowCount(), taken);
          }
        }
        count += rows.rowCount();
        staged.checkSize();
        outcome.interrupter.check();
      }
    }
    return count;
  }

  private void requireMatchedOnce(RowWriter writer, Batch rows, int lastCount, Set<Key> matched) {
    for (int row = rows.size() - lastCount; row < rows.size(); row++) {
      if (!matched.add(writer.key(rows, row))) {
        throw SqlError.MORE_THAN_ONE_ROW.with(
            "MERGE would change row %s of %s twice. Let its ON match at most one row of the source."
                .formatted(
                    new KeyCodec(write.modify.table()).describe(rows, row),
                    write.modify.target().name()));
      }
    }
  }

  private void stageByKey(
      Duplicates duplicates, int from, int to, Reading reading, StagedRows staged) {
    BatchBuilder proposed = first.layout.newRows(to - from);
    if (write.listed != null) {
      write.listed.append(proposed, step, from, to, outcome);
    } else {
      try (Cursor source = open(from, reading)) {
        for (Batch rows = source.next(); rows != null; rows = source.next()) {
          first.appendRows(
              proposed, rows, write.modify.actions().get(0).fields(), write.sourceTypes);
          WriteBuffer.checkSize(first.layout.valueBytes(proposed), 0);
        }
      }
    }
    Duplicates.Run run = duplicates.start(proposed.batch(), reading, staged);
    int each = proposed.rowCount() / (to - from);
    for (int entry = from; entry < to; entry++) {
      int start = (entry - from) * each;
      try {
        outcome.counts[step.firstEntry() + entry] =
            run.take(start, start + each, step.values(), step.command().row(entry));
      } catch (BennuException e) {
        throw write.listed != null ? outcome.inBatch(e, step.firstEntry() + entry) : e;
      }
      outcome.interrupter.check();
    }
  }

  private void collectReturned(int entry, Reading reading) {
    HeldRows returned = outcome.returned;
    if (returned == null) {
      returned = new HeldRows(requireNonNull(write.modify.returning()).plan().types());
      outcome.returned = returned;
    }
    try (Cursor results = open(entry, reading)) {
      for (Batch rows = results.next(); rows != null; rows = results.next()) {
        returned.add(rows, 0, rows.rowCount());
      }
    }
  }
}
