package io.bennu.jdbc.session;

import io.bennu.api.Commit;
import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.StreamedCommit;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.jdbc.buffer.Overflow;
import io.bennu.jdbc.buffer.WriteBuffer;
import io.bennu.parser.Isolation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes that have not been committed, and the snapshots that they were worked out from. */
final class Transaction implements AutoCloseable {
  private static final Plan NO_ROWS = new Plan.Rows(List.of(), List.of());

  /**
   * Whether it is one statement or batch under auto-commit. That has one snapshot, and leaves
   * checks to the commit, since a failure there is retried or reported in the same call.
   */
  final boolean automatic;

  final Overflow overflow;
  final WriteBuffer writes;
  final List<Savepoints.Point> savepoints = new ArrayList<>();
  private final Store store;
  private final SessionOptions options;
  private final List<Snapshot> statementSnapshots = new ArrayList<>();
  private final Set<SharedPlan> verified = new HashSet<>();
  private Isolation isolation;
  private @Nullable Snapshot fixed;
  private int keptSnapshots;

  /**
   * The open results that read its writes, numbered as they were opened. They keep its snapshot.
   */
  private final NavigableSet<Long> readers = new TreeSet<>();

  private long lastReader;
  private boolean closed;

  /** Whether it is left to the commit to find out that a blind write's plan is stale. */
  private boolean trusting;

  Transaction(Environment environment, Isolation isolation, boolean automatic) {
    this.store = environment.store();
    this.options = environment.options();
    this.overflow = new Overflow(environment.mostBuffered());
    this.writes = new WriteBuffer(overflow);
    this.isolation = isolation;
    this.automatic = automatic;
    this.trusting = automatic;
  }

  /** One snapshot, taken once the commits in flight below the bound are in, makes it repeat. */
  static Transaction inPast(Environment environment) {
    Transaction transaction = new Transaction(environment, Isolation.REPEATABLE_READ, false);
    transaction.readNothing(null);
    return transaction;
  }

  private void readNothing(@Nullable Snapshot snapshot) {
    store
        .prepare(NO_ROWS)
        .open(new Object[0], new ReadView(snapshot, options.before()))
        .close();
  }

  /** Call before a statement runs. A TRANSACTIONAL table raises the level from then on. */
  void use(SharedPlan plan) {
    if (plan.transactional && isolation == Isolation.READ_COMMITTED) {
      isolation = Isolation.REPEATABLE_READ;
    }
  }

  private boolean hasOneSnapshot() {
    return automatic || isolation != Isolation.READ_COMMITTED;
  }

  /** The snapshot for a statement that reads and then writes. */
  Snapshot snapshot() {
    if (!hasOneSnapshot()) {
      statementSnapshots.add(store.snapshot());
      return statementSnapshots.get(statementSnapshots.size() - 1);
    } else if (fixed == null) {
      fixed = isolation == Isolation.SERIALIZABLE ? store.serializableSnapshot() : store.snapshot();
    }
    return fixed;
  }

  /** Gives back the last result of {@link #snapshot}, as no write rests on it. */
  void releaseSnapshot() {
    if (!hasOneSnapshot()) {
      statementSnapshots.remove(statementSnapshots.size() - 1).close();
    }
  }

  /** The snapshot of queries, if they have one. */
  @Nullable
  Snapshot fixedSnapshot() {
    return hasOneSnapshot() && !automatic ? snapshot() : null;
  }

  /**
   * The same for a write that reads nothing. A remote store takes a snapshot only at its first use.
   */
  @Nullable
  Snapshot blindWriteSnapshot() {
    boolean untaken = fixed == null;
    Snapshot snapshot = fixedSnapshot();
    if (untaken && snapshot != null) {
      readNothing(snapshot);
    }
    return snapshot;
  }

  /** Under CurrentSCN its own writes are stamped too late to be seen. */
  Reading reading(@Nullable Snapshot snapshot, Interrupter interrupter) {
    return new Reading(
        new ReadView(snapshot, options.before()),
        options.hasScn() ? null : writes.soFar(),
        interrupter);
  }

  /** For a write that reads nothing, and so is not refused by the store if its plan is stale. */
  void verify(SharedPlan plan) {
    if (!trusting && !verified.contains(plan)) {
      if (!plan.verify(store, options.before())) {
        throw SqlError.STALE_SCHEMA.with("A table has changed. Try again.");
      }
      verified.add(plan);
    }
  }

  void setTrusting(boolean on) {
    trusting = on;
  }

  void keepStatement() {
    writes.keep();
    keptSnapshots = statementSnapshots.size();
  }

  void undoStatement() {
    writes.undo();
    while (statementSnapshots.size() > keptSnapshots) {
      statementSnapshots.remove(statementSnapshots.size() - 1).close();
    }
  }

  /** The transaction as it stands between two statements. */
  record Mark(WriteBuffer.Mark writes, int snapshots, long lastReader) {}

  Mark mark() {
    return new Mark(writes.mark(), keptSnapshots, lastReader);
  }

  void rollbackTo(Mark mark) {
    writes.rollbackTo(mark.writes, readers.higher(mark.lastReader) != null);
    keptSnapshots = mark.snapshots;
    undoStatement();
  }

  void commit() {
    if (!readers.isEmpty() && fixed != null) {
      fixed.keepPastCommit();
    }
    if (writes.isEmpty()) {
      return;
    }
    try (StreamedCommit commit = new StreamedCommit(store)) {
      commit.commit(new Commit(
          writes.writes(trusting, commit),
          options.writeTimestamp(),
          isolation == Isolation.SERIALIZABLE ? fixed : null));
    }
  }

  @Override
  public void close() {
    statementSnapshots.forEach(Snapshot::close);
    statementSnapshots.clear();
    closed = true;
    release();
  }

  /** Keeps the fixed snapshot for a result, even past the transaction's end. */
  Cursor hold(Supplier<Cursor> opener) {

    long reader = ++lastReader;
    readers.add(reader);
    return ClosingCursor.of(opener, () -> {
      readers.remove(reader);
      release();
    });
  }

  private void release() {
    if (closed && readers.isEmpty()) {
      overflow.close();
      if (fixed != null) {
        fixed.close();
      }
    }
  }
}
