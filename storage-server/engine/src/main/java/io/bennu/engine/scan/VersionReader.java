package io.bennu.engine.scan;

import static java.util.Objects.requireNonNull;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Column;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.engine.block.Block;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import io.bennu.exec.expiry.Ttl;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows of a scan into their versions, each row's oldest first. A row that was written once
 * is read from its pages, as a read of the present would.
 */
final class VersionReader implements TableScan.PieceReader {
  private static final int GROWTH = 4;

  private final SlicedReader slices;
  private final List<Column> columns;

  /** Sees a row that was written once exactly if that version is wanted. */
  private final Visibility ofPages;

  private final boolean pagesServe;
  private final SliceReader pages;
  private final RowTimeline timeline;
  private final BatchBuilder out;
  private final Rows[] parts = new Rows[Batch.MAX_ROWS];
  private final int[] numbers = new int[Batch.MAX_ROWS];

  private int maxRows;
  private @Nullable Slice slice;
  private @Nullable Batch stored;
  private int nextIndex;

  /** The position of the row that the timeline is in, or -1. */
  private int position = -1;

  VersionReader(SlicedReader slices, VersionListing listing, List<Column> columns, long rowGoal) {
    this.slices = slices;
    this.columns = columns;
    Visibility seen = listing.seen();
    long last = Math.min(listing.last(), seen.upTo());
    ofPages = new Visibility(seen.commit(), Math.min(last, ReadView.UNBOUNDED - 1) + 1);
    pagesServe = !seen.lifetimes().areSet() && listing.restoredAt() < 0 && listing.truncatedAt() == Ttl.NEVER;
    pages = new SliceReader(columns, ofPages, nanos -> {});
    timeline = new RowTimeline(listing, columns);
    maxRows = (int) Math.max(1, Math.min(Batch.MAX_ROWS, rowGoal));
    out = new BatchBuilder(columns.stream().map(Column::type).toList(), Math.min(maxRows, 16));
  }

  @Override
  public void open(int piece) {
    slices.open(piece);
    slice = null;
    position = -1;
  }

  @Override
  public @Nullable Batch next() {
    out.truncate(0);
    while (out.rowCount() == 0) {
      if (slice == null) {
        Slice next = slices.nextSlice(maxRows);
        if (next == null) {
          return null;
        } else if (locate(next)) {
          Batch rows = pages.read(next);
          if (rows != null) {
            maxRows = Math.min(Batch.MAX_ROWS, maxRows * GROWTH);
            return rows;
          }
          continue;
        }
        slice = next;
        stored = pages.readAll(next);
        nextIndex = 0;
      }
      fill(slice, requireNonNull(stored));
      maxRows = Math.min(Batch.MAX_ROWS, maxRows * GROWTH);
    }
    return out.batch();
  }

  /** Notes where each position's row lies. Returns whether the pages serve them all. */
  private boolean locate(Slice rows) {
    boolean all = true;
    int at = 0;
    for (Rows part : rows.parts()) {
      for (int index = 0; index < part.count(); index++, at++) {
        parts[at] = part;
        numbers[at] = part.row(index);
        all = all && isInPages(at);
      }
    }
    return all;
  }

  private boolean isInPages(int at) {
    Block block = parts[at].block();
    return pagesServe
        && !parts[at].changes().touches(numbers[at])
        && !block.patch().touches(numbers[at])
        && block.versions().columnsSet(numbers[at]) != null;
  }

  private void fill(Slice rows, Batch values) {
    while (out.rowCount() < maxRows && out.byteSize() < Slice.MAX_BYTES) {
      if (position >= 0) {
        if (timeline.next()) {
          append(values, position, true);
        } else {
          position = -1;
        }
      } else if (nextIndex == rows.size()) {
        slice = null;
        return;
      } else {
        startRow(values, rows.position(nextIndex++));
      }
    }
  }

  private void startRow(Batch values, int at) {
    if (!isInPages(at)) {
      timeline.open(parts[at], numbers[at]);
      position = at;
      return;
    }
    Block.Versions stamps = parts[at].block().versions();
    if (ofPages.sees(stamps.timestamp(numbers[at]), stamps.commit(numbers[at]))) {
      append(values, at, false);
    }
  }

  private void append(Batch values, int at, boolean fromTimeline) {
    for (int i = 0; i < columns.size(); i++) {
      if (fromTimeline && !columns.get(i).isKey()) {
        timeline.append(i, out.column(i));
      } else {
        out.column(i).append(values.column(i), at);
      }
    }
    out.endRow();
  }
}
