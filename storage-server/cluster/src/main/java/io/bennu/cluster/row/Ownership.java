package io.bennu.cluster.row;

import io.bennu.api.key.Key;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import java.util.List;

/** A server that has lost a region may still read it, and learns of that only when it writes. */
public final class Ownership {
  private Ownership() {}

  /** Forces the region's log with a write that changes nothing: no transaction has the id 0. */
  public static void prove(Region region, String family) {
    Key row = Key.max(region.range().start(), Key.wrap(new byte[1]));
    if (row.compareTo(region.range().end()) < 0) {
      region.delete(List.of(new Cell(row.bytes(), family, CellFormat.qualifier(), 0, new byte[0])));
    }
  }
}
