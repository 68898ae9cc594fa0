package io.bennu.engine.compaction;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.engine.block.Group;
import io.bennu.engine.tablet.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Decides when and where a tablet splits. */
record Splits(Sizes sizes) {
  /** A tablet splits at this many times the size that a split aims at. */
  private static final int SPLIT_FACTOR = 3;

  boolean isDue(long rows, long bytes) {
    return share(rows, bytes) >= SPLIT_FACTOR;
  }

  /** Cuts the groups' range into ranges of about equal size, each starting where a group does. */
  List<KeyRange> cut(KeyRange whole, Stream<Group> all) {
    List<Group> groups =
        all.sorted(Comparator.comparing(group -> group.summary().firstKey())).toList();
    double total = groups.stream().mapToDouble(this::share).sum();
    double each = total / Math.max(1, Math.floor(total));
    List<KeyRange> ranges = new ArrayList<>();
    Key start = whole.start();
    double filled = 0;
    for (int next = 1; next < groups.size(); next++) {
      filled += share(groups.get(next - 1));
      if (filled >= each * (ranges.size() + 1)) {
        Key end = groups.get(next).summary().firstKey();
        ranges.add(new KeyRange(start, end));
        start = end;
      }
    }
    ranges.add(new KeyRange(start, whole.end()));
    return ranges;
  }

  /** A size as a multiple of what a split aims at. */
  private double share(long rows, long bytes) {
    return Math.max((double) rows / sizes.tabletRows(), (double) bytes / sizes.tabletBytes());
  }

  private double share(Group group) {
    return share(group.rowCount(), Run.byteSize(group));
  }
}
