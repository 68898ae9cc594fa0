package io.bennu.engine.feed;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeySelection;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.TemporalText;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.journal.Losses;
import io.bennu.engine.journal.Mark;
import io.bennu.engine.tablet.Tablet;
import io.bennu.exec.run.Slices;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** The changes of one table, for a read that holds their last commit and the tablets. */
public final class Feed {
  /** Dated before any time that a filter is likely to give. */
  private static final Mark EARLIEST = new Mark(0, Long.MIN_VALUE);

  /** What a scan needs of the query that it is part of. */
  public record Reader(
      ZoneId zone, BooleanSupplier cancelled, ObjLongConsumer<Tablet> wasted, BusyRows busyRows) {}

  /** Some of the feed's changes. */
  public interface Span {
    TableScan scan(
        List<Column> columns, KeySelection keys, long rowGoal, @Nullable BlockFilter blocks);
  }

  private final Lineage lineage;
  private final Table table;
  private final Key tenant;
  private final Reader reader;

  /** The tenant is empty for none. */
  public Feed(Lineage lineage, String tenant, Reader reader) {
    this.lineage = lineage;
    this.table = lineage.table();
    this.reader = reader;
    TableSchema schema = table.definition().current();
    this.tenant = tenant.isEmpty() || !schema.options().multiTenant()
        ? Losses.EVERYONE
        : Tenants.keysOf(schema, tenant).start();
  }

  /** One row, with the position after which come the changes that the last commit does not see. */
  public Span lastPosition() {
    long commit = lineage.lastCommit();
    Mark last = Source.of(table).lastBy(commit, commit, reader);
    // The commit itself may have left no trace on disk, and a restart could then reuse its number.
    long position = last.commit() > commit ? commit : Math.max(lineage.began(), last.position());
    return (columns, keys, rowGoal, blocks) -> {
      ChangeBatch row = new ChangeBatch(layout(columns));
      row.addWithoutRow(new Mark(position, commit));
      return Slices.of(row.build());
    };
  }

  /** Refuses a start that would leave a gap. */
  public Span from(FeedStart start) {
    Lineage.Stretch stretch = lineage.from(start);
    Mark lost = lastLost(stretch);
    if (start.admits(lost)) {
      throw gone(lost, stretch);
    } else if (start.position() > 0 && start.position() < stretch.since().position()) {
      throw SqlError.SNAPSHOT_TOO_OLD.with(
          "Position %d is older than table %s, which may have been dropped and created again. Start again from NULL. To start at a time, give a timestamp and not a number."
              .formatted(start.position(), table.name()));
    }
    return (columns, keys, rowGoal, blocks) ->
        scan(stretch, wanted(start, keys, blocks), layout(columns), rowGoal);
  }

  /**
   * The changes after a position that were made at a time or later. A scan is refused if its filter
   * has a lower bound, and that admits a change from before the time.
   */
  public Span recent(long position, long millis) {
    FeedStart all = new FeedStart(position, 0);
    FeedStart start = new FeedStart(position, millis);
    Lineage.Stretch shown = lineage.from(start);
    Mark lost = lastLost(shown);
    return (columns, keys, rowGoal, blocks) -> {
      ChangeLayout layout = layout(columns);
      Wanted wanted = wanted(start, keys, blocks);
      boolean bounded = !wanted.mayLieBetween(EARLIEST, EARLIEST, layout);
      Mark missed = bounded
          ? lost.max(lastBefore(millis, wanted(all, keys, blocks).after(layout), shown))
          : lost;
      if ((bounded ? all : start).admits(missed)
          && wanted.mayLieBetween(new Mark(position, position), missed, layout)) {
        throw gone(missed, shown);
      }
      return scan(shown, wanted, layout, rowGoal);
    };
  }

  /** The last entry, or TRUNCATE, that was made before a time. The stretch starts at that time. */
  private Mark lastBefore(long millis, long after, Lineage.Stretch stretch) {
    long commit = CommitClock.lastCommitAt(millis - 1);
    return millis == 0
        ? Mark.NONE
        : stretch
            .sources()
            .get(0)
            .lastBy(commit, after, reader)
            .max(stretch.since().commit() <= commit ? stretch.since() : Mark.NONE);
  }

  private Wanted wanted(FeedStart start, KeySelection keys, @Nullable BlockFilter blocks) {
    return new Wanted(start, lineage.lastCommit(), keys, blocks);
  }

  private ChangeLayout layout(List<Column> columns) {
    return new ChangeLayout(columns, table.definition(), reader.zone);
  }

  private TableScan scan(
      Lineage.Stretch stretch, Wanted wanted, ChangeLayout layout, long rowGoal) {
    return new TableScan() {
      @Override
      public int pieceCount() {
        return 1;
      }

      @Override
      public PieceReader newReader() {
        return new ChangeScan(stretch.sources(), wanted, layout, rowGoal, reader);
      }
    };
  }

  private Mark lastLost(Lineage.Stretch stretch) {
    return stretch.sources().stream()
        .map(source -> source.lastLost(tenant))
        .reduce(stretch.restored() || stretch.cutOff() ? stretch.since() : Mark.NONE, Mark::max);
  }

  private BennuException gone(Mark lost, Lineage.Stretch stretch) {
    String time = TemporalText.format(Instant.ofEpochMilli(CommitClock.millisOf(lost.commit())));
    boolean restored = stretch.restored() && lost.equals(stretch.since());
    return SqlError.SNAPSHOT_TOO_OLD.with(
        "The changes of %s are complete only after position %d (%s UTC), %s. Copy the table and go on from CHANGE_POSITION."
            .formatted(
                table.name(),
                lost.position(),
                time,
                restored
                    ? "when FLASHBACK brought its rows back"
                    : "as older ones are past its HISTORY or stayed in the database that it was copied from"));
  }
}
