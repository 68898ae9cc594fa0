package io.bennu.cluster.foreign;

import io.bennu.api.Lists;
import io.bennu.api.cell.ByteKeys;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.ForeignTables;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the rows of one piece after another, and through their cells. A range is read in
 * legs of ever more rows, so a LIMIT fetches little, and a skip scan leaps between them.
 */
final class PieceCells {
  private static final int GROWTH = 4;

  /** Beyond it, the rest of a range is one leg. */
  private static final int LONGEST_LEG = 4_096;

  /** A seek costs about as much as reading this many rows. */
  private static final int LONGEST_LEG_WITH_SKIPS = 512;

  private final QueryReads reads;
  private final Runnable checkCancelled;
  private final Pieces pieces;
  private final Deque<KeyRange> left = new ArrayDeque<>();
  private ForeignTables.@Nullable Reader leg;
  private int legLimit;
  private long legRows;
  private @Nullable Cell ahead;
  private byte[] row = {};

  PieceCells(QueryReads reads, Pieces pieces, long rowGoal) {
    this.reads = reads;
    this.checkCancelled = reads::checkCancelled;
    this.pieces = pieces;
    this.legLimit = legOf(Math.max(1, rowGoal));
  }

  private int legOf(long rows) {
    if (pieces.skips() != null) {
      return (int) Math.min(rows, LONGEST_LEG_WITH_SKIPS);
    }
    return rows > LONGEST_LEG ? Integer.MAX_VALUE : (int) rows;
  }

  void open(int piece) {
    closeLeg();
    left.clear();
    left.addAll(pieces.list().get(piece));
  }

  /** Passes over what is left of the row. False at the end of the piece. */
  boolean nextRow() {
    while (nextCell() != null) {}
    while (ahead == null) {
      if (leg != null) {
        endLeg();
      }
      if (left.isEmpty()) {
        return false;
      }
      startLeg();
    }
    row = ahead.row();
    legRows++;
    return true;
  }

  byte[] row() {
    return row;
  }

  /** Null at the end of the row. */
  @Nullable
  Cell nextCell() {
    Cell cell = ahead;
    if (cell == null || leg == null || !Arrays.equals(cell.row(), row)) {
      return null;
    }
    ahead = leg.next(checkCancelled);
    return cell;
  }

  private void startLeg() {
    checkCancelled.run();
    leg = reads.opened(
        pieces.gets()
            ? reads.tables.get(
                pieces.table(), Lists.map(List.copyOf(left), KeyRange::start), pieces.wanted())
            : reads.tables.scan(
                pieces.table(), left.getFirst(), pieces.reverse(), pieces.wanted(), legLimit));
    legRows = 0;
    ahead = leg.next(checkCancelled);
  }

  private void endLeg() {
    closeLeg();
    if (pieces.gets()) {
      left.clear();
      return;
    }
    KeyRange range = left.removeFirst();
    if (legRows >= legLimit) {
      legLimit = legOf((long) legLimit * GROWTH);
      Key start = pieces.reverse() ? range.start() : resumeAt();
      Key end = pieces.reverse() ? Key.wrap(row) : range.end();
      if (start.compareTo(end) < 0) {
        left.addFirst(new KeyRange(start, end));
      }
    }
  }

  private Key resumeAt() {
    Key after = ForeignTables.single(row).end();
    KeySelection.SkipPattern skips = pieces.skips();
    if (skips == null) {
      return after;
    }
    KeyRange next = skips.next(ByteKeys.of(row));
    return next == null ? Key.MAX : Key.max(after, ByteKeys.firstFrom(next.start()));
  }

  private void closeLeg() {
    if (leg != null) {
      reads.close(leg);
    }
    leg = null;
    ahead = null;
  }
}
