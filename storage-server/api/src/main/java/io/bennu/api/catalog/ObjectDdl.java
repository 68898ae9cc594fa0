package io.bennu.api.catalog;

import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** DDL of a schema, a sequence, a view or a function. What a tenant creates is its own. */
public sealed interface ObjectDdl extends Ddl {
  TableName name();

  @Override
  default TableName table() {
    return name();
  }

  /** The name has no schema of its own. */
  record CreateSchema(TableName name, boolean ifNotExists) implements ObjectDdl {}

  /** CREATE SEQUENCE. */
  record CreateSequence(TableName name, boolean ifNotExists, SequenceDefinition sequence)
      implements ObjectDdl {}

  /** ALTER SEQUENCE RESTART, from a new start if one is given. */
  record RestartSequence(TableName name, @Nullable Long start) implements ObjectDdl {}

  /** A column that a view's filter sets equal to a {@link Values canonical value}, or to NULL. */
  record FixedColumn(ColumnName column, @Nullable Object value) {}

  /**
   * Makes a {@link TableView}. Its filter may name the parent's columns and the added ones.
   *
   * @param fixed every row that passes the filter must have these values
   */
  record CreateTableView(
      TableName name,
      boolean ifNotExists,
      boolean orReplace,
      TableName parent,
      List<ColumnDefinition> columns,
      @Nullable ExpressionDefinition filter,
      List<FixedColumn> fixed,
      boolean writable)
      implements ObjectDdl {}

  /** CREATE VIEW without AS: gives the raw table of that name a read-only {@link Mapping}. */
  record CreateMappedView(
      TableName name,
      boolean ifNotExists,
      boolean orReplace,
      List<ColumnDefinition> columns,
      List<KeyDefinition> key,
      String keyName,
      String defaultFamily)
      implements ObjectDdl {}

  /** Makes a {@link QueryView}. */
  record CreateQueryView(
      TableName name,
      boolean ifNotExists,
      boolean orReplace,
      String sql,
      String defaultSchema,
      List<String> columnNames,
      List<QueryView.Dependency> dependencies)
      implements ObjectDdl {}

  /** CREATE CDC. The name is in the parent's schema. */
  record CreateCapture(
      TableName name, boolean ifNotExists, TableName parent, List<ChangeCapture.Scope> scopes)
      implements ObjectDdl {}

  /** DROP CDC. */
  record DropCapture(TableName name, boolean ifExists, TableName parent) implements ObjectDdl {}

  /** Makes a {@link JavaFunction}. */
  record CreateFunction(
      TableName name,
      boolean ifNotExists,
      boolean orReplace,
      List<DataType> parameters,
      DataType returns,
      String className,
      String methodName)
      implements ObjectDdl {}

  /**
   * Drops an object of any kind; an index too, if its table is not named.
   *
   * @param cascade whether what depends on it goes too, rather than have the statement refused
   * @param defaults the drops of the DEFAULTs whose SQL uses it, which happen only under CASCADE
   */
  record Drop(
      CatalogObject.Kind kind,
      TableName name,
      boolean ifExists,
      boolean cascade,
      List<AlterTable.SetDefault> defaults)
      implements ObjectDdl {
    public Drop(CatalogObject.Kind kind, TableName name, boolean ifExists, boolean cascade) {
      this(kind, name, ifExists, cascade, List.of());
    }
  }
}
