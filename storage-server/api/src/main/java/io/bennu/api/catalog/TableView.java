package io.bennu.api.catalog;

import io.bennu.api.type.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A view of some rows of one table, which may add columns. Each list holds this view's own part
 * only: the parent's columns, filter and fixed values apply too.
 *
 * @param tableId the base table's {@link TableSchema#originId}
 * @param parentId the same, or the id of another such view
 * @param parent its name today
 * @param columns each has the id and type of a hidden column of the base table, under its own name
 * @param droppedColumnIds the parent's columns that the view leaves out
 * @param writable whether the fixed values make this view's filter true
 */
public record TableView(
    long id,
    int version,
    String tenant,
    TableName name,
    long tableId,
    long parentId,
    TableName parent,
    List<Column> columns,
    List<Integer> droppedColumnIds,
    @Nullable RowExpression filter,
    List<FixedValue> fixed,
    boolean writable)
    implements CatalogObject {
  /** Every row of the view has this {@link Values canonical value} in the column. */
  public record FixedValue(int columnId, @Nullable Object value) {}

  @Override
  public Kind kind() {
    return Kind.VIEW;
  }

  public TableView withVersion(int other) {
    return new TableView(
        id,
        other,
        tenant,
        name,
        tableId,
        parentId,
        parent,
        columns,
        droppedColumnIds,
        filter,
        fixed,
        writable);
  }

  public TableView withName(TableName other) {
    return new TableView(
        id,
        version,
        tenant,
        other,
        tableId,
        parentId,
        parent,
        columns,
        droppedColumnIds,
        filter,
        fixed,
        writable);
  }

  public TableView withParentName(TableName other) {
    return new TableView(
        id,
        version,
        tenant,
        name,
        tableId,
        parentId,
        other,
        columns,
        droppedColumnIds,
        filter,
        fixed,
        writable);
  }

  public TableView withColumns(List<Column> added, List<Integer> dropped) {
    return new TableView(
        id, version, tenant, name, tableId, parentId, parent, added, dropped, filter, fixed,
        writable);
  }

  public TableView withFilter(
      @Nullable RowExpression condition, List<FixedValue> values, boolean takesWrites) {
    return new TableView(
        id,
        version,
        tenant,
        name,
        tableId,
        parentId,
        parent,
        columns,
        droppedColumnIds,
        condition,
        values,
        takesWrites);
  }
}
