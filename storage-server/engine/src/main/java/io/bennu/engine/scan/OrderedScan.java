package io.bennu.engine.scan;

import static java.util.Objects.requireNonNull;

import io.bennu.api.key.KeySelection;
import io.bennu.api.scan.TableScan;
import io.bennu.engine.block.NewRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.tablet.Tablet;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Reads ranges in key order, merging the runs and new rows of every salt bucket. */
final class OrderedScan implements TableScan {
  /** What finding the start of a range in one more run costs. */
  private static final int NANOS_PER_SOURCE = 700;

  private static final int NANOS_PER_MERGED_VALUE = 10;
  private static final int NANOS_PER_SCATTERED_VALUE = 30;

  private final ScanContext scan;
  private final OrderedPieces pieces;

  OrderedScan(ScanContext scan, KeySelection.Ranges keys) {
    this.scan = scan;
    this.pieces = new OrderedPieces(scan, keys);
  }

  @Override
  public int pieceCount() {
    return pieces.count();
  }

  @Override
  public long rowEstimate() {
    return pieces.rowEstimate();
  }

  @Override
  public PieceReader newReader() {
    return new Reader();
  }

  /** Returns whether there were several, which a compaction would make one. */
  private boolean addSources(TabletRanges wanted, List<RowSource> sources) {
    int before = sources.size();
    for (int run = 0; run < wanted.runCount(); run++) {
      int thisRun = run;
      if (wanted.groupCount(run) > 0) {
        sources.add(RowSource.of(
            wanted.groupCount(run), scan.reverse(), index -> wanted.group(thisRun, index)));
      }
    }
    for (Rows rows : wanted.newRows(true)) {
      sources.add(RowSource.of(rows));
    }
    if (sources.size() - before > 1) {
      scan.waste().accept(wanted.tablet(), (sources.size() - before - 1L) * NANOS_PER_SOURCE);
    }
    return sources.size() - before > 1;
  }

  /** Whether they are new rows that arrived far apart, and so lie in different pages. */
  private static boolean isScattered(Rows rows) {
    return rows.block() instanceof NewRows
        && Math.abs(rows.row(rows.count() - 1) - rows.row(0)) > 2 * rows.count();
  }

  private final class Reader extends SlicedReader {
    private List<TabletRanges> tablets = List.of();
    private @Nullable Tablet fragmented;
    private @Nullable Merger merger;

    Reader() {
      super(scan);
    }

    @Override
    public void open(int piece) {
      tablets = pieces.get(piece);
      List<RowSource> sources = new ArrayList<>(4);
      fragmented = null;
      for (TabletRanges wanted : tablets) {
        if (addSources(wanted, sources)) {
          fragmented = wanted.tablet();
        }
      }
      merger = new Merger(sources, scan.reverse(), scan.rowKeys().saltBytes());
    }

    @Override
    @Nullable
    Slice nextSlice(int rowLimit) {
      Slice slice = requireNonNull(merger).next(rowLimit);
      if (slice != null
          && (slice.parts().size() > 1 || isScattered(slice.parts().get(0)))) {
        long values = (long) slice.size() * scan.request().columns().size();
        if (fragmented != null) {
          scan.waste().accept(fragmented, values * NANOS_PER_MERGED_VALUE);
        } else if (slice.parts().size() == 1) {
          accept(values * NANOS_PER_SCATTERED_VALUE);
        }
      }
      return slice;
    }

    @Override
    Tablet currentTablet() {
      return tablets.get(ThreadLocalRandom.current().nextInt(tablets.size())).tablet();
    }
  }
}
