package io.bennu.planner.write;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.ddl.HiddenColumns;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.planner.expr.Exprs;
import java.util.List;
import java.util.Map;

/** What becomes of the columns that views add, when their row gets another key. */
final class ViewValues {
  private ViewValues() {}

  /**
   * Resets each shared hidden column in a row that leaves its view, since under the new key it is a
   * column of another view, perhaps another tenant's.
   *
   * @param values the row's new value in every column
   */
  static void leaveBehind(
      TableSchema table, List<Column> assigned, Selection selection, Map<Column, Expr> values) {
    values.replaceAll((column, value) -> {
      List<Integer> parts = HiddenColumns.sharedBy(table.column(column.id()).orElse(column));
      List<Expr> stays = assigned.stream()
          .filter(part -> parts.contains(part.id()))
          .map(part -> same(selection.stored(part), requireNonNull(values.get(part))))
          .toList();
      return stays.isEmpty() || assigned.contains(column)
          ? value
          : Choices.either(
              Exprs.and(stays), value, new Expr.Literal(column.defaultValue(), column.type()));
    });
  }

  private static Expr same(Expr stored, Expr given) {
    Expr converted = Exprs.call(Operator.CAST, stored.type(), given);
    return Exprs.or(List.of(
        Exprs.predicate(Operator.EQUAL, stored, converted),
        Exprs.and(List.of(
            Exprs.predicate(Operator.IS_NULL, stored),
            Exprs.predicate(Operator.IS_NULL, converted)))));
  }
}
