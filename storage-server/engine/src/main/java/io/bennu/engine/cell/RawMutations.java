package io.bennu.engine.cell;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.cell.CellEdit;
import io.bennu.api.cell.Mutated;
import io.bennu.api.cell.MutationRules;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.key.Key;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Completion;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One commit of mutations. Puts alone are encoded before the commit lock is taken, and anything
 * else goes through {@link RawEdits} under it.
 */
public final class RawMutations implements Completion {
  private final Table table;
  private final List<RowMutation> rows;
  private final List<TableWrite> writes = new ArrayList<>(3);
  private final boolean onlyPuts;
  private @Nullable RawEdits edits;

  /** Refuses mutations that do not fit the table. */
  public RawMutations(Table table, List<RowMutation> rows, CellWrites.Companions companions) {
    this.table = table;
    this.rows = rows;
    Set<String> families = MutationRules.check(table.definition().current(), rows);
    this.onlyPuts = areOnlyPuts(rows);
    writes.add(noRows(table));
    for (String family : families) {
      Companion companion = new Companion(companions.obtain(table, family));
      if (onlyPuts) {
        writes.add(new FamilyPuts(family, rows).write(companion));
      }
    }
  }

  /** A write that does nothing, but has its commit wait for the table's lock. */
  static TableWrite noRows(Table raw) {
    List<Column> key = raw.definition().current().columns();
    Batch none = new Batch(new Vector[] {new BytesVectorBuilder(0).vector()}, 0);
    return TableWrite.of(
        raw, new KeyedWrite(raw.rowKeys(), Write.Kind.LOCK, key, none, new long[0]));
  }

  private static boolean areOnlyPuts(List<RowMutation> rows) {
    for (RowMutation row : rows) {
      for (CellEdit edit : row.edits()) {
        if (edit.kind() != CellEdit.Kind.PUT) {
          return false;
        }
      }
      if (row.condition() != null) {
        return false;
      }
    }
    return true;
  }

  /** Those to give to the committer. */
  public List<TableWrite> writes() {
    return writes;
  }

  @Override
  public List<TableWrite> complete(List<TableWrite> given, Stamp stamp) {
    if (onlyPuts && !anyWouldBeHidden(stamp)) {
      return given;
    }
    edits = new RawEdits(table, stamp, false);
    rows.forEach(edits::apply);
    List<TableWrite> all = new ArrayList<>(given.subList(0, 1));
    edits.addTo(all);
    return all;
  }

  /** Nothing ends ahead of the clock. A cell may have many versions, so it is asked once. */
  private boolean anyWouldBeHidden(Stamp stamp) {
    for (TableWrite write : writes) {
      KeyedWrite puts = write.rows();
      Map<Key, Long> earliest = new HashMap<>();
      for (int cell = 0; cell < puts.rows().size(); cell++) {
        long timestamp = puts.timestamp(cell, stamp);
        if (timestamp < stamp.timestamp()
            && write.table().tablets().probe(puts.keys(), cell, puts.hash(cell)) != null) {
          earliest.merge(KeySearch.keyAt(puts.keys(), cell), timestamp, Math::min);
        }
      }
      for (Map.Entry<Key, Long> put : earliest.entrySet()) {
        Rows stored = Companion.probe(write.table(), put.getKey());
        if (RawCell.wouldBeHidden(write.table(), stored, put.getValue(), stamp)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Once they are committed. */
  public Mutated outcome(long timestamp) {
    return edits == null
        ? new Mutated(timestamp, List.of(), List.of())
        : new Mutated(timestamp, edits.held, edits.sums);
  }
}
