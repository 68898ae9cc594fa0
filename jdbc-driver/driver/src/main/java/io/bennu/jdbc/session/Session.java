package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.vector.Batch;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.PlanningContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One connection's state, and the way in to everything that it runs. Calls take turns on the
 * session's lock; {@link #close} and {@link Interrupter#cancel} do not wait for it.
 */
public final class Session implements AutoCloseable {
  /** Only DDL that never pauses can make a statement stale this often in a row. */
  static final int MAX_REPLANS = 100;

  private final Store store;
  private final SessionOptions options;
  private final ReadView latest;
  private final Commands commands;
  private final AtomicWrites writes;
  private @Nullable Transaction transaction;
  private boolean autoCommit;
  private boolean repeatableRead;
  private boolean readOnly;
  private volatile boolean closed;

  public Session(Store store, SessionOptions options) {
    this.store = store;
    this.options = options;
    latest = options.hasScn() ? new ReadView(null, options.before()) : ReadView.LATEST;
    commands = new Commands(store, options);
    writes = new AtomicWrites(store, options, commands);
    autoCommit = !options.phoenixMode();
  }

  public Interrupter newInterrupter() {
    return new Interrupter(this, store);
  }

  public synchronized Command prepare(String sql) {
    return commands.resolve(sql, commands.defaultSchema());
  }

  /** The columns that the command would return now, if it returns rows. */
  public synchronized Optional<ResultShape> describe(Command command) {
    command.prepared.plan.verify(store, options.before());
    return Optional.ofNullable(commands.current(command).plan.shape);
  }

  /** Runs a command that {@link Command#returnsRows}. */
  public synchronized Rows query(Command command, Parameters bound, Interrupter interrupter) {
    interrupter.enter();
    try {
      for (int replans = 0; ; replans++) {
        Prepared prepared = commands.current(command);
        try {
          return prepared.plan.statement instanceof PlannedStatement.Explain explain
              ? explain(explain, prepared, bound)
              : open(prepared, command.values(bound), interrupter);
        } catch (BennuException e) {
          if (e.error() != SqlError.STALE_SCHEMA || replans == MAX_REPLANS) {
            throw e;
          }
          prepared.plan.markStale();
        }
      }
    } finally {
      interrupter.exit();
    }
  }

  private Rows open(Prepared prepared, Parameters values, Interrupter interrupter) {
    values.requireAllSet();
    Transaction current = repeatableRead ? begin() : transaction;
    Snapshot snapshot = current == null ? null : current.fixedSnapshot();
    Cursor cursor = prepared.open(
        values,
        0,
        snapshot == null ? latest : new ReadView(snapshot, options.before()),
        current == null ? null : current.visibleWrites(),
        interrupter);
    Batch first = null;
    try {
      first = cursor.next();
    } finally {
      if (first == null) {
        cursor.close();
      }
    }
    return new Rows(
        this,
        requireNonNull(prepared.plan.shape),
        interrupter,
        first,
        first == null ? null : cursor);
  }

  private Rows explain(PlannedStatement.Explain explain, Prepared prepared, Parameters bound) {
    boolean known = bound.allSet() && prepared.plan.subqueries.isEmpty();
    return Rows.of(
        this,
        Explanation.SHAPE,
        Explanation.rows(
            explain.statement(),
            prepared.plan,
            options.before(),
            known ? prepared.arguments(bound, 0) : null));
  }

  /** Runs DDL or a write once for each row of parameters, and fills in the update counts. */
  public synchronized void update(
      Command command, Parameters bound, long[] counts, Interrupter interrupter) {
    interrupter.enter();
    try {
      requireUpdate(command, bound);
      if (command.isDdl()) {
        for (int i = 0; i < counts.length; i++) {
          define(command);
        }
      } else {
        writes.run(List.of(new Step(command, bound, 0)), begin(), counts, interrupter);
      }
    } finally {
      interrupter.exit();
    }
  }

  /**
   * Runs the statements in order. The writes between two DDL statements take effect together.
   *
   * @param done told the update counts of each part of the batch that has taken effect
   */
  public synchronized void updateAll(
      List<String> batch, LongConsumer done, Interrupter interrupter) {
    interrupter.enter();
    try {
      List<Step> steps = new ArrayList<>();
      long[] counts = new long[batch.size()];
      for (int entry = 0; entry < batch.size(); entry++) {
        Command command;
        try {
          command = prepare(batch.get(entry));
          requireUpdate(command, new Parameters(command.parameterTypes().size()));
        } catch (BennuException e) {
          throw e.at("Batch entry " + (entry + 1));
        }
        if (command.isDdl()) {
          flush(steps, counts, done, interrupter);
          define(command);
          done.accept(0);
        } else {
          steps.add(new Step(command, Parameters.NONE, entry));
        }
      }
      flush(steps, counts, done, interrupter);
    } finally {
      interrupter.exit();
    }
  }

