package io.bennu.cluster.foreign;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.KeyPrefixes;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.ForeignTables;
import io.bennu.exec.expr.TextPatterns;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a {@link CellFilter} asks of a foreign table. Any thread may use it. */
final class CellChoice {
  final TableName table;
  final CellFilter filter;
  private final long before;
  private final Map<String, List<KeyRange>> qualifiers = new HashMap<>();

  CellChoice(TableSchema table, CellFilter filter, long before) {
    this.table = table.name();
    this.filter = filter;
    this.before = before;
    for (String family : table.families()) {
      List<KeyRange> ranges = Pieces.plain(filter.qualifiers(family));
      if (!ranges.isEmpty()) {
        qualifiers.put(family, ranges);
      }
    }
  }

  /**
   * Null if nothing. HBase is not given the filter's last timestamp, as that would bring back the
   * versions which it no longer shows and has yet to drop.
   */
  ForeignTables.@Nullable Wanted wanted() {
    long first = Math.max(0, filter.minTimestamp());
    boolean skipsNewer = filter.maxTimestamp() < before - 1;
    return qualifiers.isEmpty() || first >= before || first > filter.maxTimestamp()
        ? null
        : new ForeignTables.Wanted(
            qualifiers,
            false,
            first,
            before,
            skipsNewer ? CellFilter.ALL_VERSIONS : filter.versions());
  }

  /** Judges all but the number of versions. For one thread. */
  Predicate<Cell> newTest() {
    String pattern = filter.qualifierPattern();
    Predicate<String> matches = pattern == null ? null : TextPatterns.matching(pattern);
    return cell -> cell.timestamp() <= filter.maxTimestamp()
        && KeyPrefixes.holds(
            qualifiers.getOrDefault(cell.family(), List.of()),
            cell.qualifier(),
            0,
            cell.qualifier().length)
        && (matches == null || matches.test(new String(cell.qualifier(), UTF_8)));
  }
}
