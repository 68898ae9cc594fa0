package io.bennu.cluster.foreign;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.key.KeyRange;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.scan.BlockFilter;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.ForeignTables;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Which cells give the columns of a scan of rows. As in Phoenix, a row exists if it has any cell in
 * a family that the view names, or in any family if it names none.
 */
final class RowLayout {
  static final int NO_SLOT = -1;

  final TableSchema table;
  final List<Column> columns;

  /** For each column, the number of its cell. A value and its write time share one. */
  final int[] slots;

  final int slotCount;
  private final Map<String, NavigableMap<byte[], Integer>> byName = new HashMap<>();
  private final Set<String> rowFamilies = new HashSet<>();

  RowLayout(TableSchema table, List<Column> columns) {
    this.table = table;
    this.columns = columns;
    requireNonNull(table.mapping()).columns().stream()
        .filter(column -> !column.isKey())
        .forEach(column -> rowFamilies.add(column.family()));
    if (rowFamilies.isEmpty()) {
      rowFamilies.addAll(table.families());
    }
    slots = new int[columns.size()];
    int count = 0;
    for (int i = 0; i < slots.length; i++) {
      Column column = columns.get(i);
      slots[i] = NO_SLOT;
      if (!column.isKey() && !isRowTime(column)) {
        Cells.requireFamily(table, column.family());
        Integer known = byName
            .computeIfAbsent(column.family(), family -> new TreeMap<>(Arrays::compareUnsigned))
            .putIfAbsent(column.name().getBytes(UTF_8), count);
        slots[i] = known != null ? known : count++;
      }
    }
    slotCount = count;
  }

  private static boolean isRowTime(Column column) {
    return column.id() == PseudoColumns.ROW_TIMESTAMP.id();
  }

  int slotOf(Cell cell) {
    Map<byte[], Integer> qualifiers = byName.get(cell.family());
    return qualifiers == null ? NO_SLOT : qualifiers.getOrDefault(cell.qualifier(), NO_SLOT);
  }

  boolean makesRow(Cell cell) {
    return rowFamilies.contains(cell.family());
  }

  /** Null if no cell is that old. */
  ForeignTables.@Nullable Wanted wanted(long before, @Nullable BlockFilter blocks) {
    Map<String, List<KeyRange>> qualifiers = new HashMap<>();
    byName.forEach((family, names) -> qualifiers.put(
        family, names.keySet().stream().map(ForeignTables::single).toList()));
    boolean everyRow = false;
    if (columns.stream().anyMatch(RowLayout::isRowTime)
        || !rowFamilies.containsAll(byName.keySet())) {
      rowFamilies.forEach(family -> qualifiers.put(family, List.of(KeyRange.ALL)));
    } else if (byName.isEmpty() || blocks == null || blocks.mayMatch(new NoCells())) {
      rowFamilies.forEach(family -> qualifiers.putIfAbsent(family, List.of()));
      everyRow = true;
    }
    return before <= 0 ? null : new ForeignTables.Wanted(qualifiers, everyRow, 0, before, 1);
  }

  /**
   * The rows that have none of the scan's cells. If its filter discards them, they need no read.
   */
  private final class NoCells implements BlockFilter.Statistics {
    @Override
    public long min(int column) {
      return slots[column] == NO_SLOT ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    @Override
    public long max(int column) {
      return slots[column] == NO_SLOT ? Long.MAX_VALUE : Long.MIN_VALUE;
    }
  }
}
