package io.bennu.cluster.upkeep;

import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Rewrite;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.row.Markers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills in the commit numbers of markers, drops those that failed, and applies retention. */
final class MarkerRewrite implements Rewrite {
  private final Scope scope;
  private final Outcomes outcomes;
  private final @Nullable RegionRetention retention;

  MarkerRewrite(Scope scope, Outcomes outcomes, @Nullable RegionRetention retention) {
    this.scope = scope;
    this.outcomes = outcomes;
    this.retention = retention;
  }

  @Override
  public List<Cell> row(List<Cell> cells) {
    List<Cell> kept = new ArrayList<>(cells.size());
    for (Cell cell : retention == null ? cells : retention.apply(cells)) {
      long commit = outcomes.commitOf(cell);
      if (commit == Oracle.OPEN) {
        kept.add(cell);
      } else if (commit > 0) {
        boolean stale =
            Markers.isTentative(cell) || (scope == Scope.ALL_FILES && Markers.isCopy(cell));
        kept.add(
            stale
                ? Markers.settled(cell, commit, scope != Scope.ALL_FILES && Markers.isCopy(cell))
                : cell);
      }
      // If it is forgotten and did commit, the sweep has stored a copy.
    }
    return kept;
  }

  @Override
  public void finish() {
    if (retention != null) {
      retention.finish();
    }
  }

  @Override
  public void close() {
    if (retention != null) {
      retention.close();
    }
  }
}
