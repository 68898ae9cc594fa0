package io.bennu.cluster.read;

import io.bennu.api.Lists;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RowReader;
import io.bennu.cluster.row.State;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One request's read of one region, a block of rows at a time. One thread. */
final class RegionRead implements AutoCloseable {
  /** How many versions of each row a read of the state takes at first. */
  private static final int DEPTH = 8;

  private static final int DEEPENING = 16;

  private final Region region;
  private final RowRequest request;
  private final Decisions decisions;
  private final RegionHorizons horizons;
  private final DeepRows deepRows;
  private final List<String> families;
  private final int depth;
  private final long below;
  private final RangeWalk walk;
  private final HeldCells cells;
  private final RowDecoder decoder;
  private long bytesRead;

  /** It reads those of the ranges that the region has. They lie within the request's. */
  RegionRead(
      Region region,
      RowRequest request,
      List<KeyRange> ranges,
      RangeWalk.@Nullable Skips skips,
      boolean seesLater,
      Decisions decisions,
      RegionHorizons horizons,
      DeepRows deepRows) {
    this.horizons = horizons;
    this.region = region;
    // A commit's number exceeds its transaction's id.
    this.below = seesLater ? Long.MAX_VALUE : request.since().lastCommit();
    this.cells = new HeldCells(decisions);
    this.request = request;
    this.decisions = decisions;
    this.deepRows = deepRows;
    this.families = Lists.map(request.families(), RowRequest.Family::name);
    this.depth = request.state() == null ? Integer.MAX_VALUE : DEPTH;
    this.decoder = new RowDecoder(request);
    this.walk = new RangeWalk(
        range -> scan(range, request.reverse(), request.since().firstTransaction(), depth),
        KeyRange.common(ranges, List.of(region.range())),
        request.reverse(),
        skips);
  }

  private RowReader scan(KeyRange range, boolean reverse, long firstTransaction, int versions) {

    return region.scan(
        range,
        reverse,
        families,
        new Region.Versions(firstTransaction, Math.max(firstTransaction, below), versions));
  }

  /**
   * Reads up to so many rows. Appends those that have a version to give as {@link FetchedRows}, and
   * returns how many they are.
   */
  int next(int maxRows, ByteWriter out) {
    cells.clear();
    decoder.beginBlock();
    walk.take(maxRows, cells);
    bytesRead += cells.byteSize();
    Map<Long, Long> decided =
        cells.tentative().isEmpty() ? Map.of() : decisions.of(cells.tentative());
    decoder.learn(decided, false);
    int written = 0;
    for (int row = 0; row < cells.rowCount(); row++) {
      if (!decoder.decode(cells, row, depth, null)) {
        boolean found = readAgain(cells.key(row));
        decoder.learn(decided, false);
        if (!found) {
          continue;
        }
      }
      if (decoder.versionCount() > 0) {
        cells.beginRow(row, decoder.versionCount(), out);
        decoder.write(out);
        written++;
      }
    }
    horizons.require(region, request.since().snapshot(), request.since().needs());
    return written;
  }

  /** Has the decoder find a row's versions, however far back. False if it has no cells now. */
  private boolean readAgain(Key key) {
    State state = request.state();
    DeepRows.Row row = state != null && DeepRows.serves(state)
        ? new DeepRows.Row(region.table(), key, state)
        : null;
    DeepRows.Digest digest =
        row == null ? null : deepRows.upTo(row, request.since().lastCommit());
    for (int versions = deeper(depth); ; ) {
      long first = digest == null ? request.since().firstTransaction() : digest.transaction();
      HeldCells held = hold(key, first, versions);
      if (held.rowCount() == 0 && digest == null) {
        return false;
      } else if (held.rowCount() > 0 && decoder.decode(held, 0, versions, digest)) {
        DeepRows.Digest next = row == null ? null : decoder.digest(DEPTH);
        if (row != null && next != null) {
          deepRows.add(row, next);
        }
        return true;
      } else if (row != null && digest != null && held.cellCount() < versions) {
        deepRows.forget(row);
        digest = null;
      } else {
        versions = deeper(versions);
      }
    }
  }

  /** Reads one row, and tells the decoder what became of its transactions. */
  private HeldCells hold(Key key, long firstTransaction, int versions) {
    HeldCells held = new HeldCells(decisions);
    Map<Long, Long> decided = decisions.after(() -> {
      held.clear();
      try (RowReader reader = scan(KeyRange.only(key), false, firstTransaction, versions)) {
        if (reader.next()) {
          held.add(reader);
        }
      }
      return held.tentative();
    });
    decoder.learn(decided, true);
    return held;
  }

  private static int deeper(int versions) {
    return (int) Math.min(Integer.MAX_VALUE, (long) DEEPENING * versions);
  }

  boolean isDone() {
    return walk.isDone();
  }

  /** The bound up to which it has read the request's ranges. */
  Key reached() {
    return walk.isDone() ? request.endIn(region.range()) : walk.reached();
  }

  /**
   * Whether each marker that it met for the last block had committed by the snapshot, or never
   * will. Only a read that {@code seesLater} can tell.
   */
  boolean wasAllDecided() {
    return !decoder.hasMetLater();
  }

  /** Of keys and values. */
  long bytesRead() {
    return bytesRead;
  }

  @Override
  public void close() {
    walk.close();
  }
}
