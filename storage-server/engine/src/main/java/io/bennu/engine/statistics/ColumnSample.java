package io.bennu.engine.statistics;

import io.bennu.api.catalog.TableStatistics.ColumnStatistics;
import io.bennu.api.io.Bytes;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One column's values in stretches of neighbouring rows. Neighbours are often equal, so a value
 * counts once for each stretch that has it.
 */
final class ColumnSample {
  private final DataType type;
  private final boolean bounded;
  private final long[] hashes;
  private int hashCount;
  private int stretches;
  private int rows;
  private int nulls;
  private long leastRank;
  private long greatestRank;
  private @Nullable Object least;
  private @Nullable Object greatest;

  ColumnSample(DataType type, int rowCount) {
    this.type = type;
    this.bounded = type.kind().isNumeric() || type.category() == Category.TEMPORAL;
    this.hashes = new long[rowCount];
  }

  void add(Vector stretch, int[] positions) {
    int start = hashCount;
    int end = start;
    for (int position : positions) {
      if (stretch.isNull(position)) {
        nulls++;
      } else if (stretch instanceof BytesVector bytes) {
        hashes[end++] = Bytes.hash(bytes.data(), bytes.start(position), bytes.end(position));
        bound(
            stretch,
            position,
            Bytes.prefix(bytes.data(), bytes.start(position), bytes.end(position)));
      } else {
        long value = ((LongVector) stretch).values()[position];
        hashes[end++] = value;
        bound(stretch, position, value);
      }
    }
    Arrays.sort(hashes, start, end);
    for (int i = start; i < end; i++) {
      if (i == start || hashes[i] != hashes[hashCount - 1]) {
        hashes[hashCount++] = hashes[i];
      }
    }
    rows += positions.length;
    stretches += end > start ? 1 : 0;
  }

  private void bound(Vector stretch, int position, long rank) {
    if (bounded && (least == null || rank < leastRank)) {
      leastRank = rank;
      least = stretch.box(type, position);
    }
    if (bounded && (greatest == null || rank > greatestRank)) {
      greatestRank = rank;
      greatest = stretch.box(type, position);
    }
  }

  /** The whole column, of which the stretches were this share. */
  ColumnStatistics extrapolate(double share) {
    Arrays.sort(hashes, 0, hashCount);
    int seen = 0;
    int seenOnce = 0;
    for (int i = 0; i < hashCount; i++) {
      boolean first = i == 0 || hashes[i] != hashes[i - 1];
      seen += first ? 1 : 0;
      seenOnce += first && (i + 1 == hashCount || hashes[i] != hashes[i + 1]) ? 1 : 0;
    }
    // Haas and Stokes' jackknife: the more values were seen only once, the more were missed.
    double distinct = seen / (1 - (1 - share) * seenOnce / Math.max(1, hashCount));
    // A value that fills whole stretches is also seen once, but new values are then rare.
    double changes = (hashCount - stretches + 0.5) / share;
    long estimate = Math.round(Math.max(seen, Math.min(distinct, changes)));
    return new ColumnStatistics(estimate, (double) nulls / rows, least, greatest);
  }
}
