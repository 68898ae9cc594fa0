package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.parser.SqlLimits;
import io.bennu.parser.SqlText;
import io.bennu.planner.calcite.OpaqueOperator;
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
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Copies an expression into the form that Calcite is given. Only columns, aggregates, subqueries,
 * AND and = stay as they are, because Calcite needs those to turn subqueries into joins. All else
 * becomes an {@link OpaqueOperator}.
 */
final class ExpressionRewriter {
  private final SqlText text;
  private final QueryRewriter queries;
  private final Calls calls;
  private final Map<List<Object>, OpaqueOperator> operators = new HashMap<>();
  private boolean sawSubquery;
  private int depth;
  private int size;

  ExpressionRewriter(SqlText text, int parameterCount, QueryRewriter queries) {
    this.text = text;
    this.queries = queries;
    this.calls = new Calls(text, parameterCount);
  }

  boolean sawSubquery() {
    return sawSubquery;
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
    SqlNode value = rewrite(node, scope);
    return switch (value.getKind()) {
      case AND, EQUALS, EXISTS, IN, SOME, ALL -> value;
      default -> Trees.call(OpaqueOperator.CONDITION, value);
    };
  }

  SqlNode rewrite(SqlNode node, Scope scope) {
    if (node instanceof SqlIdentifier name && !Calls.isClock(name)) {
      if (name.isStar()) {
        throw SqlError.SYNTAX.with("Syntax error" + text.at(node) + ": did not expect *.");
      }
      return scope.column(name);
    }
    return nested(() -> {
      SqlNode structural = node instanceof SqlCall call ? structural(call, scope).orElse(null) : null;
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
    Optional<Operators.Builder> builder = call.getOperator() instanceof OpaqueOperator opaque
        ? Optional.of(opaque.builder())
        : Operators.find(call.getKind());
    if (builder.isEmpty()) {
      return Optional.empty();
    }
    List<Expr> operands = new ArrayList<>();
    call.getOperandList().forEach(operand -> value(operand).ifPresent(operands::add));
    return builder.filter(b -> operands.size() == call.operandCount()).map(b -> b.build(operands));
  }

  private SqlNode opaque(SqlNode node, Calls.Meaning meaning, Scope scope) {
    OpaqueOperator operator = operators.computeIfAbsent(
        meaning.identity(),
        identity -> new OpaqueOperator("$" + operators.size(), meaning.stable(), meaning.builder()));
    return operator.createCall(node.getParserPosition(), rewriteAll(meaning.operands(), scope));
  }

  private List<SqlNode> rewriteAll(List<SqlNode> nodes, Scope scope) {
    return nodes.stream().map(node -> rewrite(node, scope)).toList();
  }

  private Optional<SqlNode> structural(SqlCall call, Scope scope) {
    if (call.isA(SqlKind.QUERY)) {
      return Optional.of(subquery(call, scope));
    }
    return switch (call.getKind()) {
      case AND ->
        Optional.of(Trees.balance(
            SqlStdOperatorTable.AND,
            Trees.flatten(call).stream().map(term -> condition(term, scope)).toList()));
      case EQUALS ->
        call.getOperandList().stream().anyMatch(operand -> operand.getKind() == SqlKind.ROW)
            ? Optional.empty()
            : Optional.of(sameOperator(call, rewriteAll(call.getOperandList(), scope)));
      case EXISTS -> Optional.of(sameOperator(call, List.of(subquery(call.operand(0), scope))));
      case IN, SOME, ALL -> quantified(call, scope);
      case FILTER ->
        Optional.of(sameOperator(
            call,
            List.of(
                aggregate(call.operand(0), scope)
                    .orElseThrow(() -> text.unsupported("FILTER on a plain function", call)),
                condition(call.operand(1), scope))));
      default -> aggregate(call, scope);
    };
  }

  private Optional<SqlNode> quantified(SqlCall call, Scope scope) {
    if (call.operand(1) instanceof SqlNodeList) {
      return Optional.empty();
    }
    SqlNode left = call.operand(0);
    SqlNode subject = left.getKind() == SqlKind.ROW
        ? sameOperator((SqlCall) left, rewriteAll(Trees.row(left), scope))
        : rewrite(left, scope);
    return Optional.of(sameOperator(call, List.of(subject, subquery(call.operand(1), scope))));
  }

  private SqlNode subquery(SqlNode query, Scope scope) {
    sawSubquery = true;
    return queries.query(query, scope);
  }

  private Optional<SqlNode> aggregate(SqlCall call, Scope scope) {
    return Aggregates.find(call.getOperator().getName()).map(function -> {
      if (call.operandCount() != 1) {
        throw text.unsupported(function.getName() + " of " + call.operandCount() + " values", call);
      }
      SqlNode argument = call.operand(0);
      return function.createCall(
          call.getFunctionQuantifier(),
          call.getParserPosition(),
          call.isCountStar() ? argument : rewrite(argument, scope));
    });
  }

  private static SqlNode sameOperator(SqlCall call, List<SqlNode> operands) {
    return call.getOperator().createCall(call.getParserPosition(), operands);
  }
}
