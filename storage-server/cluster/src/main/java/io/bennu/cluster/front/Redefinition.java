package io.bennu.cluster.front;

import io.bennu.api.key.Key;
import io.bennu.api.mapping.MappedTables;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.oracle.Proposal;
import io.bennu.cluster.row.Layout;
import io.bennu.cluster.wire.FanOut;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.CatalogChange;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.commit.Judge;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.tablet.Tablets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One change to the catalog. The caller has the catalog's lock. */
final class Redefinition {
  private final Front front;
  private final Oracle oracle;
  private final Function<Stamp, List<TableWrite>> writesOf;
  private final Function<Stamp, CatalogChange> change;

  /** By id, of the tables that it changes. */
  private final Map<Long, Layout> layouts = new HashMap<>();

  Redefinition(
      Front front,
      Function<Stamp, List<TableWrite>> writesOf,
      Function<Stamp, CatalogChange> change) {
    this.front = front;
    this.oracle = front.oracle();
    this.writesOf = writesOf;
    this.change = change;
  }

  void commit(long chosenTimestamp) {
    // Making a table takes HBase a second or so, and all commits wait once the change is stamped.
    Stamp rehearsal = Judge.stampAfter(oracle.published(), oracle.millis(), chosenTimestamp);
    List<Runnable> steps = new ArrayList<>();
    change.apply(rehearsal).shapes().forEach(shape -> prepare(shape, steps));
    FanOut.run(steps);
    Stamp stamp = oracle.beginDefinition(chosenTimestamp);
    Readers.Pins pins = front.readers().newSession();
    boolean finished = false;
    try (Readers.Pin pin = pins.pinKnown();
        Trial trial = new Trial(pin.commit(), CommitClock.millisOf(stamp.commit()))) {
      List<TableWrite> writes = writesOf.apply(stamp);
      OracleEdits.store(
          oracle, change.apply(stamp).finish(), entries -> finish(stamp, trial, writes, entries));
      finished = true;
    } finally {
      pins.close();
      if (!finished) {
        oracle.cancelDefinition(stamp);
      }
    }
  }

  private void prepare(CatalogChange.Shape shape, List<Runnable> steps) {
    Layout layout = new Layout(shape.definition());
    long id = shape.definition().current().id();
    layouts.put(id, layout);
    Tablets first = shape.first();
    if (MappedTables.isForeign(shape.definition().current())) {
      return;
    }
    if (first != null
        || !front.layout(front.catalog().get(id)).families().equals(layout.families())) {
      List<Key> splits = first == null
          ? List.of()
          : first.ends().stream().filter(end -> !end.isMax()).toList();
      steps.add(() -> front.calls().regions().create(layout.table(), layout.families(), splits));
    }
  }

  private void finish(
      Stamp stamp, Trial trial, List<TableWrite> writes, List<Oracle.Entry> entries) {
    if (writes.isEmpty()) {
      oracle.finishDefinition(stamp, entries, null);
      return;
    }
    try (Transaction transaction =
        new Transaction(front, Oracle.transactionOf(stamp), stamp, true, true)) {
      List<Proposal.Keys> written = transaction.store(writes, this::layout);
      oracle.finishDefinition(
          stamp,
          entries,
          new Proposal(
              transaction.id(),
              CatalogLock.SESSION,
              "",
              stamp.timestamp(),
              transaction.rowCount(),
              true,
              oracle.catalogVersion(),
              trial.commit(),
              Long.MAX_VALUE,
              false,
              written,
              List.of(),
              List.of(),
              List.of()));
      transaction.noteCommitted();
    }
  }

  private Layout layout(Table table) {
    return layouts.getOrDefault(table.id(), front.layout(table));
  }
}
