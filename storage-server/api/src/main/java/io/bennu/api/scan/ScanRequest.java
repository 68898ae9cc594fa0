package io.bennu.api.scan;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.CellFilter;
import io.bennu.api.cell.Cells;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of a scan that does not change with its parameters. */
public final class ScanRequest {
  private final TableSchema table;
  private final List<Column> columns;
  private final Plan.Direction direction;
  private final Extent extent;
  private final boolean onlyDeclared;
  private @Nullable CellFilter cells;

  /** A request for the present. */
  public ScanRequest(TableSchema table, List<Column> columns, Plan.Direction direction) {
    this(table, columns, direction, new Extent.Present());
  }

  public ScanRequest(
      TableSchema table, List<Column> columns, Plan.Direction direction, Extent extent) {
    this.extent = extent;
    this.table = table;
    this.columns = columns;
    this.direction = direction;
    int least = 0;
    for (Column column : columns) {
      least = Math.min(least, column.id());
    }
    this.onlyDeclared = least == 0;
  }

  /** For a table that {@link Cells#isCells}. The scan's keys are then those of whole rows. */
  public ScanRequest withCells(CellFilter filter) {
    ScanRequest narrowed = new ScanRequest(table, columns, direction, extent);
    narrowed.cells = filter;
    return narrowed;
  }

  /** Null for a scan of rows. */
  public @Nullable CellFilter cells() {
    return cells;
  }

  public TableSchema table() {
    return table;
  }

  /** The columns of the batches, each at most once. */
  public List<Column> columns() {
    return columns;
  }

  /** False if a column is dynamic, or a pseudo-column. */
  public boolean hasOnlyDeclaredColumns() {
    return onlyDeclared;
  }

  public Plan.Direction direction() {
    return direction;
  }

  public Extent extent() {
    return extent;
  }
}
