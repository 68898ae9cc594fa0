package io.bennu.cluster.read;

import static java.util.Objects.requireNonNull;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.node.Handler;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.row.CellFormat;
import io.bennu.cluster.row.Layout;
import io.bennu.cluster.row.MarkerWalk;
import io.bennu.cluster.row.Markers;
import io.bennu.cluster.wire.Calls;
import io.bennu.cluster.wire.Service;
import io.bennu.engine.journal.Mark;
import io.bennu.engine.shared.Needs;
import io.bennu.engine.shared.SharedRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/**
 * Finds the keys that commits wrote to a table after a position of its feed, by the markers of
 * their versions. HBase passes over the files that have only older ones.
 *
 * <pre>
 * request  as a {@link RegionWalk}: the first family, and (8 each) the first transaction, the positions
 *          that the entries lie after and up to, the last commit, the position that must be kept
 * reply    each entry's position (8), commit (8) and key
 * </pre>
 */
public final class WrittenKeys implements Handler {
  private static final int MAX_BYTES = 1 << 20;
  private static final int ENTRY_BYTES = 24;

  /** What is asked of a whole table. {@code kept} is as {@link Needs#position}. */
  public record Search(
      long firstTransaction, long after, LongSupplier upTo, long lastCommit, long kept) {}

  private record Marker(Key key, long transaction, long commit, int ordinal) {}

  private final Decisions decisions;
  private final RegionHorizons horizons;

  public WrittenKeys(Decisions decisions, RegionHorizons horizons) {
    this.decisions = decisions;
    this.horizons = horizons;
  }

  /** As {@link SharedRows#forEachWritten}. */
  public static void find(
      Calls calls,
      Layout layout,
      Search search,
      BooleanSupplier cancelled,
      Consumer<SharedRows.Written> action) {
    RegionWalk.run(
        calls,
        layout.table(),
        Service.CHANGES,
        cancelled,
        out -> {
          out.putString(layout.families().get(Layout.FIRST));
          out.putLong(search.firstTransaction);
          out.putLong(search.after);
          out.putLong(search.upTo.getAsLong());
          out.putLong(search.lastCommit);
          out.putLong(search.kept);
        },
        reply -> {
          while (reply.hasMore()) {
            action.accept(new SharedRows.Written(
                new Mark(reply.getLong(), reply.getLong()), Key.wrap(reply.getBytes())));
          }
        });
  }

  @Override
  public void answer(Region region, ByteReader request, ByteWriter reply) {
    KeyRange range = RegionWalk.range(region, request);
    String family = request.getString();
    long firstTransaction = request.getLong();
    long after = request.getLong();
    long upTo = request.getLong();
    long lastCommit = request.getLong();
    Needs needs = Needs.changesAfter(request.getLong());
    List<Marker> markers = new ArrayList<>();
    AtomicReference<Key> reached = new AtomicReference<>(range.end());
    Map<Long, Long> decided = decisions.after(() -> {
      markers.clear();
      // A commit's number exceeds its transaction's id.
      reached.set(
          read(region, range, family, firstTransaction, Math.min(upTo, lastCommit), markers));
      return markers.stream()
          .filter(marker -> marker.commit == CellFormat.TENTATIVE)
          .map(Marker::transaction)
          .collect(Collectors.toSet());
    });
    horizons.require(region, Long.MAX_VALUE, needs);
    RegionWalk.putReached(requireNonNull(reached.get()), reply);
    for (Marker marker : markers) {
      long commit = marker.commit == CellFormat.TENTATIVE
          ? decided.getOrDefault(marker.transaction, Oracle.OPEN)
          : marker.commit;
      long position = commit + marker.ordinal;
      if (commit > 0 && commit <= lastCommit && position > after && position <= upTo) {
        reply.putLong(position);
        reply.putLong(commit);
        reply.putBytes(marker.key.bytes());
      }
    }
  }

  /** Returns the bound of what is still to read. */
  private static Key read(
      Region region,
      KeyRange range,
      String family,
      long firstTransaction,
      long lastTransaction,
      List<Marker> markers) {
    MarkerWalk cells = new MarkerWalk(region, family, firstTransaction, cell -> {
      if (cell.timestamp() <= lastTransaction) {
        markers.add(new Marker(
            Key.wrap(cell.row()),
            cell.timestamp(),
            Markers.commit(cell),
            Markers.firstOrdinal(cell)));
      }
      return (long) ENTRY_BYTES + cell.row().length;
    });
    return cells.over(range, MAX_BYTES);
  }
}
