package io.bennu.exec.join;

import io.bennu.api.Lists;
import io.bennu.api.error.BennuException;
import io.bennu.api.vector.Batch;
import io.bennu.exec.run.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Spares a join without keys most of its pairs, by listing only those whose spans overlap under a
 * {@link Reach}. The join's condition still judges each. Any thread may use it.
 */
final class Candidates {
  /** With fewer rows on either side, trying every pair is quicker than sorting. */
  private static final int FEW_ROWS = 16;

  private final List<Reach> reaches;
  private final Batch right;
  private long leftRows;
  private @Nullable List<SpanIndex> indexes;

  Candidates(List<Reach> reaches, Batch right) {
    this.reaches = reaches;
    this.right = right;
  }

  /**
   * Null if every pair must be tried. That is also so if a span cannot be worked out, since the
   * condition may guard the value that failed.
   */
  @Nullable
  Search search(Run run, Batch left) {
    List<SpanIndex> built = indexes(run, left.rowCount());
    try {
      return built.isEmpty() ? null : new Search(run, built, left);
    } catch (BennuException e) {
      return null;
    }
  }

  private synchronized List<SpanIndex> indexes(Run run, int moreLeftRows) {
    leftRows += moreLeftRows;
    long places = (long) right.rowCount() * reaches.size();
    if (leftRows < FEW_ROWS || right.rowCount() < FEW_ROWS || places > Integer.MAX_VALUE / 4) {
      return List.of();
    } else if (indexes == null) {
      try {
        indexes = Lists.map(reaches, reach -> new SpanIndex(run, reach.right(), right));
      } catch (BennuException e) {
        indexes = List.of();
      }
    }
    return indexes;
  }

  /** For one batch of left rows. */
  final class Search {
    private final SpanIndex[] indexes;

    /** By alternative and left position. */
    private final long[][] starts;

    private final long[][] ends;

    private Search(Run run, List<SpanIndex> built, Batch left) {
      indexes = built.toArray(new SpanIndex[0]);
      starts = new long[indexes.length][left.size()];
      ends = new long[indexes.length][left.size()];
      for (int i = 0; i < indexes.length; i++) {
        reaches.get(i).left().measure(left, run.bindings(), starts[i], ends[i], 0);
      }
    }

    /**
     * Adds a left row's next candidates to a list, and returns its new length.
     *
     * @param cursors by left position: 0 at first, and {@link Chains#END} once all are listed
     */
    int list(int position, int[] cursors, int[] out, int length, int capacity) {
      int size = right.rowCount();
      int count = length;
      int from = cursors[position] % size;
      for (int i = cursors[position] / size; i < indexes.length; i++, from = 0) {
        SpanIndex index = indexes[i];
        long start = starts[i][position];
        int past = index.placesUpTo(ends[i][position]);
        for (int place = index.nextReaching(from, start);
            place < past;
            place = index.nextReaching(place + 1, start)) {
          if (count == capacity) {
            cursors[position] = i * size + place;
            return count;
          }
          out[count] = index.rowAt(place);
          count += isListedBefore(i, position, out[count]) ? 0 : 1;
        }
      }
      cursors[position] = Chains.END;
      return count;
    }

    private boolean isListedBefore(int alternative, int position, int row) {
      for (int i = 0; i < alternative; i++) {
        if (indexes[i].overlaps(row, starts[i][position], ends[i][position])) {
          return true;
        }
      }
      return false;
    }
  }
}
