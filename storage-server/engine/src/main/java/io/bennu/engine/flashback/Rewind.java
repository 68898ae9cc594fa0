package io.bennu.engine.flashback;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.ReadView;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.type.TemporalText;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.RetentionPeriods;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.commit.Readers;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The writes that make a table's rows, and their undeclared cells, what they were at a time. Use it
 * once, while holding a pin of the tablets.
 */
public final class Rewind {
  private final Table table;
  private final long time;
  private final Readers.Pin snapshot;
  private final CommitClock clock;
  private final Scratch scratch;
  private final Runnable checkpoint;

  /**
   * @param time below the greatest long
   * @param snapshot stands for the present
   */
  public Rewind(Table table, long time, Readers.Pin snapshot, CommitClock clock, Scratch scratch) {
    this.table = table;
    this.time = time;
    this.snapshot = snapshot;
    this.clock = clock;
    this.scratch = scratch;
    this.checkpoint = scratch::requireGoingOn;
  }

  /** The table that held this one's rows at a time: another, if it was truncated since. */
  public static Table source(Table table, long time) {
    return table.isRowTimestamped()
        ? table.atCommit(CommitClock.lastCommitAt(time))
        : table.atTime(time + 1);
  }

  /**
   * Gives the writes for the rows whose keys are in the range, which is all keys or a tenant's.
   * Returns how many of the table's rows they change.
   */
  public long compare(KeyRange keys, Consumer<List<Write>> sink) {
    Table source = source(table, time);
    TableState past = past(source);
    TableState present = present(table);
    Map<String, Table> companions = table.companions();
    try (ChangedRows changed = companions.isEmpty() ? null : new ChangedRows(table, scratch)) {
      Corrections rows =
          ownRows(changed == null ? sink : sink.andThen(writes -> changed.add(writes, false)));
      compare(
          past,
          present,
          table.equals(source),
          new Comparison(rows, keys, formerCells(source, past), checkpoint));
      rows.flush();
      if (changed == null) {
        return rows.rowCount();
      }
      companions.forEach((family, companion) -> {
        Table old = source.companion(family);
        Corrections out = new Corrections(
            companion.definition().current(),
            undeclared(family),
            true,
            snapshot,
            sink.andThen(writes -> changed.add(writes, true)));
        compare(
            old == null ? null : past(old).under(past),
            present(companion).under(present),
            companion.equals(old),
            new Comparison(out, keys, FormerCells.NONE, checkpoint));
        out.flush();
      });
      // An upsert of those cells would write the row's marker too.
      Corrections markers = ownRows(sink);
      long count = changed.forEachOfCellsOnly(
          (key, position) -> markers.upsert(key, position, new BitSet()));
      markers.flush();
      return count;
    }
  }

  private Corrections ownRows(Consumer<List<Write>> sink) {
    return new Corrections(
        table.definition().current(), (values, row) -> true, false, snapshot, sink);
  }

  private static void compare(
      @Nullable TableState past, TableState present, boolean sameTable, Comparison comparison) {
    if (past != null && sameTable) {
      comparison.ofOneTable(past, present);
    } else {
      comparison.ofTwoTables(past, present);
    }
  }

  private FormerCells formerCells(Table source, TableState past) {
    TableSchema then = source.definition().asOf(time + 1);
    Map<Column, FormerCells.Family> families = new HashMap<>();
    for (Column column : table.definition().current().visibleColumns()) {
      Table old = source.companion(column.family());
      if (old != null && then.column(column.id()).isEmpty()) {
        families.put(column, new FormerCells.Family(source, old, past(old).under(past)));
      }
    }
    return new FormerCells(families);
  }

  /** Leaves out the cells that have the name of a column now. They go back into that column. */
  private Corrections.Filter undeclared(String family) {
    Set<Key> declared = table.definition().current().visibleColumns().stream()
        .filter(column -> column.family().equals(family))
        .map(column -> Key.wrap(column.name().getBytes(UTF_8)))
        .collect(Collectors.toSet());
    int qualifierPart = table.rowKeys().codec().partCount();
    return (cells, row) ->
        !declared.contains(KeySearch.keyAt((BytesVector) cells.column(qualifierPart), row));
  }

  private TableState present(Table target) {
    return TableState.of(
        target, seen(target, snapshot.commit(), ReadView.UNBOUNDED), snapshot.commit());
  }

  private TableState past(Table source) {
    if (!source.isRowTimestamped()) {
      return TableState.of(
          source,
          seen(source, snapshot.commit(), Math.min(time, snapshot.millis()) + 1),
          snapshot.commit());
    }
    // What has expired by today, under today's TTL, stays expired.
    Visibility today = seen(source, snapshot.commit(), ReadView.UNBOUNDED);
    long commit = Math.min(snapshot.commit(), CommitClock.lastCommitAt(time));
    TableState state = TableState.of(
        source,
        new Visibility(commit, today.before(), today.now(), today.lifetimes()),
        snapshot.commit());
    requireWithinHistory(source);
    return state;
  }

  private Visibility seen(Table read, long commit, long before) {
    return Visibility.of(read.definition().lifetimes(), commit, before, snapshot::millis);
  }

  /**
   * A horizon is a timestamp, and says nothing of the commits whose versions were dropped. Those
   * had outlived some HISTORY of the table while it held. Ask after taking its tablets.
   */
  private void requireWithinHistory(Table source) {
    List<Definition.Version> versions = source.definition().versions();
    long oldest = Long.MIN_VALUE;
    for (int i = 0; i < versions.size(); i++) {
      long until = i + 1 < versions.size()
          ? CommitClock.millisOf(versions.get(i + 1).commit())
          : clock.nowMillis();
      oldest = Math.max(
          oldest, until - RetentionPeriods.shortestHistoryMillis(versions.get(i).schema()));
    }
    if (time < oldest) {
      throw SqlError.SNAPSHOT_TOO_OLD.with(
          "Table %s has a ROW_TIMESTAMP, so it can go back only within its HISTORY: to %d (%s UTC) at the earliest. To keep more, give it a longer HISTORY."
              .formatted(table.name(), oldest, TemporalText.format(Instant.ofEpochMilli(oldest))));
    }
  }
}
