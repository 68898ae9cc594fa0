package io.bennu.engine.flashback;

import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.RowKeys;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table's rows as one read sees them. Its maker holds a pin of the tablets, or the commit lock. */
record TableState(RowKeys rowKeys, Tablets tablets, Visibility visibility) {
  /** Refused if versions that it would see were dropped. */
  static TableState of(Table table, Visibility visibility) {
    return new TableState(table.rowKeys(), table.tabletsToRead(visibility.before()), visibility);
  }

  /**
   * The stored rows whose keys, without salt, are in a range, a batch's worth at a time. They need
   * not exist.
   */
  Iterable<Rows> stored(KeyRange keys) {
    return () -> IntStream.range(0, rowKeys.bucketCount())
        .mapToObj(bucket -> rowKeys.inBucket(bucket, List.of(keys)).get(0))
        .flatMap(range -> tablets.between(range.start(), range.end()).stream()
            .flatMap(tablet -> blocks(tablet, range))
            .map(rows -> within(rows, range)))
        .filter(rows -> rows.count() > 0)
        .iterator();
  }

  private static Stream<Rows> blocks(Tablet tablet, KeyRange range) {
    Stream.Builder<Rows> blocks = Stream.builder();
    for (int run = 0; run < tablet.runs().size(); run++) {
      List<Group> groups = tablet.runs().get(run).groups();
      for (int group = 0; group < groups.size(); group++) {
        Group.Summary summary = groups.get(group).summary();
        if (summary.firstKey().compareTo(range.end()) < 0
            && summary.lastKey().compareTo(range.start()) >= 0) {
          blocks.add(tablet.group(run, group));
        }
      }
    }
    Rows newRows = tablet.newRows();
    for (int from = 0; from < newRows.count(); from += Batch.MAX_ROWS) {
      blocks.add(newRows.slice(from, Math.min(newRows.count(), from + Batch.MAX_ROWS)));
    }
    return blocks.build();
  }

  private static Rows within(Rows rows, KeyRange range) {
    if (rows.block() instanceof Group group
        && group.summary().firstKey().compareTo(range.start()) >= 0
        && group.summary().lastKey().compareTo(range.end()) < 0) {
      return rows;
    }
    BytesVector keys = rows.block().keys();
    int[] numbers = IntStream.range(0, rows.count())
        .map(rows::row)
        .filter(row -> range.start().compareTo(keys.data(), keys.start(row), keys.end(row)) <= 0
            && range.end().compareTo(keys.data(), keys.start(row), keys.end(row)) > 0)
        .toArray();
    return rows.with(numbers, numbers.length);
  }

  ResolvedRows resolve(Rows rows) {
    return new ResolvedRows(rows, visibility);
  }

  /** The row with one of these stored keys, or null if it does not exist. */
  @Nullable
  ResolvedRows find(BytesVector keys, int row) {
    Rows stored = tablets.probe(keys, row, KeySearch.hash(keys, row));
    ResolvedRows found = stored == null ? null : resolve(stored);
    return found != null && exists(found, 0) ? found : null;
  }

  boolean hasRows() {
    for (Rows rows : stored(KeyRange.ALL)) {
      ResolvedRows resolved = resolve(rows);
      if (IntStream.range(0, rows.count()).anyMatch(index -> exists(resolved, index))) {
        return true;
      }
    }
    return false;
  }

  static boolean exists(ResolvedRows rows, int index) {
    boolean[] absent = rows.absent();
    return absent == null || !absent[index];
  }
}
