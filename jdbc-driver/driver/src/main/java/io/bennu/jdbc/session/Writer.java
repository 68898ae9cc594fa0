package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Change;
import io.bennu.api.Cursor;
import io.bennu.api.Snapshot;
import io.bennu.api.Write;
import io.bennu.api.error.BennuException;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.jdbc.buffer.TableWrites;
import io.bennu.planner.PlannedStatement.Verb;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs write statements into a transaction's buffer. */
final class Writer {
  /** About how many rows are looked up and held at a time. */
  private static final int MAX_ROWS_AT_ONCE = 1 << 15;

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
      for (int entry = 0; entry < step.entries(); transaction.writes.makeRoom()) {
        int expectedRows = listed.expectedRows(step.entries() - entry);
        BatchBuilder rows = writes.rows(first.layout, first.kind, readAt, expectedRows);
        entry = listed.append(rows, step, entry, step.entries(), outcome);
      }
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
  }

  private void stageAll(@Nullable Snapshot snapshot, TableWrites writes) {
    ListedRows listed = write.listed;
    int most = listed == null || step.command().prepared.plan.returningVaries
        ? 1
        : 1 + MAX_ROWS_AT_ONCE / listed.count();
    for (int entry = 0; entry < step.entries(); ) {
      outcome.interrupter.check();
      if (listed != null) {
        entry =
            stageListed(listed, entry, Math.min(step.entries(), entry + most), snapshot, writes);
        continue;
      }
      try {
        if (write.duplicates == null) {
          stageSource(entry, snapshot, writes);
        } else {
          stageProposed(write.duplicates, entry, snapshot, writes);
        }
      } catch (BennuException e) {
        throw outcome.inBatch(e, step.firstEntry() + entry);
      }
      entry++;
    }
  }

  private Reading reading(@Nullable Snapshot snapshot) {
    return transaction.reading(snapshot, outcome.interrupter);
  }

  private StagedRows newStaged() {
    return new StagedRows(write.modify.returning(), transaction.overflow);
  }

  /** Runs some of the entries from one number up to another, and returns the first that is left. */
  private int stageListed(
      ListedRows listed, int from, int to, @Nullable Snapshot snapshot, TableWrites writes) {
    Reading reading = reading(snapshot);
    StagedRows staged = newStaged();
    Duplicates duplicates = write.duplicates;
    BatchBuilder rows = duplicates == null ? staged.rows(first) : first.layout.newRows(to - from);
    int end = listed.append(rows, step, from, to, outcome);
    if (duplicates == null) {
      staged.showLast(first, rows.rowCount(), null);
    } else {
      Duplicates.Run run = duplicates.start(rows.batch(), reading, staged);
      for (int entry = from; entry < end; entry++) {
        int start = (entry - from) * listed.count();
        try {
          outcome.counts[step.firstEntry() + entry] = run.take(
              start, start + listed.count(), step.values(), step.command().row(entry));
        } catch (BennuException e) {
          throw outcome.inBatch(e, step.firstEntry() + entry);
        }
        outcome.interrupter.check();
      }
    }
    buffer(staged, from, reading, writes);
    return end;
  }

  /** Adds rows that have been worked out to the transaction. */
  private void buffer(StagedRows staged, int entry, Reading reading, TableWrites writes) {
    Snapshot snapshot = reading.view().snapshot();
    if (staged.shown != null) {
      collectReturned(entry, reading.returning(staged.shown));
      staged.shown.release();
    }
    staged.forEach((writer, rows) -> {
      if (Inserts.needKeyCheck(writer, transaction, writes)) {
        Inserts.buffer(writer, rows, write.keys, transaction, reading);
      } else {
        writes.rows(writer.layout, writer.kind, snapshot, rows.size()).append(rows);
      }
      transaction.writes.makeRoom();
      outcome.interrupter.check();
    });
    staged.forEachCarried((layout, rows) -> {
      writes.rows(layout, Write.Kind.UPSERT, snapshot, rows.size()).append(rows);
      transaction.writes.makeRoom();
    });
  }

  private Cursor open(int entry, Reading reading) {
    return step.command().prepared.open(step.values(), step.command().row(entry), reading);
  }

  private void stageSource(int entry, @Nullable Snapshot snapshot, TableWrites writes) {
    Reading reading = reading(snapshot);
    long count = 0;
    try (StagedRows staged = newStaged();
        MatchedRows matched = write.modify.verb() == Verb.MERGE
            ? new MatchedRows(write.modify, transaction.overflow, outcome.interrupter)
            : null) {
      try (Cursor source = open(entry, reading)) {
        for (Batch rows = source.next(); rows != null; rows = source.next()) {
          stage(rows, staged, matched);
          count += rows.rowCount();
          if (staged.isFull()) {
            carryCells(staged, reading);
            staged.spill();
          }
          outcome.interrupter.check();
        }
      }
      if (matched != null) {
        matched.requireDistinct();
      }
      carryCells(staged, reading);
      outcome.counts[step.firstEntry() + entry] = count;
      buffer(staged, entry, reading, writes);
    }
  }

  private void stage(Batch rows, StagedRows staged, @Nullable MatchedRows matched) {
    List<Change.Action> actions = write.modify.actions();
    for (int i = 0; i < actions.size(); i++) {
      Change.Action action = actions.get(i);
      RowWriter writer = write.writers.get(i);
      Batch taken = action.select(rows);
      BatchBuilder out = staged.rows(writer);
      writer.appendRows(out, taken, action.fields(), write.sourceTypes);
      if (matched != null && action.kind() != Write.Kind.INSERT) {
        matched.add(out.batch(), taken.rowCount());
      }
      // A row that is moved is deleted and then inserted, and shows as it is afterwards.
      if (i + 1 == actions.size() || actions.get(i + 1).when() != action.when()) {
        staged.showLast(writer, taken.rowCount(), taken);
      }
    }
  }

  private void carryCells(StagedRows staged, Reading reading) {
    for (MovedCells move : write.moves) {
      move.carry(staged, reading, staged::carry);
    }
  }

  /**
   * Each share of the proposed rows meets what the earlier ones wrote, which the source does not.
   */
  private void stageProposed(
      Duplicates duplicates, int entry, @Nullable Snapshot snapshot, TableWrites writes) {
    BatchBuilder proposed = first.layout.newRows(1);
    long count = 0;
    try (Cursor source = open(entry, reading(snapshot))) {
      for (boolean more = true; more; ) {
        Batch rows = source.next();
        more = rows != null;
        if (rows != null) {
          first.appendRows(
              proposed, rows, write.modify.actions().get(0).fields(), write.sourceTypes);
        }
        if (!more
            || proposed.rowCount() > MAX_ROWS_AT_ONCE
            || transaction.overflow.isMuch(first.layout.valueBytes(proposed))) {
          Reading reading = reading(snapshot);
          StagedRows staged = newStaged();
          count += duplicates
              .start(proposed.batch(), reading, staged)
              .take(0, proposed.rowCount(), step.values(), step.command().row(entry));
          buffer(staged, entry, reading, writes);
          proposed.truncate(0);
        }
      }
    }
    outcome.counts[step.firstEntry() + entry] = count;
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
