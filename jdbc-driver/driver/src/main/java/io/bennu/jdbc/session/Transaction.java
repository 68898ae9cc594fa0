package io.bennu.jdbc.session;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.jdbc.buffer.TableWrites;
import io.bennu.jdbc.buffer.WriteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes that have not been committed, and the snapshots that they were worked out from. */
final class Transaction implements AutoCloseable {
  /** How a transaction reads. */
  enum Mode {
    /** A snapshot for each statement. */
    READ_COMMITTED,
    /** One snapshot, which every write is checked against. */
    REPEATABLE_READ,
    /**
     * One statement or batch under auto-commit. It has one snapshot, and leaves checks to the
     * commit, since a failure there is retried or reported in the same call.
     */
    AUTOMATIC
  }

  private static final Plan NO_ROWS = new Plan.Rows(List.of(), List.of());

  final Mode mode;
  final WriteBuffer writes = new WriteBuffer();
  private final Store store;
  private final SessionOptions options;
  private final List<Snapshot> snapshots = new ArrayList<>();
  private int keptSnapshots;

  Transaction(Store store, SessionOptions options, Mode mode) {
    this.store = store;
    this.options = options;
    this.mode = mode;
  }

  /** The snapshot for a statement that reads and then writes. */
  Snapshot snapshot() {
    if (mode == Mode.READ_COMMITTED || snapshots.isEmpty()) {
      snapshots.add(store.snapshot());
    }
    return snapshots.get(snapshots.size() - 1);
  }

  /** Gives back the last result of {@link #snapshot}, as no write rests on it. */
  void releaseSnapshot() {
    if (mode == Mode.READ_COMMITTED) {
      snapshots.remove(snapshots.size() - 1).close();
    }
  }

  /** The snapshot of queries, if they have one. */
  @Nullable
  Snapshot fixedSnapshot() {
    return mode == Mode.REPEATABLE_READ ? snapshot() : null;
  }

  /**
   * The same for a write that reads nothing. A remote store takes a snapshot only at its first use.
   */
  @Nullable
  Snapshot blindWriteSnapshot() {
    if (mode == Mode.REPEATABLE_READ && snapshots.isEmpty()) {
      store
          .prepare(NO_ROWS)
          .open(new Object[0], new ReadView(snapshot(), options.before()))
          .close();
    }
    return fixedSnapshot();
  }

  /** The writes that reads see. Under CurrentSCN they are stamped too late to be seen. */
  @Nullable
  WriteBuffer visibleWrites() {
    return writes.isEmpty() || options.hasScn() ? null : writes;
  }

  /** The table's writes. A stale plan must be found out now: at the commit it is too late. */
  TableWrites writesTo(TableSchema table) {
    TableWrites known = writes.find(table.id());
    if (known != null && known.table().version() == table.version()) {
      return known;
    }
    if (mode != Mode.AUTOMATIC
        && !store
            .table(table.name(), ReadView.UNBOUNDED)
            .map(Dependencies::version)
            .equals(Optional.of(Dependencies.version(table)))) {
      throw SqlError.STALE_SCHEMA.with("Table " + table.name() + " has changed. Try again.");
    }
    return writes.of(table);
  }

  void keepStatement() {
    writes.keep();
    keptSnapshots = snapshots.size();
  }

  void undoStatement() {
    writes.undo();
    while (mode == Mode.READ_COMMITTED && snapshots.size() > keptSnapshots) {
      releaseSnapshot();
    }
  }

  void commit() {
    List<Write> all = writes.writes();
    if (!all.isEmpty()) {
      store.commit(new Commit(all, options.writeTimestamp()));
    }
  }

  @Override
  public void close() {
    snapshots.forEach(Snapshot::close);
    snapshots.clear();
  }
}
