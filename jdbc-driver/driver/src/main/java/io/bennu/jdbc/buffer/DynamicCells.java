package io.bennu.jdbc.buffer;

import io.bennu.api.catalog.Ddl;
import io.bennu.api.type.DataType;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The undeclared cells of one row, gathered from its newest write back to its oldest. */
public final class DynamicCells {
  private final Map<Ddl.ColumnName, Cell> cells = new LinkedHashMap<>();
  private boolean complete;

  /** A canonical value, with the type that it was written with. */
  public record Cell(
      Ddl.ColumnName name, DataType type, @Nullable Object value) {}

  /** Does nothing if a newer write has set the cell, or has deleted the row. */
  public void add(Cell cell) {
    if (!complete) {
      cells.putIfAbsent(cell.name, cell);
    }
  }

  void hideOlder() {
    complete = true;
  }

  /** Those that are not NULL. */
  public Iterable<Cell> present() {
    return cells.values().stream().filter(cell -> cell.value != null).toList();
  }
}
