package io.bennu.api.catalog;

import io.bennu.api.Store;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement that changes the catalog or maintains a table. Each takes effect whole or not at all.
 * Those that are not here are an {@link AlterTable}, an {@link IndexDdl}, a {@link RawDdl} or an
 * {@link ObjectDdl}.
 */
public sealed interface Ddl
    permits Ddl.CreateTable,
        Ddl.DraftTable,
        Ddl.EndDraft,
        Ddl.AddColumns,
        Ddl.DropColumns,
        Ddl.DropTable,
        Ddl.Truncate,
        Ddl.Compact,
        Ddl.UpdateStatistics,
        AlterTable,
        Flashback,
        IndexDdl,
        RawDdl,
        ObjectDdl {
  /** The table that it is about, or else the view or other object. */
  TableName table();

  /** A column as DDL names it. The family is empty if none was given. */
  record ColumnName(String family, String name) {
    @Override
    public String toString() {
      return family.isEmpty() ? name : family + "." + name;
    }
  }

  /**
   * A new column.
   *
   * @param defaultValue a {@link Values canonical value}, not yet converted to the type
   * @param defaultSql a DEFAULT that is not a constant. A column that is added to a table needs a
   *     value too, for the rows that are there.
   */
  record ColumnDefinition(
      ColumnName name,
      DataType type,
      boolean notNull,
      @Nullable Object defaultValue,
      @Nullable String defaultSql,
      @Nullable IdentityDefinition identity) {
    /** With a constant default, or none. */
    public ColumnDefinition(
        ColumnName name, DataType type, boolean notNull, @Nullable Object defaultValue) {
      this(name, type, notNull, defaultValue, null, null);
    }
  }

  /** GENERATED ALWAYS, or else BY DEFAULT, AS IDENTITY. */
  record IdentityDefinition(boolean always, SequenceDefinition sequence) {}

  /**
   * A part of the PRIMARY KEY clause.
   *
   * @param zone that of a ROW_TIMESTAMP's dates, or empty, which a store takes for UTC
   */
  record KeyDefinition(String column, boolean descending, boolean rowTimestamp, String zone) {
    /** An ordinary part. */
    public KeyDefinition(String column, boolean descending) {
      this(column, descending, false, "");
    }
  }

  /**
   * CREATE TABLE.
   *
   * @param key empty for a table that gets a hidden one
   * @param splitPoints each holds {@link Values canonical values} for the first parts of the key
   * @param keyName the name of the PRIMARY KEY constraint, or empty
   */
  record CreateTable(
      TableName table,
      boolean ifNotExists,
      List<ColumnDefinition> columns,
      List<KeyDefinition> key,
      TableOptions options,
      List<List<Object>> splitPoints,
      String keyName,
      List<Constraint> constraints)
      implements Ddl {
    /** Without constraints. */
    public CreateTable(
        TableName table,
        boolean ifNotExists,
        List<ColumnDefinition> columns,
        List<KeyDefinition> key,
        TableOptions options,
        List<List<Object>> splitPoints) {
      this(table, ifNotExists, columns, key, options, splitPoints, "", List.of());
    }
  }

  /**
   * Creates a table that only this session sees until it ends the draft. If the session or the
   * process ends first, the table is dropped. Other DDL about its name waits.
   */
  record DraftTable(CreateTable create) implements Ddl {
    @Override
    public TableName table() {
      return create.table();
    }
  }

  /** Shows the session's {@link DraftTable} to all, or drops it. */
  record EndDraft(TableName table, boolean keep) implements Ddl {}

  /**
   * ALTER TABLE ADD, of columns, constraints or both; or ALTER VIEW ADD, of columns. If there are
   * columns and all of them exist, IF NOT EXISTS skips the constraints too.
   *
   * @param cascadeIndexes the indexes that are to include the columns: null for none, empty for all
   * @param options a change of the table's options that goes with it
   */
  record AddColumns(
      TableName table,
      boolean ifNotExists,
      List<ColumnDefinition> columns,
      List<Constraint> constraints,
      @Nullable List<String> cascadeIndexes,
      AlterTable.@Nullable SetOptions options)
      implements Ddl {
    /** Columns only. */
    public AddColumns(TableName table, boolean ifNotExists, List<ColumnDefinition> columns) {
      this(table, ifNotExists, columns, List.of(), null, null);
    }
  }

  /**
   * DROP COLUMN, of a table or a {@link TableView}. The constraints and indexes that need a column
   * go with it.
   *
   * @param cascade whether the views that need it go too, rather than have the statement refused
   */
  record DropColumns(TableName table, boolean ifExists, List<ColumnName> columns, boolean cascade)
      implements Ddl {
    /** RESTRICT. */
    public DropColumns(TableName table, boolean ifExists, List<ColumnName> columns) {
      this(table, ifExists, columns, false);
    }
  }

  /** DROP TABLE, with its indexes. Its views go too if it cascades, and otherwise prevent it. */
  record DropTable(TableName table, boolean ifExists, boolean cascade) implements Ddl {
    /** RESTRICT. */
    public DropTable(TableName table, boolean ifExists) {
      this(table, ifExists, false);
    }
  }

  /**
   * Puts an empty table, with a new id, in the place of this one, and likewise for its indexes.
   *
   * @param keepSplits whether it starts with the tablets that the old one has
   */
  record Truncate(TableName table, boolean keepSplits, boolean restartIdentity) implements Ddl {}

  /** Runs a major compaction and waits for it. */
  record Compact(TableName table) implements Ddl {}

  /** Makes {@link Store#estimateRows} exact as of now. A view stands for its table. */
  record UpdateStatistics(TableName table) implements Ddl {}
}
