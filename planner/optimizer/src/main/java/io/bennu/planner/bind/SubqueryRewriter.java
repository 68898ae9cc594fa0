package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Operator;
import io.bennu.parser.SqlLimits;
import io.bennu.parser.SqlText;
import io.bennu.planner.bind.Subquery.Question;
import io.bennu.planner.bind.Subquery.Use;
import io.bennu.planner.expr.Comparisons;
import io.bennu.planner.expr.Operators;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/** Copies the expressions that ask something of a subquery, as calls of a {@link Subquery}. */
final class SubqueryRewriter {
  private final SqlText text;
  private final QueryRewriter queries;

  SubqueryRewriter(SqlText text, QueryRewriter queries) {
    this.text = text;
    this.queries = queries;
  }

  /** Empty for any other call. */
  Optional<SqlNode> rewrite(SqlCall call, Scope scope, Clause clause) {
    if (call.isA(SqlKind.QUERY)) {
      return ask(call, new Question(Use.VALUE, false, Operator.EQUAL, 0), List.of(), scope);
    }
    return switch (call.getKind()) {
      case EXISTS -> exists(call, false, scope);
      case NOT ->
        call.operand(0).getKind() == SqlKind.EXISTS
            ? exists(call.operand(0), true, scope)
            : Optional.empty();
      case IN, NOT_IN, SOME, ALL ->
        call.operand(1) instanceof SqlNodeList ? Optional.empty() : quantified(call, scope, clause);
      default ->
        Operators.comparison(call.getKind()).flatMap(kind -> compareRow(kind, call, scope, clause));
    };
  }

  private Optional<SqlNode> exists(SqlCall call, boolean negated, Scope scope) {
    return ask(
        call.operand(0), new Question(Use.EXISTS, negated, Operator.EQUAL, 0), List.of(), scope);
  }

  /** IN is = ANY, and a comparison holds for ALL if its opposite does not hold for ANY. */
  private Optional<SqlNode> quantified(SqlCall call, Scope scope, Clause clause) {
    Operator comparison = call.getOperator() instanceof SqlQuantifyOperator quantifier
        ? Operators.comparison(quantifier.comparisonKind).orElseThrow()
        : Operator.EQUAL;
    boolean all = call.getKind() == SqlKind.ALL;
    List<SqlNode> row = row(call.operand(0), scope, clause);
    Question question = new Question(
        Use.ANY,
        all || call.getKind() == SqlKind.NOT_IN,
        all ? Comparisons.opposite(comparison) : comparison,
        row.size());
    return ask(call.operand(1), question, row, scope);
  }

  private Optional<SqlNode> compareRow(
      Operator comparison, SqlCall call, Scope scope, Clause clause) {
    int side = call.operand(0).getKind() == SqlKind.ROW ? 0 : 1;
    SqlNode query = call.operand(1 - side);
    if (call.operand(side).getKind() != SqlKind.ROW || !query.isA(SqlKind.QUERY)) {
      return Optional.empty();
    }
    List<SqlNode> row = row(call.operand(side), scope, clause);
    Operator operator = side == 0 ? comparison : comparison.mirror();
    return ask(query, new Question(Use.ROW, false, operator, row.size()), row, scope);
  }

  private List<SqlNode> row(SqlNode row, Scope scope, Clause clause) {
    SqlLimits.DEPTH.check(2L * Trees.row(row).size()); // Each value nests an AND in an OR.
    return queries.expressions().rewriteAll(Trees.row(row), scope, clause);
  }

  private Optional<SqlNode> ask(SqlNode query, Question question, List<SqlNode> row, Scope scope) {
    OuterColumns read = queries.expressions().newOuterColumns();
    ConvertedQuery converted = queries.convert(query, scope.across(read));
    int wanted = Math.max(1, row.size());
    if (question.use() != Use.EXISTS && converted.labels().size() != wanted) {
      throw SqlError.INVALID_SQL.with("The subquery%s selects %d columns, but must select %d here."
          .formatted(text.at(query), converted.labels().size(), wanted));
    }
    List<SqlNode> operands = new ArrayList<>(row);
    operands.addAll(read.names());
    return Optional.of(
        new Subquery(question, converted, read).createCall(query.getParserPosition(), operands));
  }
}
