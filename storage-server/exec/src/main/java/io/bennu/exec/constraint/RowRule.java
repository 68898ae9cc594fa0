package io.bennu.exec.constraint;

import io.bennu.api.catalog.Check;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Condition;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;

/** A CHECK or NOT NULL constraint, compiled. Any thread may use it. */
public final class RowRule {
  private final TableSchema table;
  private final SqlError error;
  private final String name;
  private final String condition;
  private final Condition.Factory violated;
  private final Bindings bindings = new Bindings(null);
  private final BitSet columnIds = new BitSet();

  private RowRule(
      TableSchema table, SqlError error, String name, String condition, Expr violation) {
    this.table = table;
    this.error = error;
    this.name = name;
    this.condition = condition;
    this.violated = Condition.compile(violation);
    new RowExpression(condition, violation).columnIds().forEach(columnIds::set);
  }

  /** A row passes unless the condition is false. */
  public static RowRule of(TableSchema table, Check check) {
    return new RowRule(
        table,
        SqlError.CHECK_VIOLATED,
        "Constraint " + check.name(),
        "CHECK (" + check.condition().sql() + ")",
        new Expr.Call(Operator.NOT, List.of(check.condition().expr()), DataType.BOOLEAN));
  }

  public static RowRule notNull(TableSchema table, Column column) {
    Expr value = new Expr.Field(column.id(), column.type());
    return new RowRule(
        table,
        SqlError.NULL_NOT_ALLOWED,
        "Column " + column.name(),
        "NOT NULL",
        new Expr.Call(Operator.IS_NULL, List.of(value), DataType.BOOLEAN));
  }

  /** What the next version of a table asks of its rows, and the current one does not. */
  public static List<RowRule> addedBy(TableSchema current, TableSchema next) {
    List<RowRule> rules = new ArrayList<>();
    for (Column column : next.columns()) {
      boolean mayBeNull =
          current.column(column.id()).map(Column::nullable).orElse(column.defaultValue() == null);
      if (mayBeNull && !column.nullable()) {
        rules.add(notNull(next, column));
      }
    }
    for (Check check : next.checks()) {
      Expr condition = check.condition().expr();
      if (current.checks().stream().noneMatch(old -> old.condition().expr().equals(condition))) {
        rules.add(of(next, check));
      }
    }
    return rules;
  }

  /** The columns that it reads. To read only. */
  public BitSet columnIds() {
    return columnIds;
  }

  /** Refuses the rows if one of them violates the rule as the commit leaves it. */
  public void require(RowChanges rows) {
    require(rows.affecting(columnIds).after());
  }

  /** Refuses the rows, if any, if one violates the rule. A column's index in them is its id. */
  public void require(Batch rows) {
    if (rows.rowCount() == 0) {
      return;
    }
    Batch violating;
    try {
      violating = violated.bind(bindings).filter(rows, new int[rows.rowCount()]);
    } catch (BennuException e) {
      throw e.at(name + " of " + table.name());
    }
    if (violating.rowCount() > 0) {
      throw error.with("%s of %s is %s, which does not allow the row with %s. Change that row."
          .formatted(name, table.name(), condition, describe(rows, violating.position(0))));
    }
  }

  /** The row's key, unless that is hidden, and the values that the rule reads. */
  private String describe(Batch rows, int position) {
    return table.visibleColumns().stream()
        .filter(column -> column.isKey() || columnIds.get(column.id()))
        .map(column -> column.name() + " = "
            + Values.toSql(rows.column(column.id()).box(column.type(), position)))
        .collect(Collectors.joining(", "));
  }
}
