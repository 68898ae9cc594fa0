package io.bennu.engine.scan;

import static java.util.Objects.requireNonNull;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.tablet.RowKeys;
import io.bennu.engine.tablet.Run;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The key ranges of a scan within one salt bucket, and what of a run or a block lies in them. */
final class BucketRanges {
  /**
   * A skip scan seeks this often in a block, plus once per so many rows passed; then filtering is
   * cheaper.
   */
  private static final int MIN_SEEKS = 4;

  private static final int ROWS_PER_SEEK = 128;

  private final List<KeyRange> ranges;
  private final KeySelection.@Nullable SkipPattern skips;
  private final RowKeys rowKeys;
  private final int bucket;

  /** The ranges, of which there is at least one, are given without salt. */
  BucketRanges(
      List<KeyRange> ranges,
      KeySelection.@Nullable SkipPattern skips,
      RowKeys rowKeys,
      int bucket) {
    this.ranges = rowKeys.inBucket(bucket, ranges);
    this.skips = skips;
    this.rowKeys = rowKeys;
    this.bucket = bucket;
  }

  private int endingAfter(Key key) {
    return key.isMax()
        ? ranges.size()
        : KeySearch.endingAfter(ranges, key.bytes(), 0, key.bytes().length);
  }

  List<Tablet> tabletsIn(Tablets tablets) {
    List<Tablet> spanned =
        tablets.between(ranges.get(0).start(), ranges.get(ranges.size() - 1).end());
    return ranges.size() == 1
        ? spanned
        : spanned.stream().filter(tablet -> overlaps(tablet.range())).toList();
  }

  private boolean overlaps(KeyRange other) {
    int index = endingAfter(other.start());
    return index < ranges.size() && ranges.get(index).start().compareTo(other.end()) < 0;
  }

  /** Whether one range holds all of the other one. */
  boolean covers(KeyRange other) {
    int index = endingAfter(other.start());
    return index < ranges.size()
        && ranges
                .get(index)
                .start()
                .compareTo(Key.max(other.start(), rowKeys.inBucket(bucket, Key.MIN)))
            <= 0
        && ranges
                .get(index)
                .end()
                .compareTo(Key.min(other.end(), rowKeys.inBucket(bucket, Key.MAX)))
            >= 0;
  }

  boolean contains(BytesVector keys, int row) {
    int index = KeySearch.endingAfter(ranges, keys.data(), keys.start(row), keys.end(row));
    return index < ranges.size()
        && ranges.get(index).start().compareTo(keys.data(), keys.start(row), keys.end(row)) <= 0;
  }

  /** The ascending indexes of the groups that may hold wanted rows. It reads none of them. */
  int[] groupsIn(Run run) {
    if (ranges.size() == 1 && skips == null) {
      return indexes(
          run.groupFrom(ranges.get(0).start()), run.groupsBefore(ranges.get(0).end()));
    }
    List<Group> groups = run.groups();
    int[] found = new int[4];
    int count = 0;
    for (int next = 0; next < groups.size(); ) {
      int index = endingAfter(groups.get(next).summary().firstKey());
      if (index == ranges.size()) {
        break;
      }
      int end = run.groupsBefore(ranges.get(index).end());
      next = Math.max(next, run.groupFrom(ranges.get(index).start()));
      for (next = skipTo(run, next, end); next < end; next = skipTo(run, next + 1, end)) {
        if (count == found.length) {
          found = Arrays.copyOf(found, groups.size());
        }
        found[count++] = next;
      }
    }
    return Arrays.copyOf(found, count);
  }

  static int[] indexes(int from, int end) {
    int[] indexes = new int[Math.max(0, end - from)];
    for (int at = 0; at < indexes.length; at++) {
      indexes[at] = from + at;
    }
    return indexes;
  }

  /**
   * The first group from this one on, up to {@code end}, that the skip pattern does not pass over.
   */
  private int skipTo(Run run, int group, int end) {
    if (skips == null || group >= end) {
      return group;
    }
    KeyRange wanted = nextWanted(skips, run.groups().get(group).summary().firstKey());
    return wanted == null ? run.groups().size() : Math.max(group, run.groupFrom(wanted.start()));
  }

