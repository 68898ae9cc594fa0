package io.bennu.engine.flashback;

import io.bennu.api.ReadView;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.vector.Batch;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.scan.RowSource;
import io.bennu.engine.shared.SharedRows;
import io.bennu.engine.tablet.RowKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds rows of a table in a cluster, and reads ahead, as a bucket's keys mostly come in order. */
final class SharedLookups {
  private static final int READ_AHEAD = 1024;

  /** All the rows of a range, if it has any. */
  private record Stretch(Key start, Key end, @Nullable Rows rows) {}

  private final SharedRows shared;
  private final RowKeys rowKeys;
  private final Visibility snapshot;
  private final Map<Integer, Stretch> byBucket = new HashMap<>();

  SharedLookups(SharedRows shared, RowKeys rowKeys, long snapshot) {
    this.shared = shared;
    this.rowKeys = rowKeys;
    this.snapshot = new Visibility(snapshot, ReadView.UNBOUNDED);
  }

  /** The rows whose keys, without salt, are in a range. */
  RowSource read(KeyRange keys) {
    List<List<KeyRange>> buckets =
        rowKeys.storedRanges(new KeySelection.Ranges(List.of(keys), null));
    return read(buckets.stream().flatMap(List::stream).toList(), Batch.MAX_ROWS);
  }

  private RowSource read(List<KeyRange> stored, int rowGoal) {
    return shared.read(new SharedRows.Read(stored, false, null, snapshot, rowGoal));
  }

  @Nullable
  Rows find(Key key) {
    int bucket = rowKeys.saltBytes() == 0 ? 0 : Byte.toUnsignedInt(key.bytes()[0]);
    Stretch stretch = byBucket.get(bucket);
    if (stretch == null || key.compareTo(stretch.start) < 0 || key.compareTo(stretch.end) >= 0) {
      Key end = rowKeys.inBucket(bucket, Key.MAX);
      Rows ahead = read(List.of(new KeyRange(key, end)), READ_AHEAD / rowKeys.bucketCount())
          .next();
      stretch = new Stretch(
          key,
          ahead == null ? end : KeyRange.only(keyAt(ahead, ahead.count() - 1)).end(),
          ahead);
      byBucket.put(bucket, stretch);
    }
    Rows rows = stretch.rows;
    if (rows == null) {
      return null;
    }
    int index = rows.search(key, 0);
    return index < rows.count() && keyAt(rows, index).equals(key)
        ? rows.slice(index, index + 1)
        : null;
  }

  private static Key keyAt(Rows rows, int index) {
    return KeySearch.keyAt(rows.keys(), rows.row(index));
  }
}
