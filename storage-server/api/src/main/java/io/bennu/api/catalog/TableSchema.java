package io.bennu.api.catalog;

import io.bennu.api.Lists;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table's definition. The id and the version identify it.
 *
 * @param id never reused
 * @param timestamp when this version was made
 * @param columns in the order of {@code SELECT *}, key columns and hidden ones included
 * @param families in the order that they were made, never empty; the first holds the empty marker
 * @param originId the id that the table was created with, by which other objects refer to it:
 *     TRUNCATE changes its id
 * @param keyName the name of the PRIMARY KEY constraint, or empty
 * @param mapping how SQL sees a raw table, if it has been told
 */
public record TableSchema(
    long id,
    int version,
    long timestamp,
    TableName name,
    List<Column> columns,
    List<KeyPart> key,
    List<String> families,
    TableOptions options,
    int nextColumnId,
    long originId,
    String keyName,
    List<Check> checks,
    @Nullable Mapping mapping) {
  /** Without a mapping. */
  public TableSchema(
      long id,
      int version,
      long timestamp,
      TableName name,
      List<Column> columns,
      List<KeyPart> key,
      List<String> families,
      TableOptions options,
      int nextColumnId,
      long originId,
      String keyName,
      List<Check> checks) {
    this(
        id,
        version,
        timestamp,
        name,
        columns,
        key,
        families,
        options,
        nextColumnId,
        originId,
        keyName,
        checks,
        null);
  }

  /** A table that was never truncated, without constraints. */
  public TableSchema(
      long id,
      int version,
      long timestamp,
      TableName name,
      List<Column> columns,
      List<KeyPart> key,
      List<String> families,
      TableOptions options,
      int nextColumnId) {
    this(
        id,
        version,
        timestamp,
        name,
        columns,
        key,
        families,
        options,
        nextColumnId,
        id,
        "",
        List.of());
  }

  /** The columns of {@code SELECT *}. */
  public List<Column> visibleColumns() {
    return Lists.filter(columns, column -> !column.hidden());
  }

  public Optional<Column> column(int columnId) {
    return columns.stream().filter(column -> column.id() == columnId).findFirst();
  }

  /**
   * Finds a visible column by name. Without a family, it is a key column or in the default family,
   * or else the only one of that name.
   *
   * @param family empty if none was given
   * @throws BennuException if the name is in several families and none of them is the default
   */
  public Optional<Column> findColumn(String family, String columnName) {
    return findColumn(name, columns, options.defaultFamily(), family, columnName);
  }

  /** Likewise among any columns, such as those of a view with this name. */
  public static Optional<Column> findColumn(
      TableName name,
      List<Column> columns,
      String defaultFamily,
      String family,
      String columnName) {
    List<Column> named = columns.stream()
        .filter(column -> !column.hidden() && column.name().equals(columnName))
        .toList();
    if (!family.isEmpty()) {
      return named.stream().filter(column -> column.family().equals(family)).findFirst();
    }
    if (named.size() <= 1) {
      return named.stream().findFirst();
    }
    for (Column column : named) {
      if (column.isKey() || column.family().equals(defaultFamily)) {
        return Optional.of(column);
      }
    }
    throw SqlError.AMBIGUOUS_COLUMN.with("Column %s of %s is in the families %s. Write it as %s.%s."
        .formatted(
            columnName,
            name,
            named.stream().map(Column::family).toList(),
            named.get(0).family(),
            columnName));
  }

  /** The column's place in the key, or -1. */
  public int keyIndex(Column column) {
    for (int i = 0; i < key.size(); i++) {
      if (key.get(i).column().id() == column.id()) {
        return i;
      }
    }
    return -1;
  }
}
