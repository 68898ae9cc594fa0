package io.bennu.cluster.upkeep;

import static java.util.Objects.requireNonNull;

import io.bennu.cluster.base.Regions;
import io.bennu.cluster.front.Front;
import io.bennu.cluster.row.Layout;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.compaction.Pruning;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.shared.Horizons;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Removes dropped tables whose HISTORY is over, and what failed DDL and dead processes left. */
final class Purge {
  /** It gives way to a process that keeps DDL's lock for long, such as a copy. */
  private static final long LOCK_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Front front;
  private final Catalog catalog;

  Purge(Front front) {
    this.front = front;
    this.catalog = front.catalog();
  }

  void run(long oldestRead, BooleanSupplier closed) {
    Regions regions = front.calls().regions();
    List<String> unused = new ArrayList<>(regions.tables());
    long start = System.nanoTime();
    front
        .engine()
        .withoutDdl(() -> closed.getAsBoolean() || System.nanoTime() - start > LOCK_NANOS, () -> {
          front.engine().dropLeftovers();
          // In this order a companion follows its owner.
          for (Table table :
              catalog.all().stream().sorted(Comparator.comparingLong(Table::id)).toList()) {
            if (System.nanoTime() - start < LOCK_NANOS
                && Pruning.claimPurge(catalog, table, oldestRead)) {
              purge(table);
            }
          }
          catalog.forgetSharedRemains();
          AtomicLong lastDraft = new AtomicLong();
          front
              .engine()
              .parts()
              .entries()
              .forEach(
                  EntryKind.DRAFT.prefix(),
                  (key, value) -> lastDraft.set(EntryKind.number(key, 0)));
          unused.removeIf(name -> mayBeUsed(name, lastDraft.get()));
        });
    unused.stream().takeWhile(name -> !closed.getAsBoolean()).forEach(regions::drop);
  }

  private void purge(Table table) {
    Definition.Drop drop = requireNonNull(table.definition().drop());
    front.raise(table, new Horizons(drop.timestamp(), drop.commit(), drop.commit() - 1));
    catalog.markPurged(table, new Edits());
  }

  /**
   * An id that is not taken yet may be by DDL that starts once the lock is free. A copy fills its
   * tables before the catalog has them, under the mark of a draft with a greater id.
   */
  private boolean mayBeUsed(String name, long lastDraft) {
    long id = Layout.idOf(name);
    Table table = catalog.lookUp(id);
    return table == null
        ? id == Layout.NO_TABLE || id > catalog.lastStoredId() || id < lastDraft
        : !table.isPurged() && !table.isForeign() && front.layout(table).table().equals(name);
  }
}
