package io.bennu.engine.scan;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.engine.shared.SharedRows;
import io.bennu.engine.tablet.Tablet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads rows that lie in a cluster: a piece for each region, unless buckets must be merged. */
final class SharedScan implements TableScan {
  private final ScanContext scan;
  private final SharedRows rows;
  private final @Nullable List<Column> state;
  private final long keyCount;

  /** For each piece, the stored ranges of each source that it merges. */
  private final List<List<List<KeyRange>>> pieces = new ArrayList<>();

  /** {@code state} is as for a {@link SharedRows.Read}. */
  SharedScan(ScanContext scan, SharedRows rows, KeySelection keys, @Nullable List<Column> state) {
    this.scan = scan;
    this.rows = rows;
    this.state = state;
    this.keyCount = keys instanceof KeySelection.Points points ? points.keys().size() : -1;
    List<List<KeyRange>> buckets = scan.rowKeys().storedRanges(keys);
    if (buckets.size() > 1 && scan.request().direction() != Plan.Direction.ANY) {
      pieces.add(buckets);
    } else if (keyCount == 1) {
      pieces.add(buckets);
    } else if (!buckets.isEmpty()) {
      List<KeyRange> all = buckets.stream().flatMap(List::stream).toList();
      KeyRange.cut(all, rows.starts()).forEach(part -> pieces.add(List.of(part)));
    }
    if (scan.reverse()) {
      Collections.reverse(pieces);
    }
  }

  @Override
  public int pieceCount() {
    return pieces.size();
  }

  @Override
  public long rowEstimate() {
    return keyCount < 0 ? TableScan.super.rowEstimate() : keyCount;
  }

  @Override
  public PieceReader newReader() {
    return new SlicedReader(scan) {
      private @Nullable Merger merger;

      @Override
      public void open(int piece) {
        List<RowSource> sources = new ArrayList<>();
        for (List<KeyRange> ranges : pieces.get(piece)) {
          sources.add(rows.read(new SharedRows.Read(
              ranges, scan.reverse(), state, scan.visibility(), scan.rowGoal())));
        }
        merger = new Merger(sources, scan.reverse(), scan.rowKeys().saltBytes());
      }

      @Override
      @Nullable
      Slice nextSlice(int rowLimit) {
        return requireNonNull(merger).next(rowLimit);
      }

      @Override
      @Nullable
      Tablet currentTablet() {
        return null;
      }
    };
  }
}