  private @Nullable KeyRange nextWanted(KeySelection.SkipPattern pattern, Key stored) {
    KeyRange range = pattern.next(rowKeys.unsalted(stored));
    return range == null ? null : rowKeys.inBucket(bucket, List.of(range)).get(0);
  }

  /**
   * The wanted ones of some sorted rows with this first and last key, or null if there are none.
   */
  @Nullable
  Rows select(Rows sorted, Key first, Key last) {
    return spans(sorted, first, last).rows();
  }

  /** The same rows, perhaps in several sets. */
  List<Rows> selectInStretches(Rows sorted, Key first, Key last) {
    return spans(sorted, first, last).stretches();
  }

  private Spans spans(Rows sorted, Key first, Key last) {
    Spans spans = new Spans(sorted);
    int at = 0;
    for (int index = endingAfter(first);
        index < ranges.size() && ranges.get(index).start().compareTo(last) <= 0;
        index++) {
      KeyRange range = ranges.get(index);
      int from = range.start().compareTo(first) <= 0 ? 0 : sorted.search(range.start(), at);
      at = range.end().compareTo(last) > 0 ? sorted.count() : sorted.searchNear(range.end(), from);
      spans.add(skips == null ? from : addSought(skips, sorted, first, last, from, at, spans), at);
    }
    return spans;
  }

  /** Adds what seeking finds between two indexes, and returns the index at which it gave up. */
  private int addSought(
      KeySelection.SkipPattern pattern,
      Rows sorted,
      Key first,
      Key last,
      int from,
      int to,
      Spans spans) {
    int at = from;
    for (int seeks = 0; at < to && seeks < MIN_SEEKS + (at - from) / ROWS_PER_SEEK; seeks++) {
      KeyRange wanted = nextWanted(
          pattern, at == 0 ? first : KeySearch.keyAt(sorted.block().keys(), sorted.row(at)));
      if (wanted == null || wanted.start().compareTo(last) > 0) {
        return to;
      }
      int start = sorted.search(wanted.start(), at);
      at = Math.min(to, sorted.searchNear(wanted.end(), start));
      spans.add(start, at);
    }
    return at;
  }

  /** Ascending stretches of a set of rows. A single stretch stays a view. */
  private static final class Spans {
    /** Stretches are long if they average this fraction of their block. */
    private static final int LONG_FRACTION = 8;

    private final Rows all;
    private int[] bounds = new int[2];
    private int boundCount;
    private int rowCount;

    Spans(Rows all) {
      this.all = all;
    }

    void add(int from, int to) {
      if (from >= to) {
        return;
      }
      rowCount += to - from;
      if (boundCount == 0 || bounds[boundCount - 1] < from) {
        bounds = boundCount < bounds.length ? bounds : Arrays.copyOf(bounds, 4 * boundCount);
        bounds[boundCount] = from;
        boundCount += 2;
      }
      bounds[boundCount - 1] = to;
    }

    /** Long stretches stay apart, since rows that lie together are read without gathering. */
    List<Rows> stretches() {
      if (boundCount / 2 * all.count() > LONG_FRACTION * rowCount) {
        return List.of(requireNonNull(rows()));
      }
      List<Rows> views = new ArrayList<>(boundCount / 2);
      for (int bound = 0; bound < boundCount; bound += 2) {
        views.add(all.slice(bounds[bound], bounds[bound + 1]));
      }
      return views;
    }

    @Nullable
    Rows rows() {
      if (boundCount <= 2) {
        return boundCount == 0 ? null : all.slice(bounds[0], bounds[1]);
      }
      int[] numbers = new int[rowCount];
      for (int bound = 0, count = 0; bound < boundCount; bound += 2) {
        for (int index = bounds[bound]; index < bounds[bound + 1]; index++) {
          numbers[count++] = all.row(index);
        }
      }
      return all.with(numbers, rowCount);
    }
  }
}
