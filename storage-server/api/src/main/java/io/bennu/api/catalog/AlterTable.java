package io.bennu.api.catalog;

import org.jspecify.annotations.Nullable;

/** The forms of ALTER TABLE that neither add anything nor drop a column. None rewrites a row. */
public sealed interface AlterTable extends Ddl {
  /** RENAME TO, which takes the table's indexes along if the schema changes. */
  record Rename(TableName table, TableName newName) implements AlterTable {}

  /** RENAME COLUMN. */
  record RenameColumn(TableName table, ColumnName column, String newName) implements AlterTable {}

  /** SET NOT NULL, which checks the rows, or DROP NOT NULL. */
  record SetNotNull(TableName table, ColumnName column, boolean notNull) implements AlterTable {}

  /** SET DEFAULT with a scalar expression, or DROP DEFAULT without. Stored rows do not change. */
  record SetDefault(
      TableName table, ColumnName column, @Nullable String sql) implements AlterTable {}

  /** Drops a CHECK or a unique index. */
  record DropConstraint(TableName table, boolean ifExists, String name) implements AlterTable {}

  /**
   * Replaces all of the options. The salt buckets and the default family must stay as they are.
   *
   * @param tableVersion the version whose options these were worked out from
   */
  record SetOptions(TableName table, int tableVersion, TableOptions options)
      implements AlterTable {}
}
