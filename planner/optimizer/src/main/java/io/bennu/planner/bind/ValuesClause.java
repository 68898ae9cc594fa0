package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.parser.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;

/** Binds VALUES as a query. Only a row with a subquery or an outer column goes through Calcite. */
final class ValuesClause {
  private ValuesClause() {}

  static Derived bind(
      SqlCall values, Scope scope, ExpressionRewriter expressions, FromClause from, SqlText text) {
    int width = ((SqlCall) values.operand(0)).operandCount();
    List<Derived> parts = new ArrayList<>();
    List<List<Expr>> run = new ArrayList<>();
    for (SqlNode node : values.getOperandList()) {
      List<SqlNode> row = ((SqlCall) node).getOperandList();
      if (row.size() != width) {
        throw SqlError.INVALID_SQL.with("The row" + text.at(node) + " has " + row.size()
            + " values, but the first has " + width + ".");
      }
      Optional<List<Expr>> plain = expressions.values(row, scope.inner());
      if (plain.isPresent()) {
        run.add(plain.get());
      } else {
        endRun(run, parts);
        parts.add(from.derive(Trees.select(row, null, null), scope));
      }
    }
    endRun(run, parts);
    return new Derived(
        Derived.numbered(width),
        () -> SetOperations.union(parts.stream().map(part -> part.plan().get()).toList(), true),
        parts.stream().mapToInt(part -> Math.max(1, part.tableCount())).sum());
  }

  private static void endRun(List<List<Expr>> run, List<Derived> parts) {
    if (!run.isEmpty()) {
      Plan rows = Columns.rows(List.copyOf(run));
      parts.add(new Derived(List.of(), () -> rows, 1));
      run.clear();
    }
  }
}
