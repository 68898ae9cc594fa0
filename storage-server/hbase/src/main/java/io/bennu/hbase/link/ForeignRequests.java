package io.bennu.hbase.link;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.ForeignTables;
import io.bennu.cluster.base.ForeignTables.Wanted;
import io.bennu.cluster.row.CellFormat;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Query;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ColumnRangeFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultipleColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.QualifierFilter;
import org.apache.hadoop.hbase.util.Bytes;

/** Puts what is {@link Wanted} of a foreign table in HBase's terms. */
final class ForeignRequests {
  private ForeignRequests() {}

  static Get get(Key row, Wanted wanted) throws IOException {
    Get get = new Get(row.bytes())
        .setTimeRange(wanted.minTimestamp(), wanted.before())
        .readVersions(wanted.versions());
    choose(wanted, get, get::addFamily, get::addColumn);
    return get;
  }

  /** It covers more rows if a bound is too long for HBase to find its region by. */
  static Scan scan(KeyRange rows, boolean reverse, Wanted wanted) throws IOException {
    byte[] start = cut(rows.start()).bytes();
    byte[] end = (isLong(rows.end()) ? cut(rows.end()).afterPrefix() : rows.end()).bytes();
    Scan scan = new Scan();
    if (start.length > 0 && ForeignTables.isSingle(rows) && !isLong(rows.end())) {
      // Only equal bounds have HBase ask its Bloom filters. Empty ones would mean all rows.
      scan.withStartRow(start).withStopRow(start, true);
    } else if (reverse) {
      scan.setReversed(true).withStartRow(end, end.length == 0).withStopRow(start, true);
    } else {
      scan.withStartRow(start).withStopRow(end);
    }
    scan.setTimeRange(wanted.minTimestamp(), wanted.before())
        .readVersions(wanted.versions())
        .setAllowPartialResults(wanted.versions() > 1 || !wanted.namesEachCell())
        .setNeedCursorResult(true);
    choose(wanted, scan, scan::addFamily, scan::addColumn);
    return scan;
  }

  private static boolean isLong(Key bound) {
    return bound.bytes().length > CellFormat.MAX_KEY_BYTES;
  }

  private static Key cut(Key bound) {
    return isLong(bound) ? Key.copyOf(bound.bytes(), 0, CellFormat.MAX_KEY_BYTES) : bound;
  }

  private static void choose(
      Wanted wanted,
      Query query,
      Consumer<byte[]> addFamily,
      BiConsumer<byte[], byte[]> addColumn) {
    wanted.qualifiers().forEach((family, ranges) -> {
      if (!wanted.everyRow() && ranges.stream().allMatch(ForeignTables::isSingle)) {
        ranges.forEach(
            range -> addColumn.accept(Bytes.toBytes(family), range.start().bytes()));
      } else {
        addFamily.accept(Bytes.toBytes(family));
      }
    });
    List<KeyRange> all =
        wanted.qualifiers().values().stream().flatMap(List::stream).distinct().toList();
    if (wanted.everyRow()) {
      query.setFilter(withFirstCell(all, query instanceof Scan scan && scan.isReversed()));
    } else if (!wanted.namesEachCell() && !all.contains(KeyRange.ALL)) {
      Key start =
          all.stream().map(KeyRange::start).min(Comparator.naturalOrder()).orElseThrow();
      Key end = all.stream().map(KeyRange::end).max(Comparator.naturalOrder()).orElseThrow();
      query.setFilter(
          new ColumnRangeFilter(start.bytes(), true, end.isMax() ? null : end.bytes(), false));
    }
  }

  private static Filter withFirstCell(List<KeyRange> singles, boolean reverse) {
    if (singles.isEmpty()) {
      return new FilterList(new FirstKeyOnlyFilter(), new KeyOnlyFilter());
    }
    byte[][] qualifiers =
        singles.stream().map(range -> range.start().bytes()).toArray(byte[][]::new);
    FilterList any = new FilterList(FilterList.Operator.MUST_PASS_ONE, new FirstKeyOnlyFilter());
    if (reverse) {
      // Backwards, such a list loses the cells of a filter that seeks, as the one below does.
      for (byte[] qualifier : qualifiers) {
        any.addFilter(new QualifierFilter(CompareOperator.EQUAL, new BinaryComparator(qualifier)));
      }
    } else {
      any.addFilter(new MultipleColumnPrefixFilter(qualifiers));
    }
    return any;
  }
}
