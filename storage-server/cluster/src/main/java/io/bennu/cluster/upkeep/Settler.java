package io.bennu.cluster.upkeep;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.bennu.api.io.ByteReader;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.front.Front;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.read.Decisions;
import io.bennu.cluster.read.RegionWalk;
import io.bennu.cluster.row.Layout;
import io.bennu.cluster.row.MarkerWalk;
import io.bennu.cluster.row.Markers;
import io.bennu.cluster.row.Ownership;
import io.bennu.cluster.wire.Service;
import io.bennu.engine.catalog.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Gives a table's tentative markers their commit numbers, and deletes those that failed.
 *
 * <pre>
 * request  as a {@link RegionWalk}: false, to have the server report its oldest read; or true,
 *          the first family, and the ids from and below which to settle (8 each)
 * </pre>
 */
final class Settler {
  /** A bound that takes in all, and leaves the open transactions as they are. */
  static final long ALL = Long.MAX_VALUE;

  private static final int MAX_BYTES = 2 << 20;
  private static final int CELL_BYTES = 64;

  private final Decisions decisions;
  private final LoadingCache<Region, Lock> turns =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build(region -> new ReentrantLock());

  Settler(Decisions decisions) {

    this.decisions = decisions;
  }

  /** Afterwards none of these transactions' cells in the table needs its record. */
  static void settle(Front front, Table table, long from, long below, BooleanSupplier cancelled) {
    Layout layout = front.layout(table);
    RegionWalk.run(
        front.calls(),
        layout.table(),
        Service.UPKEEP,
        cancelled,
        out -> {
          out.putBoolean(true);
          out.putString(layout.families().get(Layout.FIRST));
          out.putLong(from);
          out.putLong(below);
        },
        reply -> {});
  }

  /** Spares the wait until the table's servers next tell the oracle what they read. */
  static void hurryReports(Front front, String table, BooleanSupplier cancelled) {
    RegionWalk.run(
        front.calls(), table, Service.UPKEEP, cancelled, out -> out.putBoolean(false), reply -> {});
  }

  /** Once it returns, no copy will be stored of a marker that was settled before the call. */
  @SuppressWarnings("LockNotBeforeTry") // Nothing runs under it.
  void awaitTurn(Region region) {
    Lock turn = turns.get(region);
    turn.lock();
    turn.unlock();
  }

  /** Takes the rest of a request, and returns the bound that it has reached. */
  Key settle(Region region, KeyRange range, ByteReader request) {
    String family = request.getString();
    long from = request.getLong();
    long below = request.getLong();
    Lock turn = turns.get(region);
    if (!turn.tryLock()) {
      throw new RegionGone("The region is being settled.", null);
    }
    try {
      List<Cell> tentative = new ArrayList<>();
      Key reached = read(region, range, family, from, below, tentative);
      store(region, tentative, below);
      if (below != ALL) {
        Ownership.prove(region, family);
      }
      return reached;
    } finally {
      turn.unlock();
    }
  }

  private static Key read(
      Region region, KeyRange range, String family, long from, long below, List<Cell> tentative) {
    MarkerWalk markers = new MarkerWalk(region, family, from, marker -> {
      if (marker.timestamp() >= below || !Markers.isTentative(marker)) {
        return CELL_BYTES;
      }
      tentative.add(marker);
      return (long) CELL_BYTES + marker.row().length + marker.value().length;
    });
    return markers.over(range, MAX_BYTES);
  }

  private void store(Region region, List<Cell> tentative, long below) {
    Map<Long, Long> decided =
        decisions.of(tentative.stream().map(Cell::timestamp).collect(Collectors.toSet()));
    List<Cell> settled = new ArrayList<>();
    List<Cell> failed = new ArrayList<>();
    for (Cell marker : tentative) {
      long commit = requireNonNull(decided.get(marker.timestamp()));
      if (commit > 0) {
        settled.add(Markers.settled(marker, commit, true));
      } else if (commit == Oracle.ABORTED) {
        failed.add(marker);
      } else if (commit == Oracle.OPEN && below != ALL) {
        throw new RegionGone("A commit is not published yet.", null);
      }
    }
    if (!settled.isEmpty()) {
      region.put(settled, true);
    }
    if (!failed.isEmpty()) {
      region.delete(failed);
    }
  }
}
