package io.bennu.api.guard;

import io.bennu.api.Cursor;
import io.bennu.api.Lists;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.KeyBatches;
import io.bennu.api.plan.Plan;
import io.bennu.api.vector.Batch;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The guard's own look at the rows that a write is about to meet. It keeps its plans. */
final class KeyProbe {
  private final KeyBatches<PreparedPlan> batches;

  /** @param over makes the plan from a scan of the key's columns */
  KeyProbe(Store store, TableSchema table, Function<Plan.Scan, Plan> over) {
    List<Column> key = Lists.map(table.key(), KeyPart::column);
    batches = new KeyBatches<>(
        key,
        keys -> store.prepare(over.apply(new Plan.Scan(table, key, keys, Plan.Direction.ANY))));
  }

  /** Gives what the plan makes of the stored rows that have the keys of these. */
  void find(Batch rows, Snapshot readAt, Consumer<Batch> found) {
    ReadView state = new ReadView(readAt, ReadView.UNBOUNDED);
    batches.forEach(rows, (plan, arguments) -> {
      try (Cursor cursor = plan.open(arguments, state)) {
        for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
          found.accept(batch);
        }
      }
    });
  }
}
