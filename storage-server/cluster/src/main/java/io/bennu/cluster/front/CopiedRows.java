package io.bennu.cluster.front;

import io.bennu.api.Lists;
import io.bennu.api.error.BennuException;
import io.bennu.api.key.Key;
import io.bennu.cluster.row.Layout;
import io.bennu.cluster.wire.FanOut;
import io.bennu.cluster.write.TableCells;
import io.bennu.engine.block.VersionedRows;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.shared.Horizons;
import io.bennu.engine.shared.Needs;
import io.bennu.engine.shared.UnlistedRows;
import io.bennu.engine.tablet.Tablets;
import java.util.ArrayList;
import java.util.List;

/**
 * Stores a copy's rows as settled cells, which need no oracle, in regions that no catalog names.
 */
final class CopiedRows implements UnlistedRows {
  private final Front front;
  private final Table table;
  private final Layout layout;

  CopiedRows(Front front, Table table) {
    this.front = front;
    this.table = table;
    this.layout = new Layout(table.definition());
    List<Key> splits = Lists.filter(table.tablets().ends(), end -> !end.isMax());
    front.calls().regions().create(layout.table(), layout.families(), splits);
  }

  @Override
  public void add(VersionedRows rows) {
    List<Runnable> steps = new ArrayList<>();
    new TableCells(
            layout,
            rows.keyed(table.rowKeys(), layout.definition().current()).keys(),
            rows.versions())
        .addSteps(front.calls(), TableCells.SETTLED, true, steps);
    FanOut.run(steps);
  }

  @Override
  public Tablets finish(long horizon) {
    return new Tablets(
        new RemoteRows(front, () -> table, Needs.PRESENT), new Horizons(horizon, 0, 0));
  }

  @Override
  public void close() {
    try {
      front.catchUp();
      if (!front.catalog().has(table.id())) {
        front.calls().regions().drop(layout.table());
      }
    } catch (BennuException ignored) {
      // The sweep drops the regions that no catalog names.
    }
  }
}
