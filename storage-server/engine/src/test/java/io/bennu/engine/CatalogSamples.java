package io.bennu.engine;

import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.Constraint;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.ExpressionDefinition;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.SequenceDefinition;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import java.util.List;
import java.util.Map;

/** DDL that leaves every kind of catalog entry behind. */
final class CatalogSamples {
  static final TableName TABLE = new TableName("S", "T");

  private CatalogSamples() {}

  static TableName name(String name) {
    return new TableName("S", name);
  }

  static Ddl.ColumnName column(String name) {
    return new Ddl.ColumnName("", name);
  }

  /** S.T (O VARCHAR, K BIGINT, N BIGINT), multi-tenant, where K is an identity. */
  static Ddl table() {
    Ddl.IdentityDefinition identity = new Ddl.IdentityDefinition(false, SequenceDefinition.DEFAULT);
    return new Ddl.CreateTable(
        TABLE,
        false,
        List.of(
            Fixtures.column("", "O", DataType.VARCHAR, null),
            new Ddl.ColumnDefinition(column("K"), DataType.BIGINT, true, null, null, identity),
            Fixtures.column("", "N", DataType.BIGINT, null)),
        List.of(new Ddl.KeyDefinition("O", false), new Ddl.KeyDefinition("K", true)),
        new TableOptions(
            0, "0", true, Retention.DEFAULT, true, false, false, Map.of("BLOCKSIZE", "9")),
        List.of(),
        "PK",
        List.of());
  }

  static ExpressionDefinition isNotNull(String name) {
    Expr test = new Expr.Call(
        Operator.IS_NOT_NULL, List.of(new Expr.Field(0, DataType.BIGINT)), DataType.BOOLEAN);
    return new ExpressionDefinition(
        name + " IS NOT NULL",
        test,
        List.of(column(name)),
        List.of(new RowExpression.Mention(0, name.length(), 0)));
  }

  static Ddl index(TableName table, String name, String column) {
    IndexDdl.Part part =
        new IndexDdl.Part(ExpressionDefinition.of(column(column), DataType.BIGINT, column), true);
    return new IndexDdl.Create(
        table, name, false, Index.Type.LOCAL, false, List.of(part), List.of(), null);
  }

  /** A view that adds the column X. */
  static Ddl view(String name, ObjectDdl.FixedColumn... fixed) {
    return new ObjectDdl.CreateTableView(
        name(name),
        false,
        false,
        TABLE,
        List.of(Fixtures.column("", "X", DataType.BIGINT, 5L)),
        isNotNull("K"),
        List.of(fixed),
        false);
  }

  /** What follows {@link #table}, whose id is 1. */
  static List<Ddl> statements() {
    return List.of(
        new ObjectDdl.CreateSchema(new TableName("", "S"), false),
        new ObjectDdl.CreateSequence(name("Q"), false, SequenceDefinition.DEFAULT),
        new ObjectDdl.CreateFunction(
            name("F"), false, false, List.of(DataType.VARCHAR), DataType.BIGINT, "a.B", "c"),
        new Ddl.AddColumns(
            TABLE,
            false,
            List.of(Fixtures.column("F", "U", DataType.BIGINT, null)),
            List.of(
                new Constraint.Unique("", List.of(column("U"))),
                new Constraint.Condition("", isNotNull("N"))),
            null,
            null),
        view("V", new ObjectDdl.FixedColumn(column("K"), 1L)),
        index(name("V"), "I", "X"),
        new IndexDdl.Alter(name("V"), "I", false, IndexDdl.Action.REBUILD),
        new AlterTable.RenameColumn(TABLE, column("N"), "M"),
        new AlterTable.SetDefault(TABLE, column("M"), "1"),
        new ObjectDdl.CreateQueryView(
            name("W"),
            false,
            false,
            "SELECT K FROM T",
            "S",
            List.of("K"),
            List.of(new QueryView.Dependency(1, List.of(1)))),
        new Ddl.Truncate(TABLE, true, true));
  }
}
