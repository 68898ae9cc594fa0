package io.bennu.engine;

import io.bennu.api.Cursor;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.key.KeySelection;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableReader;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.scan.ScanContext;
import io.bennu.engine.scan.Scans;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import io.bennu.exec.CompiledPlan;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan: it serves the operators' scans at one commit, which it holds until it ends.
 */
final class RunningQuery implements Cursor, TableReader, BooleanSupplier, ObjLongConsumer<Tablet> {
  /**
   * A table that the plan reads, the version that it was planned for, and what else it rests on.
   */
  record Input(Table table, int version, List<ObjectVersion> via) {}

  private final Engine engine;
  private final Session session;
  private final List<Input> inputs;
  private final Readers.Pin pin;
  private final Visibility visibility;
  private @Nullable Cursor batches;
  private volatile boolean cancelled;

  RunningQuery(Engine engine, Session session, List<Input> inputs, Readers.Pin pin, long before) {
    this.engine = engine;
    this.session = session;
    this.inputs = inputs;
    this.pin = pin;
    this.visibility = new Visibility(pin.commit(), before);
  }

  Cursor start(CompiledPlan plan, @Nullable Object[] parameters) {
    session.setRunning(this);
    try {
      for (Input input : inputs) {
        session.access().requireCurrent(input.via, visibility.before());
        session
            .access()
            .requireReadable(input.table, input.version, pin.commit(), visibility.before());
        input.table.tabletsToRead(visibility.before());
      }
      batches = plan.open(parameters, this, this);
      return this;
    } finally {
      session.setRunning(null);
      if (batches == null) {
        close();
      }
    }
  }

  @Override
  public TableScan scan(
      ScanRequest request, KeySelection keys, long rowGoal, @Nullable BlockFilter blocks) {
    Table table = table(request.table().id()).atCommit(visibility.commit());
    pin.noteRead(table, keys);
    Tablets tablets = table.tabletsToRead(visibility.before());
    return Scans.start(
        new ScanContext(request, tablets, table.rowKeys(), visibility, rowGoal, blocks, this),
        keys);
  }

  private Table table(long id) {
    return inputs.size() == 1 ? inputs.get(0).table : engine.parts().catalog().get(id);
  }

  @Override
  public void accept(Tablet tablet, long wastedNanos) {
    engine.compactor().wasted(tablet, wastedNanos);
  }

  /** Whether the operators should stop. */
  @Override
  public boolean getAsBoolean() {
    return cancelled || session.isClosed();
  }

  void cancel() {
    cancelled = true;
  }

  @Override
  public @Nullable Batch next() {
    if (batches == null) {
      return null;
    }
    Batch batch = null;
    session.setRunning(this);
    try {
      session.requireOpen();
      batch = batches.next();
      return batch;
    } finally {
      session.setRunning(null);
      if (batch == null) {
        close();
      }
    }
  }

  @Override
  public void close() {
    try (pin) {
      if (batches != null) {
        batches.close();
      }
    } finally {
      batches = null;
    }
  }
}
