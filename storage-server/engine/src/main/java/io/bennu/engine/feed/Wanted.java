package io.bennu.engine.feed;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.scan.BlockFilter;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.journal.Mark;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which changes a scan gives. */
record Wanted(
    FeedStart start,
    long lastCommit,
    KeySelection keys,
    @Nullable BlockFilter blocks) {
  /** For a key without its salt. */
  boolean hasKey(byte[] key, int from, int to) {
    if (keys instanceof KeySelection.Points points) {
      return Collections.binarySearch(points.keys(), Key.copyOf(key, from, to)) >= 0;
    }
    List<KeyRange> ranges = ((KeySelection.Ranges) keys).ranges();
    int index = KeySearch.endingAfter(ranges, key, from, to);
    return index < ranges.size() && ranges.get(index).start().compareTo(key, from, to) <= 0;
  }

  /** False only if the caller would discard every change from one mark to the other. */
  boolean mayLieBetween(Mark first, Mark last, ChangeLayout layout) {
    return blocks == null || blocks.mayMatch(layout.between(first, last));
  }

  /** A position up to which no change is wanted, as late as the start and the filter tell. */
  long after(ChangeLayout layout) {
    long low = Math.max(
        start.position(), start.millis() == 0 ? 0 : CommitClock.lastCommitAt(start.millis() - 1));
    Mark first = new Mark(low, 0);
    for (long high = lastCommit; blocks != null && low < high; ) {
      long middle = low + (high - low + 1) / 2;
      if (mayLieBetween(first, new Mark(middle, middle), layout)) {
        high = middle - 1;
      } else {
        low = middle;
      }
    }
    return low;
  }
}
