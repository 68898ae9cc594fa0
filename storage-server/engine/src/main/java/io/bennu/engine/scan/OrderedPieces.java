package io.bennu.engine.scan;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.vector.Batch;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.tablet.Run;
import io.bennu.engine.tablet.Tablet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts an {@link OrderedScan} into pieces where groups start; one bucket stands for all. A scan
 * that is likely to stop early, as under a LIMIT, looks past its first piece only once it gets
 * there, so it costs the same on a table of any size. Any thread may call it.
 */
final class OrderedPieces {
  /** Into how many pieces for each tablet such a scan cuts what follows its first. */
  private static final int LATER_PIECES = 16;

  /** What is wanted of each tablet, and the keys at which each piece but the first starts. */
  private record Layout(List<TabletRanges> tablets, List<Key> cuts) {}

  private final ScanContext scan;
  private final KeySelection.Ranges keys;
  private final int groupsPerPiece;

  /** Where the first piece meets the rest, if that is not laid out at once. Without salt. */
  private final @Nullable Key firstCut;

  /** Whether the scan is likely to stop early and its range is short, so that it is not cut. */
  private final boolean isShort;

  private final int count;
  private @Nullable Layout layout;

  OrderedPieces(ScanContext scan, KeySelection.Ranges keys) {
    this.scan = scan;
    this.keys = keys;
    this.groupsPerPiece =
        Math.max(1, UnorderedScan.GROUPS_PER_PIECE / scan.rowKeys().bucketCount());
    List<Tablet> spanned = List.of();
    Key cut = null;
    if (scan.rowGoal() <= Batch.MAX_ROWS && keys.ranges().size() == 1 && keys.skips() == null) {
      KeyRange range = scan.rowKeys().inBucket(0, keys.ranges()).get(0);
      spanned = scan.tablets().between(range.start(), range.end());
      cut = firstCut(range, spanned);
    }
    this.firstCut = cut;
    this.isShort = cut == null && !spanned.isEmpty();
    if (cut != null) {
      this.count = 1 + LATER_PIECES * spanned.size();
    } else {
      this.count = layout().tablets.isEmpty() ? 0 : layout().cuts.size() + 1;
    }
  }

  /** Null if the range is short. */
  private @Nullable Key firstCut(KeyRange range, List<Tablet> spanned) {
    Tablet first = spanned.get(scan.reverse() ? spanned.size() - 1 : 0);
    Key cut = scan.reverse() ? first.range().start() : first.range().end();
    Run largest = null;
    for (Run run : first.runs()) {
      largest = largest == null || run.groupCount() > largest.groupCount() ? run : largest;
    }
    if (largest != null) {
      int group = scan.reverse()
          ? largest.groupsBefore(range.end()) - 1 - groupsPerPiece
          : largest.groupFrom(range.start()) + 1 + groupsPerPiece;
      if (group > 0 && group < largest.groupCount()) {
        cut = largest.groups().get(group).summary().firstKey();
      }
    }
    boolean inside = cut.compareTo(range.start()) > 0 && cut.compareTo(range.end()) < 0;
    return inside ? scan.rowKeys().unsalted(cut) : null;
  }

  int count() {
    return count;
  }

  long rowEstimate() {
    return TabletRanges.of(scan, keys.ranges(), keys.skips()).stream()
        .mapToLong(TabletRanges::rowEstimate)
        .sum();
  }

  /** What a piece wants of each tablet. Pieces are numbered in the scan's direction. */
  List<TabletRanges> get(int piece) {
    if (firstCut == null) {
      int index = scan.reverse() ? count - 1 - piece : piece;
      return count == 1 ? layout().tablets : between(cut(index), cut(index + 1));
    } else if (piece == 0) {
      return scan.reverse() ? between(firstCut, Key.MAX) : between(Key.MIN, firstCut);
    }
    long index = scan.reverse() ? count - 1L - piece : piece - 1L;
    int stretches = layout().cuts.size() + 1;
    Key start = cut((int) (index * stretches / (count - 1)));
    Key end = cut((int) ((index + 1) * stretches / (count - 1)));
    return scan.reverse()
        ? between(start, Key.min(end, firstCut))
        : between(Key.max(start, firstCut), end);
  }

  private Key cut(int index) {
    List<Key> cuts = layout().cuts;
    return index == 0 ? Key.MIN : index > cuts.size() ? Key.MAX : cuts.get(index - 1);
  }

  private List<TabletRanges> between(Key start, Key end) {
    if (start.compareTo(end) >= 0) {
      return List.of();
    }
    List<KeyRange> ranges = keys.ranges();
    List<KeyRange> clipped = new ArrayList<>();
    int at = KeySearch.endingAfter(ranges, start.bytes(), 0, start.bytes().length);
    for (; at < ranges.size() && ranges.get(at).start().compareTo(end) < 0; at++) {
      clipped.add(new KeyRange(
          Key.max(start, ranges.get(at).start()), Key.min(end, ranges.get(at).end())));
    }
    return TabletRanges.of(scan, clipped, keys.skips());
  }

  private synchronized Layout layout() {
    if (layout == null) {
      List<TabletRanges> tablets = TabletRanges.of(scan, keys.ranges(), keys.skips());
      tablets.forEach(TabletRanges::plan);
      layout = new Layout(tablets, isShort ? List.of() : cutsOf(tablets));
    }
    return layout;
  }

  /** Cuts where groups of each tablet's largest run start. */
  private List<Key> cutsOf(List<TabletRanges> tablets) {
    List<Key> cuts = new ArrayList<>();
    Key bucketEnd = scan.rowKeys().inBucket(0, Key.MAX);
    int untilCut = groupsPerPiece;
    for (TabletRanges wanted : tablets) {
      if (wanted.runCount() == 0 || wanted.tablet().range().start().compareTo(bucketEnd) >= 0) {
        continue;
      }
      int largest = 0;
      for (int run = 1; run < wanted.runCount(); run++) {
        largest = wanted.groupCount(run) > wanted.groupCount(largest) ? run : largest;
      }
      for (; untilCut < wanted.groupCount(largest); untilCut += groupsPerPiece) {
        cuts.add(scan.rowKeys().unsalted(wanted.firstKey(largest, untilCut)));
      }
      untilCut -= wanted.groupCount(largest);
    }
    return cuts;
  }
}
