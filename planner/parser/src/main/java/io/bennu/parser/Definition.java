package io.bennu.parser;

import io.bennu.api.admin.AdminRequest;
import io.bennu.api.catalog.Constraint;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.TableName;
import io.bennu.api.type.DataType;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** A parsed statement about the catalog. Its names have not been looked up. */
public sealed interface Definition {
  <R> R accept(Visitor<R> visitor);

  /** One method for each kind of definition. */
  interface Visitor<R> {
    R ready(Ready ready);

    R administer(Administer administer);

    R createTable(CreateTable create);

    R createView(CreateView create);

    R createIndex(CreateIndex create);

    R alter(Alter alter);

    R show(Show show);

    R flashback(FlashbackToTime flashback);
  }

  /** One that needs no planning. */
  record Ready(Ddl ddl) implements Definition {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.ready(this);
    }
  }

  /** One that the store takes as it is, and that gives no rows. */
  record Administer(AdminRequest request) implements Definition {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.administer(this);
    }
  }

  /** A new column. It lacks a type only if a query supplies one. */
  record NewColumn(
      Ddl.ColumnName name,
      @Nullable DataType type,
      boolean notNull,
      @Nullable Fragment defaultValue,
      Ddl.@Nullable IdentityDefinition identity) {}

  /** A CHECK. Its name may be empty. */
  record NewCheck(String name, Fragment condition) {}

  /** Columns and constraints, whether those were written on a column or beside the columns. */
  record Elements(
      List<NewColumn> columns,
      List<Ddl.KeyDefinition> key,
      String keyName,
      List<Constraint.Unique> uniques,
      List<NewCheck> checks) {
    public boolean hasConstraints() {
      return !key.isEmpty() || !uniques.isEmpty() || !checks.isEmpty();
    }
  }

  /** CREATE TABLE, which with a query is CREATE TABLE AS. */
  record CreateTable(
      TableName name,
      boolean ifNotExists,
      Elements elements,
      Options options,
      List<SqlNode> splitPoints,
      @Nullable Fragment query,
      boolean withData)
      implements Definition {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.createTable(this);
    }
  }

  /** A query that is just {@code SELECT * FROM parent [WHERE filter]}. */
  record Selection(TableName parent, @Nullable Fragment filter) {}

  /**
   * CREATE VIEW.
   *
   * @param columns all with types, to add to a selection; or all without, to name the query's
   */
  record CreateView(
      TableName name,
      boolean ifNotExists,
      boolean orReplace,
      List<NewColumn> columns,
      Fragment query,
      @Nullable Selection selection)
      implements Definition {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.createView(this);
    }
  }

  /** One of the expressions that an index is ordered by. */
  record IndexPart(Fragment expression, boolean descending) {}

  /** CREATE INDEX. */
  record CreateIndex(
      TableName table,
      String name,
      boolean ifNotExists,
      Index.Type type,
      boolean unique,
      List<IndexPart> parts,
      List<Ddl.ColumnName> include,
      @Nullable Fragment filter)
      implements Definition {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.createIndex(this);
    }
  }

  /** ALTER TABLE or ALTER VIEW. */
  record Alter(TableName name, boolean view, boolean ifExists, Alteration alteration)
      implements Definition {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.alter(this);
    }
  }

  /** FLASHBACK TABLE TO TIMESTAMP. */
  record FlashbackToTime(TableName table, SqlNode time) implements Definition {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.flashback(this);
    }
  }

  /** What SHOW can show. */
  enum Shown {
    TABLES,
    SCHEMAS,
    CREATE_RELATION,
    CREATE_SEQUENCE,
    USERS,
    ROLES,
    GRANTS
  }

  /**
   * SHOW.
   *
   * @param schema null for a listing of all schemas
   * @param name a LIKE pattern for a listing, and otherwise the object's or grantee's name
   */
  record Show(Shown what, @Nullable String schema, String name) implements Definition {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.show(this);
    }
  }
}
