package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.parser.RowCounts;
import io.bennu.parser.SqlText;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import io.bennu.planner.unnest.RowNumbers;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Which of a query's rows its OFFSET and its LIMIT or FETCH keep. */
record RowLimit(@Nullable Expr offset, @Nullable Expr fetch, boolean withTies) {
  private static final Set<String> CALLS =
      Set.of(RowCounts.SKIP, RowCounts.TAKE, RowCounts.TAKE_WITH_TIES);

  /** Whether an item of ORDER BY is one of the calls that {@link RowCounts} puts there. */
  static boolean isClause(SqlNode item) {
    return item instanceof SqlCall call && CALLS.contains(call.getOperator().getName());
  }

  static RowLimit of(
      List<SqlNode> clauses,
      boolean sorted,
      ExpressionRewriter expressions,
      Scope scope,
      SqlText text) {
    Expr offset = null;
    Expr fetch = null;
    boolean withTies = false;
    for (SqlNode clause : clauses) {
      String name = ((SqlCall) clause).getOperator().getName();
      boolean skips = name.equals(RowCounts.SKIP);
      withTies |= name.equals(RowCounts.TAKE_WITH_TIES);
      if ((skips ? offset : fetch) != null) {
        throw text.unsupported("A second " + (skips ? "OFFSET" : "LIMIT or FETCH"), clause);
      } else if (withTies && !sorted) {
        throw SqlError.INVALID_SQL.with("WITH TIES" + text.at(clause) + " needs an ORDER BY.");
      }
      SqlNode written = ((SqlCall) clause).operand(0);
      Expr count = expressions
          .values(List.of(written), scope)
          .map(values -> Types.settle(values.get(0), DataType.BIGINT))
          .filter(value -> Exprs.isConstant(value) && value.type().category() == Category.INTEGER)
          .orElseThrow(() -> SqlError.BAD_ARGUMENT.with(text.label(written) + text.at(written)
              + " is not a number of rows. Give a whole number that reads no table."));
      offset = skips ? Types.convert(count, DataType.BIGINT) : offset;
      fetch = skips ? fetch : Types.convert(count, DataType.BIGINT);
    }
    return new RowLimit(offset, fetch, withTies);
  }

  /** Of the counts that a grammar takes, which are literals or question marks. */
  static RowLimit of(@Nullable Expr offset, @Nullable Expr fetch) {
    return new RowLimit(typed(offset), typed(fetch), false);
  }

  private static @Nullable Expr typed(@Nullable Expr count) {
    if (count instanceof Expr.Literal literal) {
      return new Expr.Literal(literal.value(), DataType.BIGINT);
    }
    return count == null ? null : Types.settle(count, DataType.BIGINT);
  }

  /** Sorts the rows, and keeps some. */
  Plan apply(Plan rows, List<Plan.SortKey> keys) {
    return LateValues.after(rows, keys, early -> cut(early, keys));
  }

  private Plan cut(Plan rows, List<Plan.SortKey> keys) {
    Plan kept = rows;
    Expr most = fetch;
    if (withTies && fetch != null) {
      kept = RowNumbers.firstWithTies(rows, keys, offset, fetch);
      // Only a count of none, or a negative one that is refused, is left for the limit.
      Expr none = Exprs.predicate(Operator.LESS, fetch, new Expr.Literal(1L, DataType.BIGINT));
      most = Exprs.call(
          Operator.CASE, DataType.BIGINT, none, fetch, new Expr.Literal(null, DataType.BIGINT));
    }
    Plan sorted = keys.isEmpty() ? kept : new Plan.Sort(kept, keys);
    return offset == null && most == null ? sorted : new Plan.Limit(sorted, offset, most);
  }
}
