package io.bennu.cluster.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.row.Markers;
import io.bennu.cluster.row.Ownership;
import io.bennu.cluster.row.RowCells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Supplier;

/**
 * Sees to it that no cell is stored twice, though a request may come again at any time. A second
 * copy could lie in another file, and outlive the commit's record or the version's retention. Any
 * thread may call it.
 */
public final class RepeatedWrites {
  private static final int SLOTS = 1 << 15;

  private final Supplier<Oracle> oracle;

  /** For each open region, an id above all that its earlier openings can have stored. */
  private final Cache<Region, Long> firstIds =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  /** By a hash of the request, the greatest id that has come. A greater one has not. */
  private final AtomicLongArray lastIds = new AtomicLongArray(SLOTS);

  private final Set<Long> running = ConcurrentHashMap.newKeySet();

  public RepeatedWrites(Supplier<Oracle> oracle) {
    this.oracle = oracle;
  }

  /**
   * As {@link Region#put}, for one transaction's cells in key order, each row's marker first.
   *
   * @param adding whether they may be further changes to rows that it has stored, in one family
   */
  void put(Region region, List<Cell> cells, boolean force, boolean adding) {
    Cell first = cells.get(0);
    long transaction = first.timestamp();
    long hash = begin(region, first);
    try {
      long last =
          lastIds.getAndAccumulate(Long.hashCode(hash) & (SLOTS - 1), transaction, Math::max);
      if (!adding && transaction > last && transaction > firstId(region)) {
        region.put(cells, force);
      } else if (oracle.get().decisions(new long[] {transaction})[0] == Oracle.OPEN) {
        putMissing(region, cells, force);
      }
    } finally {
      running.remove(hash);
    }
  }

  /** Likewise for a copy's cells, which have ids of their own and need no oracle. */
  void putSettled(Region region, List<Cell> cells, boolean force) {
    long hash = begin(region, cells.get(0));
    try {
      putMissing(region, cells, force);
    } finally {
      running.remove(hash);
    }
  }

  /** Notes a request as running, and returns its hash. */
  private long begin(Region region, Cell first) {
    long hash = Bytes.hash(first.row(), 0, first.row().length)
        + 31L * region.table().hashCode()
        + first.timestamp() * 0x9E3779B97F4A7C15L;
    if (!running.add(hash)) {
      throw new RegionGone("The same rows are being stored.", null);
    }
    return hash;
  }

  private long firstId(Region region) {
    Long known = firstIds.getIfPresent(region);
    if (known == null) {
      Oracle asked = oracle.get();
      asked.catchUp();
      known = asked.begin();
      asked.abandon(known);
      firstIds.put(region, known);
    }
    return known;
  }

  private static void putMissing(Region region, List<Cell> cells, boolean force) {
    Cell first = cells.get(0);
    KeyRange rows = new KeyRange(
        Key.wrap(first.row()),
        KeyRange.only(Key.wrap(cells.get(cells.size() - 1).row())).end());
    long firstId = cells.stream().mapToLong(Cell::timestamp).min().orElseThrow();
    List<Cell> missing = new ArrayList<>();
    try (RowCells markers = new RowCells(region, rows, first.family(), firstId)) {
      byte[] row = {};
      Map<Long, Cell> stored = Map.of();
      for (Cell cell : cells) {
        if (!Arrays.equals(row, cell.row())) {
          row = cell.row();
          stored = Markers.byTransaction(markers.of(row));
        }
        Cell marker = stored.get(cell.timestamp());
        if (marker == null) {
          missing.add(cell);
        } else if (cell.family().equals(first.family())
            && Markers.firstOrdinal(cell) > Markers.lastOrdinal(marker)) {
          missing.add(Markers.joined(marker, cell));
        }
      }
    }
    if (!missing.isEmpty()) {
      region.put(missing, force);
    } else if (force) {
      // The first copy's force may have failed.
      Ownership.prove(region, first.family());
    }
  }
}
