package io.bennu.engine.index;

import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.engine.bulk.Scratch;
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
  public void fill(Table table, Index index, Scratch scratch) {
    Readers.Pins pins = engine.readers().newSession(scratch.cancelled());
    try {
      new IndexBuild(engine, committer, compactor, scratch, table, index).run(pins);
    } finally {
      pins.close();
    }
    timeline.awaitForced(timeline.clock().lastCommit());
  }

  /**
   * Runs {@code define} at a time when every row keeps the CHECK and NOT NULL constraints that the
   * table's next version adds, or refuses. Writes are held to them from the start of the call.
   *
   * @param define makes that version the table's, unless the table has got another one meanwhile
   */
  public void validate(Table table, TableSchema next, Scratch scratch, Runnable define) {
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
      requireOfEveryRow(table, next, rules, scratch);
      define.run();
    } finally {
      timeline.runLocked(() -> committer.upkeep().withdraw(proposal));
    }
  }

  private void requireOfEveryRow(
      Table table, TableSchema schema, List<RowRule> rules, Scratch scratch) {
    BitSet columnIds = new BitSet();
    rules.forEach(rule -> columnIds.or(rule.columnIds()));
    Readers.Pins pins = engine.readers().newSession();
    try (Readers.Pin pin = pins.pinTablets(null)) {
      // A loss of power must not take back a write that mended a row, and leave the constraint.
      timeline.awaitForced(pin.commit());
      new RowWalk(table, schema, columnIds)
          .read(new KeySelection.Ranges(List.of(KeyRange.ALL), null), pin, rows -> {
            scratch.requireGoingOn();
            rules.forEach(rule -> rule.require(rows));
          });
    } finally {
      pins.close();
    }
  }
}
