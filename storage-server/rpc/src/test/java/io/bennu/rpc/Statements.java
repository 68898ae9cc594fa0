package io.bennu.rpc;

import io.bennu.api.Commit;
import io.bennu.api.Store;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.ExpressionDefinition;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.SequenceDefinition;
import io.bennu.api.catalog.TableName;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import java.util.List;

/** Short ways to write DDL, over BIGINT columns unless a type is given. */
final class Statements {
  private Statements() {}

  static TableName name(String name) {
    return new TableName("", name);
  }

  static Ddl.ColumnName columnName(String name) {
    return new Ddl.ColumnName("", name);
  }

  static Ddl.ColumnDefinition bigint(String name, Long defaultValue) {
    return new Ddl.ColumnDefinition(columnName(name), DataType.BIGINT, false, defaultValue);
  }

  static ExpressionDefinition compare(String column, Operator operator, long value) {
    Expr test = StoreFixture.test(
        operator, new Expr.Field(0, DataType.BIGINT), new Expr.Literal(value, DataType.BIGINT));
    return new ExpressionDefinition(
        column + " " + operator + " " + value, test, List.of(columnName(column)));
  }

  static Ddl index(TableName table, String name, String column, boolean unique) {
    IndexDdl.Part part = new IndexDdl.Part(
        ExpressionDefinition.of(columnName(column), DataType.BIGINT, column), false);
    return new IndexDdl.Create(
        table, name, false, Index.Type.GLOBAL, unique, List.of(part), List.of(), null);
  }

  static Ddl view(String name, TableName parent, Ddl.ColumnDefinition... columns) {
    return new ObjectDdl.CreateTableView(
        name(name), false, false, parent, List.of(columns), null, List.of(), true);
  }

  static Ddl sequence(String name, SequenceDefinition definition) {
    return new ObjectDdl.CreateSequence(name(name), false, definition);
  }

  static Ddl drop(CatalogObject.Kind kind, String name) {
    return new ObjectDdl.Drop(kind, name(name), false, false);
  }

  /** Runs DDL that makes an object of this kind and name, and returns the object. */
  static CatalogObject create(Store store, Ddl ddl, CatalogObject.Kind kind, String name) {
    store.define(ddl, Commit.CLOCK);
    return store.object(kind, name(name)).orElseThrow();
  }
}
