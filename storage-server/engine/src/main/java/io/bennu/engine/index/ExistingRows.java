package io.bennu.engine.index;

import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.KeyRange;
import io.bennu.api.plan.Plan;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Committer;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.Timeline;
import io.bennu.engine.compaction.Compactor;
import io.bennu.engine.compaction.EngineParts;
import io.bennu.engine.constraint.Upkeep;
import io.bennu.exec.constraint.RowRule;
import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * The slow part of DDL that adds an index or a constraint. Call it without the commit lock: it
 * takes that only for moments, and its memory does not grow with the table.
 */
public final class ExistingRows {
  private final EngineParts engine;
  private final Timeline timeline;
  private final Committer committer;
  private final Compactor compactor;

  public ExistingRows(EngineParts engine, Committer committer, Compactor compactor) {
    this.engine = engine;
    this.timeline = engine.timeline();
    this.committer = committer;
    this.compactor = compactor;
  }

  /**
   * Gives an index that the catalog has as {@link Index.State#BUILDING} an entry for every row, and
   * returns once they would survive a loss of power. If it fails, the index must be dropped.
   */
  public void fill(Table table, Index index, BooleanSupplier cancelled) {
    IndexFill fill = new IndexFill(
        table,
        engine.catalog().get(index.id()),
        index,
        timeline,
        committer,
        2 * compactor.sizes().groupRows());
    Readers.Pins pins = engine.readers().newSession();
    try {
      KeyRange unfilled;
      try (Readers.Pin pin = pins.pinTablets(null)) {
        unfilled = fill.begin(keysOf(table, index), pin);
      }
      while (unfilled != null) {
        requireGoingOn(cancelled);
        compactor.awaitRoom();
        try (Readers.Pin pin = pins.pinTablets(null)) {
          unfilled = fill.step(unfilled, pin);
        }
      }
    } finally {
      pins.close();
    }
    timeline.awaitForced(timeline.clock().lastCommit());
  }

  private static KeyRange keysOf(Table table, Index index) {
    return index.tenant().isEmpty()
        ? KeyRange.ALL
        : Tenants.keysOf(table.definition().current(), index.tenant());
  }

  /**
   * Runs {@code define} at a time when every row keeps the CHECK and NOT NULL constraints that the
   * table's next version adds, or refuses. Writes are held to them from the start of the call.
   *
   * @param define makes that version the table's, unless the table has got another one meanwhile
   */
  public void validate(Table table, TableSchema next, BooleanSupplier cancelled, Runnable define) {
    Definition current = table.definition();
    List<RowRule> rules = RowRule.addedBy(current.current(), next);
    if (rules.isEmpty()) {
      define.run();
      return;
    }
    Upkeep.Proposal proposal = new Upkeep.Proposal(current, next, rules);
    timeline.runLocked(() -> committer.upkeep().propose(proposal));
    try {
      timeline.awaitPublished(timeline.clock().lastCommit());
      requireOfEveryRow(table, next, rules, cancelled);
      define.run();
    } finally {
      timeline.runLocked(() -> committer.upkeep().withdraw(proposal));
    }
  }

  private void requireOfEveryRow(
      Table table, TableSchema schema, List<RowRule> rules, BooleanSupplier cancelled) {
    BitSet columnIds = new BitSet();
    rules.forEach(rule -> columnIds.or(rule.columnIds()));
    Readers.Pins pins = engine.readers().newSession();
    try (Readers.Pin pin = pins.pinTablets(null)) {
      // A loss of power must not take back a write that mended a row, and leave the constraint.
      timeline.awaitForced(pin.commit());
      new RowWalk(table, schema, columnIds)
          .read(KeyRange.ALL, Plan.Direction.ANY, pin.commit(), pin.millis(), rows -> {
            requireGoingOn(cancelled);
            rules.forEach(rule -> rule.require(rows));
            return true;
          });
    } finally {
      pins.close();
    }
  }

  private static void requireGoingOn(BooleanSupplier cancelled) {
    if (cancelled.getAsBoolean()) {
      throw SqlError.CANCELLED.with("The statement was cancelled. Nothing was changed.");
    }
  }
}
