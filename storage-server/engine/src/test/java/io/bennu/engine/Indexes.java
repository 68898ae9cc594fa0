package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.ExpressionDefinition;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.exec.expr.Exprs;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Short ways to define indexes, and to hold them against their tables. */
final class Indexes {
  private Indexes() {}

  /** The expression's only field is the column. */
  static ExpressionDefinition over(String column, Expr expr) {
    return new ExpressionDefinition(column, expr, List.of(new Ddl.ColumnName("", column)));
  }

  static ExpressionDefinition column(String name, DataType type) {
    return over(name, new Expr.Field(0, type));
  }

  /** An operator between a BIGINT column and a number. */
  static ExpressionDefinition with(String column, Operator operator, long number) {
    return over(
        column,
        new Expr.Call(
            operator,
            List.of(new Expr.Field(0, DataType.BIGINT), new Expr.Literal(number, DataType.BIGINT)),
            operator.isComparison() ? DataType.BOOLEAN : DataType.BIGINT));
  }

  /** The first part is descending. */
  static IndexDdl.Create create(
      String name,
      boolean unique,
      List<ExpressionDefinition> parts,
      ExpressionDefinition filter,
      String... include) {
    return new IndexDdl.Create(
        Fixtures.NAME,
        name,
        false,
        Index.Type.GLOBAL,
        unique,
        parts.stream()
            .map(part -> new IndexDdl.Part(part, part.equals(parts.get(0))))
            .toList(),
        Stream.of(include).map(column -> new Ddl.ColumnName("", column)).toList(),
        filter);
  }

  /** The index holds what a query of the table gives, in the same view. Returns how many rows. */
  static int requireAgreement(Store store, TableSchema table, Index index, ReadView view) {
    TableSchema storage = index.storage();
    List<List<Object>> entries =
        sorted(store, new Plan.Scan(storage, storage.columns(), null, Plan.Direction.ANY), view);
    Plan rows = new Plan.Scan(table, table.columns(), null, Plan.Direction.ANY);
    if (index.filter() != null) {
      rows = new Plan.Filter(rows, byPosition(table, index.filter().expr()));
    }
    List<Expr> values = index.expressions().stream()
        .map(value -> byPosition(table, value.expr()))
        .toList();
    assertThat(entries)
        .as("index %s", index.name())
        .isEqualTo(sorted(store, new Plan.Project(rows, values), view));
    return entries.size();
  }

  private static List<List<Object>> sorted(Store store, Plan plan, ReadView view) {
    return Fixtures.read(store, plan, view).stream()
        .sorted(Comparator.comparing(List::toString))
        .toList();
  }

  private static Expr byPosition(TableSchema table, Expr expr) {
    return Exprs.moveFields(expr, table.columns().stream().map(Column::id).toList()::indexOf);
  }
}
