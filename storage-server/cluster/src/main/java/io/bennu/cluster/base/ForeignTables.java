package io.bennu.cluster.base;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's other tables, by HBase's own names. Any thread may call it, and every failure is a
 * {@link BennuException}. It is {@link SqlError#NOT_PERMITTED} for a table of HBase itself or of
 * any Bennu database, and wherever HBase might deny the read to the client that it is made for.
 */
public interface ForeignTables {
  /** Empty if there is no such table. */
  Optional<List<String>> families(String table);

  /** As {@link Regions#starts}. */
  List<Key> starts(String table);

  /**
   * Reads the first rows of a range that have a cell to give. It follows splits, moves and
   * restarts. A row is read at one moment if it is asked for one version of
   * {@link Wanted#namesEachCell named cells}.
   */
  Reader scan(String table, KeyRange rows, boolean reverse, Wanted wanted, int rowLimit);

  /**
   * Reads these rows, none of them empty or over 32,000 bytes, in this order. It holds all their
   * cells at once.
   */
  Reader get(String table, List<Key> rows, Wanted wanted);

  /**
   * Which cells to give. Others of these families, times and versions may come too, and those may
   * lack their values.
   *
   * @param qualifiers for at least one family, ascending and disjoint
   * @param everyRow whether to give some cell of each row that has one in these families. Each
   *     range must then be of one qualifier. Otherwise each family needs a range.
   * @param before above {@code minTimestamp}, which is not negative
   * @param versions of each cell, the newest
   */
  record Wanted(
      Map<String, List<KeyRange>> qualifiers,
      boolean everyRow,
      long minTimestamp,
      long before,
      int versions) {
    /** Whether each range is of one qualifier, so that a row's cells are few. */
    public boolean namesEachCell() {
      return qualifiers.values().stream().flatMap(List::stream).allMatch(ForeignTables::isSingle);
    }
  }

  /** Gives a row's cells by family, by qualifier and from the newest. One thread at a time. */
  interface Reader extends AutoCloseable {
    /** Null at the end. It runs the check now and then while it waits. */
    @Nullable
    Cell next(Runnable checkCancelled);

    @Override
    void close();
  }

  /** The range of just these bytes. */
  static KeyRange single(byte[] bytes) {
    return new KeyRange(Key.wrap(bytes), Key.wrap(Arrays.copyOf(bytes, bytes.length + 1)));
  }

  static boolean isSingle(KeyRange range) {
    return range.equals(single(range.start().bytes()));
  }
}
