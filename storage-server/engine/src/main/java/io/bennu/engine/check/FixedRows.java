package io.bennu.engine.check;

import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.vector.Batch;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.index.RowWalk;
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

  /** Needs the commit lock. */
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
    return tablets.list().stream().mapToLong(Tablet::estimateRows).sum();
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
