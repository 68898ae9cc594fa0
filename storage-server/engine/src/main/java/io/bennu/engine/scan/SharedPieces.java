package io.bennu.engine.scan;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.engine.shared.SharedRows;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Parts a scan of a cluster into reads: one for each region, in the order of their rows, unless
 * buckets must be merged.
 *
 * @param merged whether each read is of a bucket, and they make one piece together
 */
record SharedPieces(List<SharedRows.Read> reads, boolean merged) {
  /** {@code state} is as for a {@link SharedRows.Read}. */
  static SharedPieces of(
      ScanContext scan,
      SharedRows rows,
      KeySelection keys,
      @Nullable List<Column> state,
      boolean ordered) {
    List<List<KeyRange>> parts = scan.rowKeys().storedRanges(keys);
    boolean merged = ordered && parts.size() > 1;
    if (!merged && !parts.isEmpty() && !isOneKey(keys)) {
      parts = KeyRange.cut(parts.stream().flatMap(List::stream).toList(), rows.starts());
      if (scan.reverse()) {
        Collections.reverse(parts);
      }
    }
    return new SharedPieces(
        Lists.map(
            parts,
            ranges -> new SharedRows.Read(
                ranges, scan.reverse(), state, scan.visibility(), scan.rowGoal())),
        merged);
  }

  static boolean isOneKey(KeySelection keys) {
    return keys instanceof KeySelection.Points points && points.keys().size() == 1;
  }

  int count() {
    return merged ? 1 : reads.size();
  }

  /** The sources of a piece. */
  <T> List<T> open(int piece, IntFunction<T> sources) {
    return merged
        ? IntStream.range(0, reads.size()).mapToObj(sources).toList()
        : List.of(sources.apply(piece));
  }
}