  private void flush(List<Step> steps, long[] counts, LongConsumer done, Interrupter interrupter) {
    if (!steps.isEmpty()) {
      writes.run(steps, begin(), counts, interrupter);
      steps.forEach(step -> done.accept(counts[step.firstEntry()]));
      steps.clear();
    }
  }

  private void requireUpdate(Command command, Parameters bound) {
    if (command.returnsRows()) {
      throw SqlError.INVALID_SQL.with("The statement returns rows. Run it with executeQuery.");
    }
    if (readOnly) {
      throw SqlError.READ_ONLY.with(
          "The connection is read-only. Call setReadOnly(false) to write.");
    }
    bound.requireAllSet();
  }

  /** DDL takes effect at once, and neither commits nor joins an open transaction. */
  private void define(Command command) {
    PlannedStatement.Define define = (PlannedStatement.Define) commands.current(command).plan.statement;
    define.ddl().forEach(this::define);
    if (define.fill() != null) {
      try {
        writes.run(List.of(new Step(prepare(define.fill()), Parameters.NONE, 0)), null, new long[1], newInterrupter());
      } catch (RuntimeException | Error e) {
        define(new Ddl.DropTable(define.ddl().get(0).table(), true));
        throw e;
      }
    }
  }

  private void define(Ddl ddl) {
    if (transaction != null
        && ddl instanceof Ddl.DropColumns
        && transaction.writes.holds(ddl.table())) {
      throw SqlError.BAD_TRANSACTION_STATE.with("Table " + ddl.table()
          + " has uncommitted writes. Commit or roll back before dropping a column.");
    }
    store.define(ddl, options.writeTimestamp());
    if (!(ddl instanceof Ddl.Compact)) {
      commands.catalogChanged();
    }
    if (transaction != null && (ddl instanceof Ddl.DropTable || ddl instanceof Ddl.Truncate)) {
      transaction.writes.discard(ddl.table());
    }
  }

  /** The open transaction, begun if need be; null under auto-commit. */
  private @Nullable Transaction begin() {
    if (transaction == null && !autoCommit) {
      transaction = new Transaction(
          store,
          options,
          repeatableRead ? Transaction.Mode.REPEATABLE_READ : Transaction.Mode.READ_COMMITTED);
    }
    return transaction;
  }

  /** Ends the transaction, whether or not the commit succeeds. */
  public synchronized void commit() {
    if (transaction == null) {
      return;
    }
    try (Transaction ending = transaction) {
      transaction = null;
      ending.commit();
    } catch (BennuException e) {
      // Each statement checked its keys and its table, so another connection has come between.
      if (e.error() == SqlError.DUPLICATE_KEY || e.error() == SqlError.STALE_SCHEMA) {
        throw SqlError.CONFLICT.with(
            "The transaction was rolled back, as another connection changed what it wrote to. Run it again. "
                + e.getMessage(),
            e);
      }
      throw e;
    }
  }

  public synchronized void rollback() {
    Transaction ending = transaction;
    transaction = null;
    if (ending != null) {
      ending.close();
    }
  }

  public synchronized boolean autoCommit() {
    return autoCommit;
  }

  /** Turning it on commits the open transaction. */
  public synchronized void setAutoCommit(boolean on) {
    if (on) {
      commit();
    }
    autoCommit = on;
  }

  public synchronized boolean repeatableRead() {
    return repeatableRead;
  }

  public synchronized void setRepeatableRead(boolean on) {
    if (on != repeatableRead) {
      if (transaction != null && !transaction.writes.isEmpty()) {
        throw SqlError.BAD_TRANSACTION_STATE.with(
            "The isolation level cannot change after a transaction has written. Commit or roll back first.");
      }
      rollback();
      repeatableRead = on;
    }
  }

  public synchronized boolean readOnly() {
    return readOnly;
  }

  public synchronized void setReadOnly(boolean on) {
    readOnly = on;
  }

  /** Empty for none. */
  public synchronized String defaultSchema() {
    return commands.defaultSchema();
  }

  public synchronized void setDefaultSchema(String schema) {
    commands.setDefaultSchema(schema);
  }

  /** The tables that the session's reads see, ordered by name. */
  public synchronized List<TableSchema> tables() {
    return store.tables(options.before());
  }

  /** Reads the catalog as the session sees it. Hold the session's lock while using it. */
  public synchronized PlanningContext catalog() {
    return new Dependencies().recording(store, options, commands.defaultSchema(), Set.of());
  }

  public synchronized void ping(Duration timeout) {
    store.ping(timeout);
  }

  public boolean isClosed() {
    return closed;
  }

  /** Stops running work and drops uncommitted writes. */
  @Override
  public void close() {
    closed = true;
    store.close();
  }
}
