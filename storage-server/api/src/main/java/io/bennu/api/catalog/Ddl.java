package io.bennu.api.catalog;

import io.bennu.api.Store;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that changes the catalog or maintains a table. {@link SchemaRules} checks it. */
public sealed interface Ddl {
  TableName table();

  <R> R accept(Visitor<R> visitor);

  /** One method for each statement. */
  interface Visitor<R> {
    R createTable(CreateTable ddl);

    R addColumns(AddColumns ddl);

    R dropColumns(DropColumns ddl);

    R dropTable(DropTable ddl);

    R compact(Compact ddl);

    R updateStatistics(UpdateStatistics ddl);
  }

  /** A column as DDL names it. The family is empty if none was given. */
  record ColumnName(String family, String name) {
    @Override
    public String toString() {
      return family.isEmpty() ? name : family + "." + name;
    }
  }

  /** The default is a {@link Values canonical value}, not yet converted to the type. */
  record ColumnDefinition(
      ColumnName name,
      DataType type,
      boolean notNull,
      @Nullable Object defaultValue) {}

  /** A part of the PRIMARY KEY clause. */
  record KeyDefinition(String column, boolean descending) {}

  /** Each split point holds {@link Values canonical values} for the first parts of the key. */
  record CreateTable(
      TableName table,
      boolean ifNotExists,
      List<ColumnDefinition> columns,
      List<KeyDefinition> key,
      TableOptions options,
      List<List<Object>> splitPoints)
      implements Ddl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.createTable(this);
    }
  }

  /** ALTER TABLE ADD. */
  record AddColumns(TableName table, boolean ifNotExists, List<ColumnDefinition> columns)
      implements Ddl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.addColumns(this);
    }
  }

  /** ALTER TABLE DROP COLUMN. */
  record DropColumns(TableName table, boolean ifExists, List<ColumnName> columns) implements Ddl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.dropColumns(this);
    }
  }

  /** DROP TABLE. */
  record DropTable(TableName table, boolean ifExists) implements Ddl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.dropTable(this);
    }
  }

  /** Runs a major compaction and waits for it. */
  record Compact(TableName table) implements Ddl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.compact(this);
    }
  }

  /** Makes {@link Store#estimateRows} exact as of now. */
  record UpdateStatistics(TableName table) implements Ddl {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.updateStatistics(this);
    }
  }
}
