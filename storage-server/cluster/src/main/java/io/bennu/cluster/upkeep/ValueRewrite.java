package io.bennu.cluster.upkeep;

import io.bennu.api.error.BennuException;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.Rewrite;
import io.bennu.cluster.row.Markers;
import io.bennu.cluster.row.RowCells;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Drops the values of a further family that no marker names. */
final class ValueRewrite implements Rewrite {
  private final Region region;
  private final String firstFamily;
  private @Nullable RowCells markers;

  ValueRewrite(Region region, String firstFamily) {
    this.region = region;
    this.firstFamily = firstFamily;
  }

  @Override
  public List<Cell> row(List<Cell> cells) {
    byte[] row = cells.get(0).row();
    try {
      markers = markers == null
          ? new RowCells(region, new KeyRange(Key.wrap(row), region.range().end()), firstFamily, 0)
          : markers;
      return named(cells, Markers.byTransaction(markers.of(row)));
    } catch (BennuException e) {
      Upkeep.log("A row of " + region.table() + " keeps its values.", e);
      close();
      return cells;
    }
  }

  private static List<Cell> named(List<Cell> cells, Map<Long, Cell> byTransaction) {
    List<Cell> kept = new ArrayList<>(cells.size());
    for (Cell cell : cells) {
      Cell marker = byTransaction.get(cell.timestamp());
      Cell rest = marker == null ? null : Markers.named(cell, marker);
      if (rest != null) {
        kept.add(rest);
      }
    }
    return kept;
  }

  @Override
  public void finish() {}

  @Override
  public void close() {
    if (markers != null) {
      markers.close();
      markers = null;
    }
  }
}
