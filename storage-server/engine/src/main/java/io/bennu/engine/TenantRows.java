package io.bennu.engine;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.scan.ScanContext;
import io.bennu.engine.scan.Scans;
import java.util.List;

/**
 * Sizes a tenant's part of a table by counting: the tablets' figures would tell of other tenants.
 */
final class TenantRows {
  /** Counting stops here. A planner needs to know little more than that there are many. */
  private static final long ENOUGH = 100_000;

  private TenantRows() {}

  static long count(Table table, String tenant, Readers.Pins pins) {
    TableSchema schema = table.definition().current();
    try (Readers.Pin pin = pins.pinTablets(null)) {
      TableScan scan = Scans.start(
          new ScanContext(
              new ScanRequest(schema, List.of(), Plan.Direction.ANY),
              table.tablets(),
              table.rowKeys(),
              Visibility.of(
                  table.definition().lifetimes(), pin.commit(), ReadView.UNBOUNDED, pin::millis),
              ENOUGH,
              null,
              (tablet, nanos) -> {},
              Admission.NEVER),
          new KeySelection.Ranges(List.of(Tenants.keysOf(schema, tenant)), null));
      TableScan.PieceReader reader = scan.newReader();
      long rows = 0;
      for (int piece = 0; piece < scan.pieceCount() && rows < ENOUGH; piece++) {
        reader.open(piece);
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          rows += batch.rowCount();
        }
      }
      return Math.min(rows, ENOUGH);
    }
  }
}
