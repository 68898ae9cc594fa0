package io.bennu.engine.flashback;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.scan.RowSource;
import io.bennu.engine.shared.SharedRows;
import io.bennu.engine.tablet.RowKeys;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table's rows as one read sees them. Its maker holds a pin of the tablets.
 *
 * @param shared null unless the rows lie in a cluster
 * @param owner for a companion whose owner's rows can expire, which its cells do not show by
 *     themselves; else null
 */
record TableState(
    RowKeys rowKeys,
    Tablets tablets,
    @Nullable SharedLookups shared,
    Visibility visibility,
    @Nullable TableState owner) {
  /** Refused if versions that it would see were dropped. The snapshot is the pin's commit. */
  static TableState of(Table table, Visibility visibility, long snapshot) {
    Tablets tablets = table.tabletsToRead(visibility.before());
    SharedRows rows = tablets.shared();
    return new TableState(
        table.rowKeys(),
        tablets,
        rows == null ? null : new SharedLookups(rows, table.rowKeys(), snapshot),
        visibility,
        null);
  }

  /** This state of a companion, under that of its owner. */
  TableState under(TableState rows) {
    return rows.expires() ? new TableState(rowKeys, tablets, shared, visibility, rows) : this;
  }

  /** The very same blocks, as another state of the table sees them. */
  TableState as(TableState other) {
    return new TableState(rowKeys, tablets, shared, other.visibility, other.owner);
  }

  /** Whether anything in it can change without a commit. */
  boolean expires() {
    return owner != null || visibility.lifetimes().areSet();
  }

  /**
   * The stored rows whose keys, without salt, are in a range, a batch's worth at a time. They need
   * not exist.
   */
  Iterable<Rows> stored(KeyRange keys) {
    if (shared != null) {
      return () -> {
        RowSource rows = shared.read(keys);
        return Stream.generate(rows::next).takeWhile(Objects::nonNull).iterator();
      };
    }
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
    Rows stored = shared == null
        ? tablets.probe(keys, row, KeySearch.hash(keys, row))
        : shared.find(KeySearch.keyAt(keys, row));
    ResolvedRows found = stored == null ? null : resolve(stored);
    return found != null && existing(found).test(0) ? found : null;
  }

  boolean hasRows() {
    for (Rows rows : stored(KeyRange.ALL)) {
      if (IntStream.range(0, rows.count()).anyMatch(existing(resolve(rows)))) {
        return true;
      }
    }
    return false;
  }

  /** Which of some rows exist, by their indexes. */
  IntPredicate existing(ResolvedRows rows) {
    boolean[] absent = rows.absent();
    return index -> (absent == null || !absent[index])
        && (owner == null
            || owner.hasRowOfCell(rows.rows().block().keys(), rows.rows().row(index)));
  }

  /** A cell's key has no salt, and starts with its row's. */
  private boolean hasRowOfCell(BytesVector cellKeys, int cell) {
    int end = cellKeys.start(cell);
    for (int part = 0; part < rowKeys.codec().partCount(); part++) {
      end = rowKeys.codec().partEnd(part, cellKeys.data(), end);
    }
    byte[] key =
        rowKeys.stored(Key.copyOf(cellKeys.data(), cellKeys.start(cell), end)).bytes();
    return find(new BytesVector(key, new int[] {0, key.length}, 1, null, null), 0) != null;
  }
}
