package io.bennu.cluster.upkeep;

import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.Rewrite;
import io.bennu.cluster.row.Markers;
import io.bennu.cluster.row.RowCells;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Drops the values of a further family that no marker names. */
final class ValueRewrite implements Rewrite {
  private final RowCells markers;

  ValueRewrite(Region region, String firstFamily) {
    this.markers = new RowCells(region, region.range(), firstFamily, 0);
  }

  @Override
  public List<Cell> row(List<Cell> cells) {
    Map<Long, Cell> byTransaction =
        Markers.byTransaction(markers.of(cells.get(0).row()));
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
    markers.close();
  }
}
