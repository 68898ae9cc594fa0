package io.bennu.engine.index;

import io.bennu.api.catalog.Index;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Committer;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.Timeline;
import io.bennu.engine.compaction.Compactor;
import io.bennu.engine.compaction.EngineParts;
import io.bennu.engine.constraint.Upkeep;
import java.util.ArrayList;
import java.util.List;

/** {@link ExistingRows} on one machine, whose writers learn of indexes and rules through memory. */
public final class LocalReading implements ExistingRows.Reading {
  private final EngineParts engine;
  private final Timeline timeline;
  private final Committer committer;
  private final Compactor compactor;
  private final Scratch scratch;
  private final List<Upkeep.Proposal> proposals = new ArrayList<>();

  public LocalReading(
      EngineParts engine, Committer committer, Compactor compactor, Scratch scratch) {
    this.engine = engine;
    this.timeline = engine.timeline();
    this.committer = committer;
    this.compactor = compactor;
    this.scratch = scratch;
  }

  @Override
  public void fill(Table table, Index index) {
    Readers.Pins pins = engine.readers().newSession(scratch.cancelled());
    try {
      new IndexBuild(engine, committer, compactor, scratch, table, index).run(pins);
    } finally {
      pins.close();
    }
    timeline.awaitForced(timeline.clock().lastCommit());
  }

  /** Writes are held to the rules from the start of the call. */
  @Override
  public void validate(RuleCheck rules) {
    proposals.add(rules.proposal());
    timeline.runLocked(() -> committer.upkeep().propose(rules.proposal()));
    timeline.awaitPublished(timeline.clock().lastCommit());
    Readers.Pins pins = engine.readers().newSession();
    try (Readers.Pin pin = pins.pinTablets(null)) {
      // A loss of power must not take back a write that mended a row, and leave the constraint.
      timeline.awaitForced(pin.commit());
      rules.requireOfAll(pin);
    } finally {
      pins.close();
    }
  }

  @Override
  public void end(ExistingRows.Ending ending) {
    ending.commit(() -> {});
  }

  @Override
  public void close() {
    timeline.runLocked(() -> proposals.forEach(committer.upkeep()::withdraw));
  }
}
