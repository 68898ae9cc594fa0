package io.bennu.engine.flashback;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.ReadView;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.type.TemporalText;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.RetentionPeriods;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.commit.Readers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
  private final Runnable checkpoint;
  private final List<Write> writes = new ArrayList<>();
  private long rowCount;

  /**
   * @param time below the greatest long
   * @param snapshot stands for the present
   * @param checkpoint is run from time to time, and may throw
   */
  public Rewind(
      Table table, long time, Readers.Pin snapshot, CommitClock clock, Runnable checkpoint) {
    this.table = table;
    this.time = time;
    this.snapshot = snapshot;
    this.clock = clock;
    this.checkpoint = checkpoint;
  }

  /** The table that held this one's rows at a time: another, if it was truncated since. */
  public static Table source(Table table, long time) {
    return table.isRowTimestamped()
        ? table.atCommit(CommitClock.lastCommitAt(time))
        : table.atTime(time + 1);
  }

  /** Compares the rows whose keys are in the range, which is all keys or a tenant's. */
  public void compare(KeyRange keys) {
    Table source = source(table, time);
    TableState past = past(source);
    TableState present = present(table);
    Corrections rows = new Corrections(table.definition().current(), (values, row) -> true, false);
    compare(
        past,
        present,
        table.equals(source),
        new Comparison(rows, keys, formerCells(source, past), checkpoint));
    List<Write> cells = new ArrayList<>();
    table.companions().forEach((family, companion) -> {
      Table old = source.companion(family);
      Corrections out = new Corrections(companion.definition().current(), undeclared(family), true);
      compare(
          old == null ? null : past(old).under(past),
          present(companion).under(present),
          companion.equals(old),
          new Comparison(out, keys, FormerCells.NONE, checkpoint));
      cells.addAll(out.writes(snapshot));
    });
    rowCount = cells.isEmpty() ? rows.rowCount() : addRowsOf(cells, rows);
    writes.addAll(rows.writes(snapshot));
    writes.addAll(cells);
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
    return TableState.of(target, seen(target, snapshot.commit(), ReadView.UNBOUNDED));
  }

  private TableState past(Table source) {
    if (!source.isRowTimestamped()) {
      return TableState.of(
          source, seen(source, snapshot.commit(), Math.min(time, snapshot.millis()) + 1));
    }
    // What has expired by today, under today's TTL, stays expired.
    Visibility today = seen(source, snapshot.commit(), ReadView.UNBOUNDED);
    long commit = Math.min(snapshot.commit(), CommitClock.lastCommitAt(time));
    TableState state = TableState.of(
        source, new Visibility(commit, today.before(), today.now(), today.lifetimes()));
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
      oldest = Math.max(oldest, until - RetentionPeriods.shortestHistoryMillis(versions.get(i).schema()));
    }
    if (time < oldest) {
      throw SqlError.SNAPSHOT_TOO_OLD.with(
          "Table %s has a ROW_TIMESTAMP, so it can go back only within its HISTORY: to %d (%s UTC) at the earliest. To keep more, give it a longer HISTORY."
              .formatted(table.name(), oldest, TemporalText.format(Instant.ofEpochMilli(oldest))));
    }
  }

  /**
   * Writes the marker of each row of which only undeclared cells differ, as their upsert would.
   * Returns how many rows differ in all.
   */
  private long addRowsOf(List<Write> cells, Corrections rows) {
    Set<Key> changed = new HashSet<>();
    for (Write write : rows.writes(snapshot)) {
      for (int row = 0; row < write.rows().size(); row++) {
        changed.add(keyOf(write.rows(), row));
      }
    }
    for (Write write : cells) {
      for (int row = 0; row < write.rows().size(); row++) {
        if (changed.add(keyOf(write.rows(), row))) {
          rows.upsert(write.rows(), row, new BitSet());
        }
      }
    }
    return changed.size();
  }

  /** A companion's key starts with its owner's. */
  private Key keyOf(Batch rows, int row) {
    ByteWriter key = new ByteWriter(32);
    table.rowKeys().codec().encode(rows, row, key);
    return Key.wrap(key.toArray());
  }

  /** To the table, and then to its companions. */
  public List<Write> writes() {
    return writes;
  }

  /** How many of the table's rows they change. */
  public long rowCount() {
    return rowCount;
  }
}
