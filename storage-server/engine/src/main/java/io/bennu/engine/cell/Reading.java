package io.bennu.engine.cell;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Column;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.ScanRequest;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.scan.ScanContext;
import io.bennu.engine.tablet.Tablet;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;

/**
 * One read of a table and its companions.
 *
 * @param now the time at which expiry is judged if there is no bound, and HISTORY in any case
 * @param waste is told what reading a tablet lost to its not being compacted
 */
public record Reading(
    long commit,
    long before,
    LongSupplier now,
    ObjLongConsumer<Tablet> waste,
    BooleanSupplier cancelled,
    Admission admission) {

  /** Of every commit so far, published or not. Needs the commit lock. */
  static Reading newest(long now) {
    return new Reading(
        Long.MAX_VALUE,
        ReadView.UNBOUNDED,
        () -> now,
        (tablet, nanos) -> {},
        () -> false,
        Admission.ALWAYS);
  }

  Visibility of(Table table) {
    return Visibility.of(table.definition().lifetimes(), commit, before, now);
  }

  /** For a scan in key order. It is refused if versions that it would see were dropped. */
  ScanContext context(
      Table table, Visibility visibility, List<Column> columns, boolean reverse, long rowGoal) {
    ScanRequest request = new ScanRequest(
        table.definition().current(),
        columns,
        reverse ? Plan.Direction.REVERSE : Plan.Direction.FORWARD);
    return new ScanContext(
        request,
        table.tabletsToRead(before),
        table.rowKeys(),
        visibility,
        rowGoal,
        null,
        waste,
        admission);
  }

  void checkCancelled() {
    if (cancelled.getAsBoolean()) {
      throw SqlError.CANCELLED.with("The read of cells was cancelled.");
    }
  }
}
