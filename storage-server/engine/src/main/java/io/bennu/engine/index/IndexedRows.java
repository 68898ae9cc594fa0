package io.bennu.engine.index;

import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.vector.LongVector;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.exec.index.EntryChanges;
import io.bennu.exec.index.IndexEntries;
import java.util.List;
import java.util.function.Consumer;

/** Works out an index's entries from its table's rows, as snapshots see them. */
final class IndexedRows {
  private final Index index;
  private final IndexEntries entries;
  private final RowWalk rows;
  private final KeyRange keys;
  private final Scratch scratch;

  IndexedRows(Table table, Index index, Scratch scratch) {
    this.index = index;
    this.scratch = scratch;
    this.entries = new IndexEntries(index);
    this.rows = new RowWalk(table, table.definition().current(), entries.columnIds());
    this.keys = index.tenant().isEmpty()
        ? KeyRange.ALL
        : Tenants.keysOf(table.definition().current(), index.tenant());
  }

  /** Those of the table that the index is about, without salt. */
  KeyRange keys() {
    return keys;
  }

  void addAll(Readers.Pin snapshot, Consumer<EntryChanges> out) {
    add(new KeySelection.Ranges(List.of(keys), null), snapshot, out);
  }

  /** Gives what turns some rows' entries at one snapshot into those at another. */
  void renew(
      KeySelection changed, Readers.Pin built, Readers.Pin next, Consumer<EntryChanges> out) {
    rows.read(changed, built, batch -> {
      EntryChanges changes = new EntryChanges(index, entries);
      changes.removeEntriesOf(batch);
      out.accept(changes);
    });
    add(changed, next, out);
  }

  private void add(KeySelection selected, Readers.Pin snapshot, Consumer<EntryChanges> out) {
    rows.read(selected, snapshot, batch -> {
      scratch.requireGoingOn();
      EntryChanges changes = new EntryChanges(index, entries);
      changes.addEntriesOf(
          batch, position -> ((LongVector) batch.column(batch.width() - 1)).values()[position]);
      out.accept(changes);
    });
  }
}
