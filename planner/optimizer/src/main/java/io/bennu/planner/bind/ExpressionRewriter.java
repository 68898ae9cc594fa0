package io.bennu.planner.bind;

import io.bennu.planner.PlanningContext;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.parser.SqlLimits;
import io.bennu.parser.SqlText;
import io.bennu.planner.bind.Subquery.Question;
import io.bennu.planner.bind.Subquery.Use;
import io.bennu.planner.calcite.OpaqueOperator;
import io.bennu.planner.expr.Comparisons;
import io.bennu.planner.expr.Operators;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/**
 * Copies an expression into the form that Calcite is given. Columns and aggregates stay as they
 * are, and all else becomes an {@link OpaqueOperator}.
 */
final class ExpressionRewriter {
  private final SqlText text;
  private final QueryRewriter queries;
  private final Calls calls;
  private final Map<List<Object>, OpaqueOperator> operators = new HashMap<>();
  private int subqueries;
  private int ownColumns;
  private int outerColumns;
  private int depth;
  private int size;

  ExpressionRewriter(SqlText text, int parameterCount, PlanningContext context, QueryRewriter queries) {
    this.text = text;
    this.queries = queries;
    this.calls = new Calls(text, parameterCount, context);
  }

  /** Runs a step that is one level deeper in the statement. */
  SqlNode nested(Supplier<SqlNode> step) {
    SqlLimits.DEPTH.check(++depth);
    SqlLimits.TOKENS.check(++size);
    SqlNode result = step.get();
    depth--;
    return result;
  }

  SqlNode condition(SqlNode node, Scope scope) {
    List<SqlNode> terms =
        node.getKind() == SqlKind.AND ? Trees.flatten((SqlCall) node) : List.of(node);
    return OpaqueOperator.ALL_TRUE.createCall(node.getParserPosition(), rewriteAll(terms, scope));
  }

  SqlNode rewrite(SqlNode node, Scope scope) {
    if (node instanceof SqlIdentifier name && !Calls.isClock(name)) {
      if (name.isStar()) {
        throw SqlError.SYNTAX.with("Syntax error" + text.at(node) + ": did not expect *.");
      }
      SqlNode column = scope.column(name);
      ownColumns += column instanceof SqlIdentifier ? 1 : 0;
      outerColumns += column instanceof SqlIdentifier ? 0 : 1;
      return column;
    }
    return nested(() -> {
      SqlNode structural =
          node instanceof SqlCall call ? structural(call, scope).orElse(null) : null;
      return structural == null ? opaque(node, calls.describe(node), scope) : structural;
    });
  }

  /** Types expressions that can read no column. Empty if one holds a subquery. */
  Optional<List<Expr>> values(List<SqlNode> nodes) {
    List<Expr> values = new ArrayList<>(nodes.size());
    for (SqlNode node : nodes) {
      Optional<Expr> value = Constants.isPlain(node)
          ? Optional.of(Constants.of(node, text))
          : value(rewrite(node, Scope.outermost(text))).map(RexTranslator::bounded);
      if (value.isEmpty()) {
        return Optional.empty();
      }
      values.add(value.get());
    }
    return Optional.of(values);
  }

  private Optional<Expr> value(SqlNode rewritten) {
    if (rewritten instanceof SqlIdentifier name) {
      throw SqlError.UNKNOWN_COLUMN.with("Column " + name + text.at(name)
          + " cannot be read here. If it is meant as text, put it in single quotes.");
    }
    SqlCall call = (SqlCall) rewritten;
    if (call.getOperator().isAggregator() || call.getKind() == SqlKind.FILTER) {
      throw SqlError.INVALID_SQL.with(
          "The aggregate" + text.at(call) + " has no rows to read. Put it in a SELECT.");
    }
    if (call.getOperator() instanceof Subquery) {
      return Optional.empty();
    }
    List<Expr> operands = new ArrayList<>();
    call.getOperandList().forEach(operand -> value(operand).ifPresent(operands::add));
    return operands.size() < call.operandCount()
        ? Optional.empty()
        : Optional.of(((OpaqueOperator) call.getOperator()).builder().build(operands));
  }

