package io.bennu.engine.feed;

import static java.util.Objects.requireNonNull;

import io.bennu.api.key.Key;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.journal.Losses;
import io.bennu.engine.journal.Mark;
import io.bennu.engine.shared.Horizons;
import io.bennu.engine.shared.SharedRows;
import java.util.concurrent.atomic.AtomicReference;

/** A table in a cluster. It has no journal: its versions' own marks say what each commit wrote. */
record SharedSource(Table table, SharedRows rows, Horizons horizons) implements Source {
  @Override
  public Mark lastLost(Key tenant) {
    return new Mark(horizons.position(), Math.min(horizons.position(), horizons.commit()));
  }

  @Override
  public Mark lastBy(long commit, long after, Feed.Reader reader) {
    Mark first = new Mark(after, Math.min(after, commit)).max(lastLost(Losses.EVERYONE));
    AtomicReference<Mark> last = new AtomicReference<>(first);
    rows.forEachWritten(
        first.position(),
        () -> Long.MAX_VALUE,
        commit,
        reader.cancelled(),
        written -> last.accumulateAndGet(written.mark(), Mark::max));
    return requireNonNull(last.get());
  }

  /** Its feed has made sure that the lost changes are not wanted. */
  @Override
  public Walk walk(Wanted wanted, ChangeLayout layout, Feed.Reader reader) {
    return new SharedWalk(
        this, Math.max(horizons.position(), wanted.after(layout)), wanted, reader);
  }
}
