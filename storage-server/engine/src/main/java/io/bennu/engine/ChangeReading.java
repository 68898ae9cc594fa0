package io.bennu.engine;

import io.bennu.api.ReadView;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableReader;
import io.bennu.engine.catalog.RetentionPeriods;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.commit.Timeline;
import io.bennu.engine.feed.BusyRows;
import io.bennu.engine.feed.Feed;
import io.bennu.engine.feed.FeedStart;
import io.bennu.engine.feed.Lineage;
import io.bennu.exec.CompiledMoment;
import io.bennu.exec.run.Slices;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads a table's {@link Extent.Changes}, or its {@link Extent.ChangePosition}. */
final class ChangeReading implements PreparedExtent {
  /** No position that this database has given is further ahead of its clock. */
  private static final long MAX_LEAD_MILLIS = 60_000;

  private final Engine engine;
  private final Timeline timeline;
  private final Table table;
  private final Plan.Scan scan;
  private final @Nullable CompiledMoment start;
  private final ZoneId zone;
  private final BusyRows busyRows = new BusyRows();

  ChangeReading(Engine engine, Table table, Plan.Scan scan) {
    Extent.Changes.requireKept(table.definition().current());
    this.engine = engine;
    this.timeline = engine.parts().timeline();
    this.table = table;
    this.scan = scan;
    Extent.Changes changes = scan.extent() instanceof Extent.Changes given ? given : null;
    this.start = changes == null ? null : new CompiledMoment(changes.start());
    this.zone = changes == null ? ZoneOffset.UTC : ZoneId.of(changes.start().zone());
  }

  @Override
  public Bound bind(@Nullable Object[] parameters, long before) {
    FeedStart from = FeedStart.of(start == null ? null : start.value(parameters), zone);
    if (CommitClock.millisOf(from.position()) > timeline.clock().nowMillis() + MAX_LEAD_MILLIS) {
      throw SqlError.BAD_ARGUMENT.with(from.position() + " is not a position that this database"
          + " has reached. Give a _POSITION of " + table.name() + ", a timestamp, or NULL.");
    }
    return query -> open(query, from, before);
  }

  private TableReader open(RunningQuery query, FeedStart from, long before) {
    query.requireReadable(table, scan.table().version());
    long snapshot = Math.min(query.visibility().commit(), CommitClock.lastCommitAt(before - 1));
    long lastCommit = query.seenIn(table.atCommit(snapshot), snapshot, before);
    awaitDurable(lastCommit);
    Feed feed = new Feed(
        new Lineage(engine.parts().catalog(), table, lastCommit),
        query.access().tenant(),
        new Feed.Reader(zone, query, query, busyRows));
    Feed.Span span;
    if (!(scan.extent() instanceof Extent.Changes changes)) {
      span = feed.lastPosition();
    } else if (changes.recent()) {
      long now = before == ReadView.UNBOUNDED ? timeline.clock().nowMillis() : before - 1;
      long history = RetentionPeriods.shortestHistoryMillis(table.definition().current());
      span = feed.recent(from.position(), history > now ? 0 : now - history + 1);
    } else {
      span = feed.from(from);
    }
    return (request, keys, rowGoal, blocks) -> {
      query.noteRead(table, keys);
      return isNone(keys) ? Slices.NONE : span.scan(request.columns(), keys, rowGoal, blocks);
    };
  }

  /** Whether a condition on no column has ruled everything out, a TRUNCATE too. */
  private static boolean isNone(KeySelection keys) {
    return keys instanceof KeySelection.Points points
        ? points.keys().isEmpty()
        : ((KeySelection.Ranges) keys).ranges().isEmpty();
  }

  /** The holder of a table's lock sees commits early, and some tables do not wait for the disk. */
  private void awaitDurable(long commit) {
    if (table.definition().versions().stream()
        .allMatch(each -> each.schema().options().forceLog())) {
      timeline.awaitPublished(commit);
    } else {
      timeline.awaitForced(commit);
    }
  }
}