  private SqlNode opaque(SqlNode node, Calls.Meaning meaning, Scope scope) {
    OpaqueOperator operator = operators.computeIfAbsent(
        meaning.identity(),
        identity ->
            new OpaqueOperator("$" + operators.size(), meaning.stable(), meaning.builder()));
    return operator.createCall(node.getParserPosition(), rewriteAll(meaning.operands(), scope));
  }

  private List<SqlNode> rewriteAll(List<SqlNode> nodes, Scope scope) {
    return nodes.stream().map(node -> rewrite(node, scope)).toList();
  }

  /** Empty for a call that is a plain function of its operands. */
  private Optional<SqlNode> structural(SqlCall call, Scope scope) {
    if (call.isA(SqlKind.QUERY)) {
      return Optional.of(
          subquery(call, new Question(Use.VALUE, false, Operator.EQUAL, 0), List.of(), scope));
    }
    return switch (call.getKind()) {
      case AND -> Optional.of(condition(call, scope));
      case EXISTS -> Optional.of(exists(call, false, scope));
      case NOT ->
        call.operand(0).getKind() == SqlKind.EXISTS
            ? Optional.of(exists(call.operand(0), true, scope))
            : Optional.empty();
      case IN, NOT_IN, SOME, ALL ->
        call.operand(1) instanceof SqlNodeList
            ? Optional.empty()
            : Optional.of(quantified(call, scope));
      case FILTER ->
        Optional.of(call.getOperator()
            .createCall(
                call.getParserPosition(),
                aggregate(call.operand(0), scope)
                    .orElseThrow(() -> text.unsupported("FILTER on this function", call)),
                condition(call.operand(1), scope)));
      default -> aggregate(call, scope);
    };
  }

  private SqlNode exists(SqlCall call, boolean negated, Scope scope) {
    return subquery(
        call.operand(0), new Question(Use.EXISTS, negated, Operator.EQUAL, 0), List.of(), scope);
  }

  /** IN is = ANY, and a comparison holds for ALL if its opposite does not hold for ANY. */
  private SqlNode quantified(SqlCall call, Scope scope) {
    Operator comparison = call.getOperator() instanceof SqlQuantifyOperator quantifier
        ? Operators.comparison(quantifier.comparisonKind).orElseThrow()
        : Operator.EQUAL;
    boolean all = call.getKind() == SqlKind.ALL;
    List<SqlNode> row = Trees.row(call.operand(0));
    Question question = new Question(
        Use.ANY,
        all || call.getKind() == SqlKind.NOT_IN,
        all ? Comparisons.opposite(comparison) : comparison,
        row.size());
    return subquery(call.operand(1), question, rewriteAll(row, scope), scope);
  }

  private SqlNode subquery(SqlNode query, Question question, List<SqlNode> row, Scope scope) {
    String name = "$SUBQUERY" + subqueries++;
    OuterColumns read = new OuterColumns(name);
    ConvertedQuery converted = queries.convert(query, scope.across(read));
    int wanted = Math.max(1, row.size());
    if (question.use() != Use.EXISTS && converted.labels().size() != wanted) {
      throw SqlError.INVALID_SQL.with("The subquery%s selects %d columns, but must select %d here."
          .formatted(text.at(query), converted.labels().size(), wanted));
    }
    List<SqlNode> operands = new ArrayList<>(row);
    operands.addAll(read.names());
    return new Subquery(name, question, converted, read)
        .createCall(query.getParserPosition(), operands);
  }

  private Optional<SqlNode> aggregate(SqlCall call, Scope scope) {
    return Aggregates.find(call.getOperator().getName()).map(function -> {
      if (call.operandCount() != 1) {
        throw text.unsupported(function.getName() + " of " + call.operandCount() + " values", call);
      }
      int own = ownColumns;
      int outer = outerColumns;
      SqlNode argument = call.isCountStar() ? call.operand(0) : rewrite(call.operand(0), scope);
      if (own == ownColumns && outer != outerColumns) {
        throw text.unsupported("In a subquery, an aggregate of the query around it", call);
      }
      return function.createCall(call.getFunctionQuantifier(), call.getParserPosition(), argument);
    });
  }
}
