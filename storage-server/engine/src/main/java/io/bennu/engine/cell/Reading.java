package io.bennu.engine.cell;

import io.bennu.api.ReadView;
import io.bennu.api.error.SqlError;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.Tablet;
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
    long commit, long before, LongSupplier now, ObjLongConsumer<Tablet> waste, BooleanSupplier cancelled) {

  /** Of every commit so far, published or not. Needs the commit lock. */
  static Reading newest(long now) {
    return new Reading(Long.MAX_VALUE, ReadView.UNBOUNDED, () -> now, (tablet, nanos) -> {}, () -> false);
  }

  Visibility of(Table table) {
    return Visibility.of(table.definition().lifetimes(), commit, before, now);
  }

  void checkCancelled() {
    if (cancelled.getAsBoolean()) {
      throw SqlError.CANCELLED.with("The read of cells was cancelled.");
    }
  }
}
