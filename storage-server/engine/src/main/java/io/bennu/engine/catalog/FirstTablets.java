package io.bennu.engine.catalog;

import io.bennu.api.Lists;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.key.KeyRange;
import io.bennu.engine.tablet.RowKeys;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The tablets that a new table starts with. None spans two salt buckets. */
final class FirstTablets {
  /** The horizon of a table that has dropped nothing. */
  static final long NO_HORIZON = Long.MIN_VALUE;

  private static final int MAX_FIRST_TABLETS = 10_000;

  private FirstTablets() {}

  static Tablets splitOn(TableSchema schema, List<List<Object>> splitPoints, long commit) {
    RowKeys rowKeys = new RowKeys(schema);
    if ((splitPoints.size() + 1L) * rowKeys.bucketCount() > MAX_FIRST_TABLETS) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "Table %s would start with more than %d tablets. Give fewer split points: tablets split as they grow."
              .formatted(schema.name(), MAX_FIRST_TABLETS));
    }
    Set<Key> ends = new TreeSet<>();
    for (int bucket = 0; bucket < rowKeys.bucketCount(); bucket++) {
      for (List<Object> point : splitPoints) {
        ends.add(rowKeys.inBucket(bucket, splitKey(schema, rowKeys.codec(), point)));
      }
      ends.add(
          bucket + 1 < rowKeys.bucketCount() ? rowKeys.inBucket(bucket + 1, Key.MIN) : Key.MAX);
    }
    return endingAt(ends, commit);
  }

  /** At stored keys, as well as between the buckets. */
  static Tablets splitAt(TableSchema schema, List<byte[]> splits, long horizon) {
    Set<Key> ends = new TreeSet<>(Lists.map(splits, Key::wrap));
    splitOn(schema, List.of(), 0)
        .list()
        .forEach(tablet -> ends.add(tablet.range().end()));
    return new Tablets(Lists.map(
        endingAt(ends, 0).list(),
        each -> new Tablet(each.id(), each.range(), List.of(), 0, horizon)));
  }

  static Tablets like(Table table, long commit) {
    return endingAt(table.tablets().ends(), commit);
  }

  private static Tablets endingAt(Collection<Key> ends, long commit) {
    List<Tablet> tablets = new ArrayList<>();
    Key start = Key.MIN;
    for (Key end : ends) {
      tablets.add(
          new Tablet(tablets.size(), new KeyRange(start, end), List.of(), commit, NO_HORIZON));
      start = end;
    }
    return new Tablets(tablets);
  }

  private static Key splitKey(TableSchema schema, KeyCodec codec, List<Object> values) {
    if (values.isEmpty() || values.size() > codec.partCount()) {
      throw SqlError.INVALID_SQL.with("A split point of %s has %d values, and its key has %d parts."
          .formatted(schema.name(), values.size(), codec.partCount()));
    }
    ByteWriter key = new ByteWriter(32);
    for (int part = 0; part < values.size(); part++) {
      codec.putValue(
          part, schema.key().get(part).column().assign(schema.name(), values.get(part)), key);
    }
    return Key.wrap(key.toArray());
  }
}
