package io.bennu.engine.check;

import static java.util.Objects.requireNonNull;

import io.bennu.api.ReadView;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.vector.Batch;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.index.RowWalk;
import io.bennu.engine.scan.RowSource;
import io.bennu.engine.shared.SharedRows;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** A table's rows at a snapshot, under the definition and in the tablets that it had then. */
final class FixedRows {
  private final Table table;
  private final Definition definition;
  private final Tablets tablets;
  private final Readers.Pin snapshot;
  private final Findings findings;
  private long decodedRows;

  /** Needs a lock that keeps DDL out. */
  FixedRows(Table table, Readers.Pin snapshot, Findings findings) {
    this.table = table;
    this.definition = table.definition();
    this.tablets = table.tablets();
    this.snapshot = snapshot;
    this.findings = findings;
    // It reads the clock when it is first asked.
    var unused = snapshot.millis();
  }

  Definition definition() {
    return definition;
  }

  long estimateRows() {
    return tablets.shared() != null
        ? decodedRows
        : tablets.list().stream().mapToLong(Tablet::estimateRows).sum();
  }

  /** Fetches every version from a cluster, and reads each row's key and values. */
  void decodeFetched() {
    Visibility visibility = new Visibility(snapshot.commit(), ReadView.UNBOUNDED);
    RowSource all = requireNonNull(tablets.shared())
        .read(new SharedRows.Read(List.of(KeyRange.ALL), false, null, visibility, Long.MAX_VALUE));
    ColumnBuffer buffer = new ColumnBuffer();
    for (Rows rows = all.next(); rows != null; rows = all.next()) {
      findings.requireGoingOn();
      findings.bytes += (long) rows.count() * rows.block().bytesPerRow();
      decodedRows += rows.count();
      for (int index = 0; index < rows.count(); index++) {
        Key stored = KeySearch.keyAt(rows.keys(), rows.row(index));
        Findings.require(
            table.rowKeys().stored(table.rowKeys().unsalted(stored)).equals(stored),
            "A row lies in the wrong salt bucket.");
      }
      ResolvedRows newest = new ResolvedRows(rows, visibility);
      definition.current().columns().forEach(column -> newest.read(column, buffer));
    }
  }

  /** Shows batches of the key's columns and these, in which a column's index is its id. */
  void read(KeyRange keys, BitSet columnIds, Consumer<Batch> visitor) {
    new RowWalk(table, definition.current(), columnIds)
        .read(tablets, new KeySelection.Ranges(List.of(keys), null), snapshot, batch -> {
          findings.requireGoingOn();
          visitor.accept(batch);
        });
  }
}
