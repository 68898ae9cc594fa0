package io.bennu.engine.scan;

import static java.util.Objects.requireNonNull;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Column;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.block.Block;
import io.bennu.engine.block.Patch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import io.bennu.exec.expiry.Ttl;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows of a scan into their versions, each row's oldest first. A row that was written
 * once is read from its pages, as a read of the present would.
 */
final class VersionReader implements TableScan.PieceReader {
  private static final int GROWTH = 4;

  private final SlicedReader slices;
  private final List<Column> columns;
  private final boolean anyOrder;

  /** Sees a row that was written once exactly if that version is wanted. */
  private final Visibility ofPages;

  private final boolean pagesServe;
  private final long began;
  private final SliceReader pages;
  private final RowTimeline timeline;
  private final BatchBuilder out;

  /** By position in the slice: where each row lies, and whether its pages serve. */
  private Rows[] parts = {};

  private int[] numbers = {};
  private boolean[] inPages = {};

  private int maxRows;
  private @Nullable Slice setAside;
  private @Nullable Slice slice;
  private @Nullable Batch stored;
  private int nextIndex;

  /** The position of the row that the timeline is in, or -1. */
  private int position = -1;

  VersionReader(
      SlicedReader slices,
      VersionListing listing,
      ScanRequest request,
      long rowGoal,
      Admission admission) {
    this.slices = slices;
    columns = request.columns();
    anyOrder = request.direction() == Plan.Direction.ANY;
    Visibility seen = listing.seen();
    long last = Math.min(listing.last(), seen.upTo());
    ofPages = new Visibility(seen.commit(), Math.min(last, ReadView.UNBOUNDED - 1) + 1);
    pagesServe = !seen.lifetimes().areSet()
        && columns.stream().noneMatch(VersionListing::isOfDynamicCell)
        && listing.life().end() == Ttl.NEVER;
    began = listing.life().began();
    pages = new SliceReader(columns, ofPages, nanos -> {}, admission);
    timeline = new RowTimeline(listing, columns);
    maxRows = (int) Math.max(1, Math.min(Batch.MAX_ROWS, rowGoal));
    out = new BatchBuilder(columns.stream().map(Column::type).toList(), Math.min(maxRows, 16));
  }

  @Override
  public void open(int piece) {
    slices.open(piece);
    setAside = null;
    slice = null;
    position = -1;
  }

  @Override
  public @Nullable Batch next() {
    Batch rows = null;
    while (rows == null) {
      if (slice != null) {
        rows = fill(slice, requireNonNull(stored));
      } else {
        Slice next = setAside != null ? setAside : slices.nextSlice(maxRows);
        setAside = null;
        if (next == null) {
          return null;
        }
        rows = start(next);
      }
      maxRows = Math.min(Batch.MAX_ROWS, maxRows * GROWTH);
    }
    return rows;
  }

  /** Returns the rows that can go out straight from their pages, if there are any. */
  private @Nullable Batch start(Slice next) {
    int served = locate(next);
    if (served == next.size()) {
      return pages.read(next);
    } else if (served > 0 && anyOrder && next.parts().size() == 1) {
      setAside = only(false, next.size() - served);
      return pages.read(only(true, served));
    }
    slice = next;
    stored = pages.readAll(next);
    nextIndex = 0;
    return null;
  }

  /** Returns how many of the rows the pages serve. */
  private int locate(Slice rows) {
    if (parts.length < rows.size()) {
      parts = new Rows[rows.size()];
      numbers = new int[rows.size()];
      inPages = new boolean[rows.size()];
    }
    int served = 0;
    int at = 0;
    for (Rows part : rows.parts()) {
      Patch patch = part.block().patches();
      Block.Versions stamps = part.block().versions();
      for (int index = 0; index < part.count(); index++, at++) {
        int row = part.row(index);
        parts[at] = part;
        numbers[at] = row;
        inPages[at] = pagesServe
            && !part.changes().touches(row)
            && !patch.touches(row)
            && stamps.columnsSet(row) != null
            && (began < 0 || stamps.timestamp(row) >= began);
        served += inPages[at] ? 1 : 0;
      }
    }
    return served;
  }

  /** Of a slice with one part, the rows that the pages serve, or the others. */
  private Slice only(boolean served, int count) {
    int[] chosen = new int[count];
    for (int at = 0, taken = 0; taken < count; at++) {
      if (inPages[at] == served) {
        chosen[taken++] = numbers[at];
      }
    }
    return Slice.of(parts[0].with(chosen, count));
  }

  private @Nullable Batch fill(Slice rows, Batch values) {
    out.truncate(0);
    while (slice != null && out.rowCount() < maxRows && valueBytes() < Slice.MAX_BYTES) {
      if (position >= 0 && timeline.next()) {
        append(values, position);
      } else if (nextIndex < rows.size()) {
        startRow(values, rows.position(nextIndex++));
      } else {
        slice = null;
        position = -1;
      }
    }
    return out.rowCount() == 0 ? null : out.batch();
  }

  private long valueBytes() {
    long bytes = 0;
    for (int i = 0; i < columns.size(); i++) {
      bytes += out.column(i) instanceof BytesVectorBuilder values
          ? values.nextValue().size()
          : 0;
    }
    return bytes;
  }

  private void startRow(Batch values, int at) {
    position = inPages[at] ? -1 : at;
    if (!inPages[at]) {
      timeline.open(parts[at], numbers[at]);
      return;
    }
    Block.Versions stamps = parts[at].block().versions();
    if (ofPages.sees(stamps.timestamp(numbers[at]), stamps.commit(numbers[at]))) {
      append(values, at);
    }
  }

  private void append(Batch values, int at) {
    for (int i = 0; i < columns.size(); i++) {
      if (inPages[at] || columns.get(i).isKey()) {
        out.column(i).append(values.column(i), at);
      } else {
        timeline.append(i, out.column(i));
      }
    }
    out.endRow();
  }
}
