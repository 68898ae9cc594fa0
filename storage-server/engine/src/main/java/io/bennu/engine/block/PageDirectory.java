package io.bennu.engine.block;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.scan.BlockFilter;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Where each column of a group lies and the bounds of its values, by ascending column id. A column
 * that is not listed holds its default in every row.
 */
final class PageDirectory {
  /**
   * The page at {@code index} of a part, with bounds as {@link BlockFilter.Statistics} has them.
   */
  record Entry(int columnId, int part, int index, long min, long max, boolean hasNulls) {}

  private final int[] columnIds;
  private final int[] places;
  private final long[] bounds;
  private final BitSet withNulls = new BitSet();

  PageDirectory(List<Entry> entries) {
    List<Entry> sorted =
        entries.stream().sorted(Comparator.comparingInt(Entry::columnId)).toList();
    columnIds = sorted.stream().mapToInt(Entry::columnId).toArray();
    places = sorted.stream()
        .flatMapToInt(entry -> IntStream.of(entry.part, entry.index))
        .toArray();
    bounds = sorted.stream()
        .flatMapToLong(entry -> LongStream.of(entry.min, entry.max))
        .toArray();
    for (int entry = 0; entry < columnIds.length; entry++) {
      withNulls.set(entry, sorted.get(entry).hasNulls);
    }
  }

  static PageDirectory read(ByteReader in) {
    return new PageDirectory(in.getList(entry -> new Entry(
        entry.getCount(),
        entry.getCount(),
        entry.getCount(),
        entry.getLong(),
        entry.getLong(),
        entry.getBoolean())));
  }

  void write(ByteWriter out) {
    out.putCount(columnIds.length);
    for (int entry = 0; entry < columnIds.length; entry++) {
      out.putCount(columnIds[entry]);
      out.putCount(part(entry));
      out.putCount(index(entry));
      out.putLong(min(entry));
      out.putLong(max(entry));
      out.putBoolean(hasNulls(entry));
    }
  }

  /** The column's entry, or a negative number. */
  int find(int columnId) {
    boolean inPlace = columnId < columnIds.length && columnIds[columnId] == columnId;
    return inPlace ? columnId : Arrays.binarySearch(columnIds, columnId);
  }

  boolean allMatch(IntPredicate columnId) {
    return Arrays.stream(columnIds).allMatch(columnId);
  }

  int part(int entry) {
    return places[2 * entry];
  }

  int index(int entry) {
    return places[2 * entry + 1];
  }

  boolean hasNulls(int entry) {
    return withNulls.get(entry);
  }

  long min(int entry) {
    return bounds[2 * entry];
  }

  long max(int entry) {
    return bounds[2 * entry + 1];
  }
}
