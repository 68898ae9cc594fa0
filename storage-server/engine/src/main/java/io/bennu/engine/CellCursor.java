package io.bennu.engine;

import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.cell.ByteKeys;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.KeyPrefixes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.mapping.ForeignSource;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.cell.CellScans;
import io.bennu.engine.cell.Reading;
import io.bennu.engine.commit.Readers;
import io.bennu.exec.run.BatchStream;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One {@link CellScan} of a session, at one commit, which it holds until it ends. */
final class CellCursor implements Cursor {
  private final Session session;
  private final Readers.Pin pin;
  private TableScan.@Nullable PieceReader batches;
  private ForeignSource.@Nullable Reads foreign;

  CellCursor(Engine engine, Session session, Readers.Pins pins, CellScan scan, ReadView view) {
    this.session = session;
    this.pin = pins.pinTablets((Readers.Pin) view.snapshot());
    try {
      Table table = engine
          .parts()
          .catalog()
          .find(scan.table(), view.before())
          .orElseThrow(() -> SchemaRules.unknownTable(scan.table()))
          .atCommit(pin.commit());
      TableSchema schema = table.definition().current();
      boolean shared = session.access().sharesWithOthers(table);
      scan.requireFitting(schema, shared ? 1 : 0);
      List<KeyRange> rows = KeyPrefixes.union(scan.rows());
      if (shared) {
        Key tenant = Tenants.keysOf(schema, session.access().tenant()).start();
        rows = rows.stream().map(range -> KeyPrefixes.behind(tenant, range)).toList();
      }
      KeySelection keys = shared ? new KeySelection.Ranges(rows, null) : ByteKeys.select(rows);
      pin.noteRead(table, keys);
      engine.heat().read(table, session.access().tenant(), keys, scan.rowLimit(), scan.reverse());
      BooleanSupplier cancelled = () -> pins.isCancelled() || session.isClosed();
      if (table.isForeign()) {
        foreign = ForeignReads.open(engine.parts().catalog(), schema, pin, cancelled);
        batches = BatchStream.inTurn(() -> {}, foreign.cells(schema, view.before(), scan, keys));
        return;
      }
      long commit = table.seenAt(
          pin.commit(), view.before(), engine.parts().timeline().clock()::nowMillis, cancelled);
      Reading reading = new Reading(
          commit,
          view.before(),
          pin::millis,
          engine.compactor()::wasted,
          cancelled,
          Admission.ofScan());
      batches = CellScans.read(reading, table, scan, keys);
    } finally {
      if (batches == null) {
        close();
      }
    }
  }

  @Override
  public @Nullable Batch next() {
    if (batches == null) {
      return null;
    }
    Batch batch = null;
    try {
      session.startCall();
      batch = batches.next();
      return batch;
    } finally {
      if (batch == null) {
        close();
      }
    }
  }

  @Override
  public void close() {
    batches = null;
    pin.close();
    if (foreign != null) {
      foreign.close();
    }
  }
}
