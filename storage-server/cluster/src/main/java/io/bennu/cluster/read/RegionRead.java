package io.bennu.cluster.read;

import io.bennu.api.Lists;
import io.bennu.api.error.BennuException;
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

  /** About how much of a deep row is held at once, where it can be read in pages. */
  private static final long PAGE_BYTES = 16 << 20;

  /** What HBase adds to a cell. */
  private static final int CELL_BYTES = 64;

  private final Region region;
  private final RowRequest request;
  private final Decisions decisions;
  private final RegionHorizons horizons;
  private final DeepRows deepRows;
  private final List<String> families;
  private final long below;
  private final List<KeyRange> ranges;
  private final RangeWalk.@Nullable Skips skips;
  private final HeldCells cells;
  private final RowDecoder decoder;
  private int depth;
  private RangeWalk walk;
  private boolean begun;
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
    this.ranges = ranges;
    this.skips = skips;
    this.walk = walk(region.range());
  }

  private RangeWalk walk(KeyRange part) {
    return new RangeWalk(
        range -> scan(range, request.reverse(), request.since().firstTransaction(), below, depth),
        KeyRange.common(ranges, List.of(part)),
        request.reverse(),
        skips);
  }

  private RowReader scan(KeyRange range, boolean reverse, long first, long end, int versions) {
    return region.scan(
        range, reverse, families, new Region.Versions(first, Math.max(first, end), versions));
  }

  /**
   * Reads up to so many rows. Appends those that have a version to give as {@link FetchedRows}, and
   * returns how many they are.
   */
  int next(int maxRows, ByteWriter out) {
    decoder.beginBlock();
    take(maxRows);
    bytesRead += cells.byteSize();
    Map<Long, Long> decided =
        cells.tentative().isEmpty() ? Map.of() : decisions.of(cells.tentative());
    decoder.learn(decided, false);
    int written = 0;
    for (int row = 0; row < cells.rowCount(); row++) {
      if (!decoder.decode(cells, row, depth)) {
        readAgain(cells.key(row));
        decoder.learn(decided, false);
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

  /**
   * Where several versions of a row are too long for one read, it goes on with the newest alone.
   */
  private void take(int maxRows) {
    Key from = begun ? walk.reached() : null;
    begun = true;
    cells.clear();
    try {
      walk.take(maxRows, cells);
    } catch (BennuException e) {
      if (!RowReader.isTooLong(e) || depth != DEPTH) {
        throw e;
      }
      KeyRange own = region.range();
      walk.close();
      depth = 1;
      walk = walk(
          from == null
              ? own
              : request.reverse()
                  ? new KeyRange(own.start(), from)
                  : new KeyRange(from, own.end()));
      cells.clear();
      walk.take(maxRows, cells);
    }
  }

  /** Has the decoder find a row's versions, however far back. */
  private void readAgain(Key key) {
    State state = request.state();
    DeepRows.Row row = state != null && DeepRows.serves(state)
        ? new DeepRows.Row(region.table(), key, state)
        : null;
    if (row == null || !readInPages(row)) {
      readAtOnce(key);
    }
    DeepRows.Digest digest = row == null ? null : decoder.digest(DEPTH);
    if (row != null && digest != null) {
      deepRows.add(row, digest);
    }
  }

  private void readAtOnce(Key key) {
    for (int versions = deeper(depth); ; versions = deeper(versions)) {
      HeldCells held = hold(key, request.since().firstTransaction(), below, versions);
      decoder.beginRow();
      if (held.rowCount() == 0 || decoder.goOn(held, 0, versions, null)) {
        return;
      }
    }
  }

  /** False if the row must be read at one moment after all. */
  private boolean readInPages(DeepRows.Row row) {
    DeepRows.Digest digest = deepRows.upTo(row, request.since().lastCommit());
    int versions = nextPage(depth, cells);
    decoder.beginRow();
    while (decoder.canGoOn()) {
      long first = digest == null ? request.since().firstTransaction() : digest.transaction();
      long end = decoder.unreadBelow();
      HeldCells held;
      try {
        held = hold(row.key(), first, Math.min(below, end), versions);
      } catch (BennuException e) {
        if (!RowReader.isTooLong(e) || versions == 1) {
          throw e;
        }
        versions = Math.max(1, versions / DEEPENING);
        continue;
      }
      if (held.rowCount() == 0 ? digest == null : decoder.goOn(held, 0, versions, digest)) {
        return true;
      } else if (decoder.unreadBelow() == end) {
        // The digest's marker is gone.
        deepRows.forget(row);
        digest = null;
        decoder.beginRow();
      }
      versions = nextPage(versions, held);
    }
    return false;
  }

  /** How many versions to take, when so many of each row came to these cells. */
  private static int nextPage(int versions, HeldCells held) {
    long bytes = 1 + held.byteSize() + (long) CELL_BYTES * held.cellCount();
    return (int) Math.max(1, Math.min(deeper(versions), versions * PAGE_BYTES / bytes));
  }

  /** Reads one row, and tells the decoder what became of its transactions. */
  private HeldCells hold(Key key, long first, long end, int versions) {
    HeldCells held = new HeldCells(decisions);
    Map<Long, Long> decided = decisions.after(() -> {
      held.clear();
      try (RowReader reader = scan(KeyRange.only(key), false, first, end, versions)) {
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
