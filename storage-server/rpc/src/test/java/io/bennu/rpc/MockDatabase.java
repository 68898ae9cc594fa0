package io.bennu.rpc;

import io.bennu.api.Commit;
import io.bennu.api.Cursor;
import io.bennu.api.Database;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Staging;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.access.Login;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.AdminRequest;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.Mutated;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/**
 * A database whose cursors do as they are told, and which counts what is asked of it. Every plan
 * takes two parameters: how many batches of consecutive numbers to return, and what to do
 * {@link Then}.
 */
final class MockDatabase implements Database {
  static final Plan NUMBERS = new Plan.Rows(List.of(DataType.BIGINT), List.of());

  /** What a cursor does after its batches. With -1 of them, opening it does that. */
  enum Then {
    END,
    FAIL,
    CRASH,
    HANG,
    /** Each batch is slow too. */
    PAUSE_AND_HANG
  }

  final AtomicInteger sessions = new AtomicInteger();
  final AtomicInteger prepares = new AtomicInteger();
  final AtomicInteger batches = new AtomicInteger();
  final AtomicInteger commits = new AtomicInteger();
  final AtomicInteger hanging = new AtomicInteger();
  final Set<Cursor> cursors = ConcurrentHashMap.newKeySet();
  final Set<Snapshot> snapshots = ConcurrentHashMap.newKeySet();
  volatile ToLongFunction<Commit> onCommit = commit -> 1;

  static Object[] script(long batches, Then then) {
    return new Object[] {batches, then.name()};
  }

  @Override
  public boolean hasUsers() {
    return false;
  }

  @Override
  public Store connect(Login login) {
    sessions.incrementAndGet();
    return new MockStore();
  }

  @Override
  public void close() {
    throw new AssertionError("The server must leave its database open.");
  }

  private final class MockStore implements Store {
    private final Set<Snapshot> owned = ConcurrentHashMap.newKeySet();
    private volatile boolean cancelled;
    private volatile boolean closed;

    @Override
    public Staging stage() {
      List<Write> writes = new ArrayList<>();
      return new Staging() {
        @Override
        public void add(List<Write> more) {
          writes.addAll(more);
        }

        @Override
        public long commit(long timestamp, Snapshot reads) {
          return MockStore.this.commit(new Commit(writes, timestamp, reads));
        }

        @Override
        public void check() {}

        @Override
        public void close() {}
      };
    }

    @Override
    public PreparedPlan prepare(Plan plan) {
      prepares.incrementAndGet();
      return (parameters, view) -> {
        long count = (Long) parameters[0];
        Then then = Then.valueOf((String) parameters[1]);
        if (count < 0) {
          finish(then);
        }
        Cursor cursor = new Numbers(count, then);
        cursors.add(cursor);
        return cursor;
      };
    }

    private Batch finish(Then then) {
      return switch (then) {
        case END -> null;
        case FAIL -> throw SqlError.DIVISION_BY_ZERO.with("Division by zero in é.");
        case CRASH -> throw new IllegalStateException("a fault that the test planted");
        case HANG, PAUSE_AND_HANG -> {
          hang();
          throw SqlError.CANCELLED.with("Cancelled.");
        }
      };
    }

    private void hang() {
      cancelled = false;
      hanging.incrementAndGet();
      while (!cancelled && !closed) {
        LockSupport.parkNanos(1_000_000);
      }
      hanging.decrementAndGet();
    }

    private final class Numbers implements Cursor {
      private final long count;
      private final Then then;
      private long made;

      Numbers(long count, Then then) {
        this.count = count;
        this.then = then;
      }

      @Override
      public Batch next() {
        if (made == count) {
          return finish(then);
        }
        for (int pause = 0; then == Then.PAUSE_AND_HANG && pause < 30; pause++) {
          LockSupport.parkNanos(1_000_000);
        }
        batches.incrementAndGet();
        long[] values =
            LongStream.range(made * Batch.MAX_ROWS, (made + 1) * Batch.MAX_ROWS).toArray();
        made++;
        return new Batch(new Vector[] {new LongVector(values, null)}, values.length);
      }

      @Override
      public void close() {
        cursors.remove(this);
      }
    }

    @Override
    public Snapshot snapshot() {
      Snapshot snapshot = new Snapshot() {
        @Override
        public void close() {
          snapshots.remove(this);
        }
      };
      snapshots.add(snapshot);
      owned.add(snapshot);
      return snapshot;
    }

    @Override
    public long commit(Commit commit) {
      commits.incrementAndGet();
      return onCommit.applyAsLong(commit);
    }

    /** Waits for good, as if another session never let go of the table. */
    @Override
    public void lockTable(long tableId) {
      hanging.incrementAndGet();
      while (!closed) {
        LockSupport.parkNanos(1_000_000);
      }
      hanging.decrementAndGet();
    }

    @Override
    public void cancel() {
      cancelled = true;
    }

    @Override
    public synchronized void close() {
      if (!closed) {
        closed = true;
        snapshots.removeIf(owned::contains);
        sessions.decrementAndGet();
      }
    }

    @Override
    public String databaseId() {
      return "mock";
    }

    @Override
    public Optional<TableSchema> table(TableName name, long before) {
      return Optional.empty();
    }

    @Override
    public Optional<TableSchema> lastNamed(TableName name, long before) {
      return Optional.empty();
    }

    @Override
    public List<TableSchema> tables(long before, NameSearch search) {
      return List.of();
    }

    @Override
    public OptionalLong lastCommitTimestamp() {
      return OptionalLong.empty();
    }

    @Override
    public long estimateRows(long tableId) {
      return tableId;
    }

    @Override
    public Optional<CatalogObject> object(CatalogObject.Kind kind, TableName name) {
      return Optional.empty();
    }

    @Override
    public List<CatalogObject> objects(CatalogObject.Kind kind, NameSearch search) {
      return List.of();
    }

    @Override
    public List<CatalogObject> tenantObjects(CatalogObject.Kind kind) {
      return List.of();
    }

    @Override
    public List<Index> indexes(long tableId) {
      return List.of();
    }

    @Override
    public TableStatistics statistics(long tableId) {
      return new TableStatistics(tableId, Map.of());
    }

    @Override
    public long nextValues(long sequenceId, long count) {
      return sequenceId;
    }

    @Override
    public Snapshot serializableSnapshot() {
      return snapshot();
    }

    @Override
    public void check(List<Write> writes) {}

    @Override
    public long define(Ddl ddl, long timestamp) {
      return 0;
    }

    @Override
    public AdminReply administer(AdminRequest request) {
      return AdminReply.DONE;
    }

    @Override
    public Cursor readCells(CellScan scan, ReadView view) {
      throw SqlError.UNSUPPORTED.with("The mock has no cells.");
    }

    @Override
    public Mutated mutate(TableName table, List<RowMutation> rows) {
      throw SqlError.UNSUPPORTED.with("The mock has no cells.");
    }

    @Override
    public void unlockTable() {}

    @Override
    public void ping(Duration timeout) {}
  }
}
