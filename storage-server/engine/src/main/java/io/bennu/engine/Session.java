package io.bennu.engine;

import io.bennu.api.Commit;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.tablet.Tablet;
import io.bennu.exec.CompiledPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One session with an {@link Engine}. */
final class Session implements Store {
  private final Engine engine;
  private final Catalog catalog;
  private final Readers.Pins pins;
  private final Runnable onClose;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** The query that is inside a call, for {@link #cancel}. */
  private final AtomicReference<@Nullable RunningQuery> running = new AtomicReference<>();

  private volatile boolean holdsTableLock;

  Session(Engine engine, Runnable onClose) {
    this.engine = engine;
    this.catalog = engine.parts().catalog();
    this.pins = engine.parts().readers().newSession();
    this.onClose = onClose;
  }

  @Override
  public String databaseId() {
    return engine.id();
  }

  @Override
  public Optional<TableSchema> table(TableName name, long before) {
    settle(before);
    return catalog.find(name, before).map(table -> table.definition().asOf(before));
  }

  @Override
  public List<TableSchema> tables(long before) {
    settle(before);
    return catalog.schemas(before);
  }

  private void settle(long before) {
    requireOpen();
    if (before != ReadView.UNBOUNDED) {
      engine.parts().timeline().settle(before);
    }
  }

  @Override
  public long estimateRows(long tableId) {
    requireOpen();
    return catalog.get(tableId).tablets().list().stream()
        .mapToLong(Tablet::estimateRows)
        .sum();
  }

  @Override
  public void define(Ddl ddl, long timestamp) {
    requireOpen();
    ddl.accept(new DdlActions(engine, timestamp)).run();
  }

  @Override
  public PreparedPlan prepare(Plan plan) {
    requireOpen();
    List<RunningQuery.Input> inputs = new ArrayList<>();
    addInputs(plan, inputs);
    CompiledPlan compiled = CompiledPlan.of(plan);
    return (parameters, view) -> {
      settle(view.before());
      Readers.Pin pin = pins.pinTablets((Readers.Pin) view.snapshot());
      return new RunningQuery(engine, this, inputs, pin, view.before()).start(compiled, parameters);
    };
  }

  private void addInputs(Plan plan, List<RunningQuery.Input> inputs) {
    if (plan instanceof Plan.Scan scan) {
      inputs.add(new RunningQuery.Input(catalog.get(scan.table().id()), scan.table()));
    }
    plan.inputs().forEach(input -> addInputs(input, inputs));
  }

  @Override
  public Snapshot snapshot() {
    requireOpen();
    return pins.pinVersions();
  }

  @Override
  public long commit(Commit commit) {
    requireOpen();
    try (CommitMemory memory = new CommitMemory(commit, catalog, engine.resources())) {
      engine.resources().maintenance().awaitRoom(engine.compactor(), memory.valueBytes());
      List<TableWrite> writes = new ArrayList<>(commit.writes().size());
      for (Write write : commit.writes()) {
        long readCommit =
            write.readAt() == null ? TableWrite.BLIND : ((Readers.Pin) write.readAt()).commit();
        writes.add(TableWrite.of(catalog.get(write.tableId()), write, readCommit));
      }
      return engine.committer().commit(writes, memory.valueBytes(), commit.timestamp(), this);
    } catch (OutOfMemoryError e) {
      throw SqlError.OUT_OF_MEMORY.with(
          "The heap ran out during a commit, and nothing was written. Commit fewer rows at a time, or raise -Xmx.",
          e);
    }
  }

  @Override
  public void lockTable(long tableId) {
    requireOpen();
    holdsTableLock = true;
    engine.committer().lockTable(tableId, this);
    if (isClosed()) {
      engine.committer().unlockTable(this);
    }
  }

  @Override
  public void unlockTable() {
    if (holdsTableLock) {
      holdsTableLock = false;
      engine.committer().unlockTable(this);
    }
  }

  @Override
  public void ping(Duration timeout) {
    requireOpen();
  }

  @Override
  public void cancel() {
    RunningQuery query = running.get();
    if (query != null) {
      query.cancel();
    }
  }

  void setRunning(@Nullable RunningQuery query) {
    running.setRelease(query);
  }

  boolean isClosed() {
    return closed.get() || engine.isClosed();
  }

  void requireOpen() {
    if (isClosed()) {
      throw SqlError.CONNECTION_CLOSED.with(
          "The " + (closed.get() ? "session" : "database") + " is closed.");
    }
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      unlockTable();
      pins.close();
      onClose.run();
    }
  }
}
