package io.bennu.exec.expiry;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * When the rows and cells of one table expire. Immutable.
 *
 * <p>The table's TTL ends a row, counted from its last upsert. If another upsert comes too late,
 * the row has <em>lapsed</em>: it starts again without its older cells. A family's TTL ends single
 * cells, and never the marker.
 */
public final class Lifetimes {
  /** Nothing expires. */
  public static final Lifetimes NONE = new Lifetimes(Ttl.NONE, new Ttl[0], false, false, 0);

  /** A version of the table's schema, with the commit that made it and that commit's time. */
  public record Step(TableSchema schema, long commit, long time) {}

  private final Ttl row;
  /** Empty unless some family has had a TTL. */
  private final Ttl[] byColumnId;

  private final boolean rowTimestamped;
  private final boolean rowsAreCells;
  private final long lastCommit;

  private Lifetimes(
      Ttl row, Ttl[] byColumnId, boolean rowTimestamped, boolean rowsAreCells, long lastCommit) {
    this.row = row;
    this.byColumnId = byColumnId;
    this.rowTimestamped = rowTimestamped;
    this.rowsAreCells = rowsAreCells;
    this.lastCommit = lastCommit;
  }

  /** Whether a table with this schema expires anything. */
  public static boolean areSetBy(TableSchema schema) {
    TableOptions options = schema.options();
    return options.retention().hasTtl()
        || options.familyRetention().values().stream().anyMatch(family -> family.hasTtl());
  }

  /**
   * From every schema that a table has had, oldest first.
   *
   * @param rowsAreCells whether each row holds one cell of another table, so that any TTL ends it
   */
  public static Lifetimes of(List<Step> steps, boolean rowsAreCells) {
    TableSchema first = steps.get(0).schema;
    Ttl row = Ttl.of(first.options().retention().ttlMillis());
    Map<String, Ttl> families = new HashMap<>();
    Map<Integer, String> familyByColumnId = new HashMap<>();
    for (Step step : steps) {
      TableOptions options = step.schema.options();
      row = row.then(step.commit, step.time, options.retention().ttlMillis());
      for (String family : step.schema.families()) {
        long millis = options.retention(family).ttlMillis();
        families.merge(
            family, Ttl.of(millis), (old, fresh) -> old.then(step.commit, step.time, millis));
      }
      for (Column column : step.schema.columns()) {
        familyByColumnId.put(column.id(), column.family());
      }
    }
    Step last = steps.get(steps.size() - 1);
    boolean rowTimestamped = RowTimestamps.keyIndex(first) != RowTimestamps.NONE;
    if (rowsAreCells) {
      Ttl either = families.values().stream().reduce(row, Ttl::orSooner);
      return new Lifetimes(either, new Ttl[0], rowTimestamped, true, last.commit);
    }
    Ttl[] byColumnId =
        new Ttl[families.values().stream().anyMatch(Ttl::isSet) ? last.schema.nextColumnId() : 0];
    Arrays.setAll(byColumnId, id -> families.getOrDefault(familyByColumnId.get(id), Ttl.NONE));
    return new Lifetimes(row, byColumnId, rowTimestamped, false, last.commit);
  }

  /** As a read at this commit knows them. */
  public Lifetimes asOf(long commit) {
    if (commit >= lastCommit) {
      return this;
    }
    Ttl[] earlier = Arrays.stream(byColumnId).map(ttl -> ttl.asOf(commit)).toArray(Ttl[]::new);
    return new Lifetimes(row.asOf(commit), earlier, rowTimestamped, rowsAreCells, commit);
  }

  public boolean areSet() {
    return byColumnId.length > 0 || row.isSet();
  }

  public Ttl row() {
    return row;
  }

  /** Whether a row can lapse. It cannot if its key dates all of its versions. */
  public boolean rowsLapse() {
    return !rowTimestamped && row.isSet();
  }

  /** Whether a cell can expire while its row lives on. */
  public boolean cellsExpire() {
    return byColumnId.length > 0 || outlivesOwnCells();
  }

  /** When a version of a cell expires on its own, or {@link Ttl#NEVER}. */
  public long cellExpiresAt(int columnId, long timestamp, long commit) {
    long own = family(columnId).expiresAt(timestamp, commit);
    return outlivesOwnCells() ? Math.min(own, row.expiresAt(timestamp, commit)) : own;
  }

  /**
   * Likewise for any version of a cell, current or not, where a negative id is the marker's. Where
   * each row is a cell, the row's TTL holds for every version.
   */
  public long versionExpiresAt(int columnId, long timestamp, long commit) {
    if (rowsAreCells) {
      return row.expiresAt(timestamp, commit);
    }
    return columnId < 0 ? Ttl.NEVER : cellExpiresAt(columnId, timestamp, commit);
  }

  /** Like {@link Ttl#cutoff}, for {@link #cellExpiresAt}. */
  public long cellCutoff(int columnId, long now) {
    long own = family(columnId).cutoff(now);
    return outlivesOwnCells() ? Math.max(own, row.cutoff(now)) : own;
  }

  /** An expired row can be written again, at the same timestamp, under a longer TTL. */
  private boolean outlivesOwnCells() {
    return rowTimestamped && row.hasChanged();
  }

  private Ttl family(int columnId) {
    return columnId >= 0 && columnId < byColumnId.length ? byColumnId[columnId] : Ttl.NONE;
  }

  public void write(ByteWriter out) {
    out.putBoolean(areSet());
    if (areSet()) {
      row.write(out);
      out.putCount(byColumnId.length);
      Arrays.stream(byColumnId).forEach(ttl -> ttl.write(out));
      out.putBoolean(rowTimestamped);
      out.putBoolean(rowsAreCells);
      out.putLong(lastCommit);
    }
  }

  public static Lifetimes read(ByteReader in) {
    return in.getBoolean()
        ? new Lifetimes(
            Ttl.read(in),
            in.getList(Ttl::read).toArray(Ttl[]::new),
            in.getBoolean(),
            in.getBoolean(),
            in.getLong())
        : NONE;
  }
}
