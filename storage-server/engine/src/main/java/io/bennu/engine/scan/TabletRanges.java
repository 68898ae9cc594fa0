package io.bennu.engine.scan;

import io.bennu.api.catalog.KeyClock;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.KeySort;
import io.bennu.engine.block.NewRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.tablet.NewRowsOrder;
import io.bennu.engine.tablet.Run;
import io.bennu.engine.tablet.Tablet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a scan wants of one tablet. */
final class TabletRanges {
  private final ScanContext scan;
  private final Tablet tablet;
  private final BucketRanges ranges;
  private final int[][] groupsByRun;

  /** Of a tablet that is wanted whole it reads nothing, as a LIMIT may never get there. */
  private TabletRanges(ScanContext scan, Tablet tablet, BucketRanges ranges, boolean whole) {
    this.scan = scan;
    this.tablet = tablet;
    this.ranges = ranges;
    this.groupsByRun = new int[tablet.runs().size()][];
    for (int run = 0; run < groupsByRun.length; run++) {
      Run stored = tablet.runs().get(run);
      groupsByRun[run] =
          whole ? BucketRanges.indexes(0, stored.groupCount()) : ranges.groupsIn(stored);
    }
  }

  /** Bucket by bucket, each in key order. */
  static List<TabletRanges> of(
      ScanContext scan, List<KeyRange> ranges, KeySelection.@Nullable SkipPattern skips) {
    List<TabletRanges> found = new ArrayList<>(2);
    for (int bucket = 0; !ranges.isEmpty() && bucket < scan.rowKeys().bucketCount(); bucket++) {
      BucketRanges inBucket = new BucketRanges(ranges, skips, scan.rowKeys(), bucket);
      for (Tablet tablet : inBucket.tabletsIn(scan.tablets())) {
        boolean whole =
            skips == null && scan.rowKeys().saltBytes() == 0 && inBucket.covers(tablet.range());
        found.add(new TabletRanges(scan, tablet, inBucket, whole));
      }
    }
    return found;
  }

  Tablet tablet() {
    return tablet;
  }

  int runCount() {
    return groupsByRun.length;
  }

  int groupCount(int run) {
    return groupsByRun[run].length;
  }

  /** Tells the scan's {@link Admission} of the groups. */
  void plan() {
    for (int[] groups : groupsByRun) {
      scan.admission().plan(groups.length);
    }
  }

  /** As if the groups were full, and all new rows wanted. */
  long rowEstimate() {
    long rows = tablet.delta().newRows().rowCount();
    for (int[] groups : groupsByRun) {
      rows += (long) Batch.MAX_ROWS * groups.length;
    }
    return rows;
  }

  Key firstKey(int run, int index) {
    return summary(run, index).firstKey();
  }

  private Group.Summary summary(int run, int index) {
    return tablet.runs().get(run).groups().get(groupsByRun[run][index]).summary();
  }

  /** The wanted rows of one of the groups that may have some, in key order. */
  @Nullable
  Rows group(int run, int index) {
    Rows all = visit(run, index);
    Group.Summary keys = summary(run, index);
    return all == null ? null : ranges.select(all, keys.firstKey(), keys.lastKey());
  }

  /** The same rows, in as many sets as are quickest to read. */
  List<Rows> stretches(int run, int index) {
    Rows all = visit(run, index);
    Group.Summary keys = summary(run, index);
    return all == null ? List.of() : ranges.selectInStretches(all, keys.firstKey(), keys.lastKey());
  }

  /** All of the group's rows, or null if none can be wanted. */
  private @Nullable Rows visit(int run, int index) {
    scan.admission().visit();
    Rows all = tablet.group(run, groupsByRun[run][index]);
    Group group = (Group) all.block();
    BlockFilter blocks = scan.blocks();
    if (all.isEmptyFor(scan.visibility())
        || (blocks != null
            && !blocks.mayMatch(
                group.statistics(scan.request().columns(), all.changes(), scan.visibility())))) {
      return null;
    }
    return all;
  }

  /** Whether every key of the tablet is in the ranges. */
  boolean isWhole() {
    return ranges.covers(tablet.range());
  }

  /** The wanted new rows, in up to two sets: the sorted ones and the tail. */
  List<Rows> newRows(boolean inKeyOrder) {
    NewRows block = tablet.delta().newRows();
    if (block.rowCount() == 0 || !mayWantNewRows()) {
      return List.of();
    }
    NewRowsOrder order = tablet.delta().order();
    int[] sorted = order.forRangeScan(block);
    int[] tail = wantedOf(block, sorted.length);
    if (inKeyOrder && tail.length > Batch.MAX_ROWS) {
      sorted = order.sortAll(block);
      tail = new int[0];
    } else if (inKeyOrder) {
      KeySort.sort(block.keys(), tail, tail.length);
    }
    // Another thread may have sorted rows that are later than the block above.
    Rows all = tablet.newRows();
    List<Rows> sets = new ArrayList<>(2);
    if (sorted.length > 0) {
      BytesVector keys = all.block().keys();
      Rows wanted = ranges.select(
          all.with(sorted, sorted.length),
          KeySearch.keyAt(keys, sorted[0]),
          KeySearch.keyAt(keys, sorted[sorted.length - 1]));
      if (wanted != null) {
        sets.add(wanted);
      }
    }
    if (tail.length > 0) {
      sets.add(all.with(tail, tail.length));
    }
    return sets;
  }

  /** False if their keys date them, and the scan wants other times. */
  boolean mayWantNewRows() {
    BlockFilter blocks = scan.blocks();
    KeyClock clock = scan.rowKeys().clock();
    return blocks == null
        || clock == null
        || blocks.mayMatch(KeyBounds.of(tablet.delta(), clock, scan.request().columns()));
  }

  private int[] wantedOf(NewRows block, int firstRow) {
    int[] wanted = {};
    int count = 0;
    for (int row = firstRow; row < block.rowCount(); row++) {
      if (ranges.contains(block.keys(), row)) {
        wanted = count < wanted.length ? wanted : Arrays.copyOf(wanted, 4 * count + 16);
        wanted[count++] = row;
      }
    }
    return Arrays.copyOf(wanted, count);
  }
}
