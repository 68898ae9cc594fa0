package io.bennu.cluster.upkeep;

import io.bennu.api.error.BennuException;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.base.RowReader;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.row.Markers;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What became of the tentative cells that one flush or compaction meets. It looks ahead in the
 * region, so as to ask the oracle about many at once. One thread.
 */
final class Outcomes {
  private static final int ASKED_AT_ONCE = 8192;
  private static final int ROWS_AHEAD = 8 * ASKED_AT_ONCE;

  private final Region region;
  private final Function<Set<Long>, Optional<Map<Long, Long>>> oracle;
  private final Map<Long, Long> known = new HashMap<>();
  private boolean givenUp;

  /** It has looked at the cells from this id on, of the rows below this one. */
  private long firstId = Long.MAX_VALUE;

  private Key reached = Key.MIN;
  private long lastId;

  /** The oracle gives nothing if it is out of reach. */
  Outcomes(Region region, Function<Set<Long>, Optional<Map<Long, Long>>> oracle) {
    this.region = region;
    this.oracle = oracle;
  }

  boolean hasGivenUp() {
    return givenUp;
  }

  /** As {@link Oracle#decisions}, and {@link Oracle#OPEN} once that cannot be asked. */
  long commitOf(Cell marker) {
    if (!Markers.isTentative(marker)) {
      return Markers.commit(marker);
    } else if (!givenUp && !known.containsKey(marker.timestamp())) {
      learn(marker);
    }
    return known.getOrDefault(marker.timestamp(), Oracle.OPEN);
  }

  private void learn(Cell marker) {
    Set<Long> asked = new HashSet<>(Set.of(marker.timestamp()));
    try {
      if (marker.timestamp() < firstId || Key.wrap(marker.row()).compareTo(reached) >= 0) {
        known.clear();
        lookAhead(marker, asked);
      }
    } catch (RegionGone | BennuException e) {
      // It may be opening or closing, and nobody should wait for a call for each cell.
      givenUp = true;
      return;
    }
    oracle.apply(asked).ifPresentOrElse(known::putAll, () -> givenUp = true);
  }

  private void lookAhead(Cell marker, Set<Long> found) {
    long id = marker.timestamp();
    lastId = Math.max(lastId, id);
    // Older files are passed over. The span at least doubles, so ids that fall cost few looks.
    firstId = id < firstId ? Math.max(0, id - (lastId - id)) : firstId;
    KeyRange rows = new KeyRange(Key.wrap(marker.row()), region.range().end());
    try (RowReader reader = region.scan(rows, false, List.of(marker.family()), firstId)) {
      for (int count = 1; reader.next(); count++) {
        for (Cell cell : Markers.cellsOf(reader, marker.family())) {
          if (Markers.isTentative(cell) || Markers.isCopy(cell)) {
            found.add(cell.timestamp());
          }
        }
        if (count == ROWS_AHEAD || found.size() >= ASKED_AT_ONCE) {
          reached = KeyRange.only(Markers.keyOf(reader)).end();
          return;
        }
      }
    }
    reached = Key.MAX;
  }
}
