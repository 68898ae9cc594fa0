package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.parser.MissingFrom;
import io.bennu.parser.SqlText;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.calcite.CalciteSession;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Copies a query into the form that Calcite is given, and refuses the clauses that Bennu lacks. */
final class QueryRewriter {
  private final SqlText text;
  private final Sources sources;
  private final ExpressionRewriter expressions;
  private final FromClause from;
  private final WithClause withClause;

  QueryRewriter(SqlText text, int parameterCount, PlanningContext context, Sources sources) {
    this.text = text;
    this.sources = sources;
    this.expressions = new ExpressionRewriter(text, parameterCount, context, this);
    this.from = new FromClause(text, sources, this);
    this.withClause = new WithClause(text, from);
  }

  ExpressionRewriter expressions() {
    return expressions;
  }

  ConvertedQuery convert(SqlNode query, Scope outer) {
    SqlNode rewritten = query(query, outer);
    try {
      return new ConvertedQuery(
          new CalciteSession(sources.rowTypes()).convertQuery(rewritten), sources);
    } catch (CalciteContextException e) {
      throw ValidationErrors.translate(e, text, sources.tableNames());
    }
  }

  private SqlNode query(SqlNode query, Scope outer) {
    return expressions.nested(() -> query(query, outer, outer.inner()));
  }

  /** If the query is a SELECT, its tables are left in {@code own} for an ORDER BY around it. */
  private SqlNode query(SqlNode query, Scope outer, Scope own) {
    return switch (query.getKind()) {
      case SELECT -> select((SqlSelect) query, outer, own);
      case ORDER_BY -> ordered((SqlOrderBy) query, outer, own);
      case WITH -> query(((SqlWith) query).body, withClause.bind((SqlWith) query, outer));
      case VALUES ->
        allOf(ValuesClause.bind((SqlCall) query, outer, expressions, from, text), query, own);
      case UNION, INTERSECT, EXCEPT -> {
        List<SqlNode> parts = query.getKind() == SqlKind.EXCEPT
            ? ((SqlCall) query).getOperandList()
            : Trees.flatten((SqlCall) query);
        yield Trees.balance(
            ((SqlCall) query).getOperator(),
            parts.stream().map(p -> query(p, outer)).toList());
      }
      default -> throw text.unsupported(Trees.describe(query), query);
    };
  }

  private SqlNode ordered(SqlOrderBy written, Scope outer, Scope own) {
    SqlParserPos position = written.getParserPosition();
    if (written.query instanceof SqlWith with) {
      SqlNode body =
          new SqlOrderBy(position, with.body, written.orderList, written.offset, written.fetch);
      return query(body, withClause.bind(with, outer));
    }
    SqlOrderBy ordered = written.offset instanceof SqlCall
        ? KeyOffset.expand(written, outer, sources, text)
        : written;
    SqlNode query = ordered.query instanceof SqlSelect
        ? query(ordered.query, outer, own)
        : allOf(from.derive(ordered.query, outer), ordered.query, own);
    own.startSorting();
    List<SqlNode> clauses =
        ordered.orderList.stream().filter(RowLimit::isClause).toList();
    List<SqlNode> keys = ordered.orderList.stream()
        .filter(key -> !RowLimit.isClause(key))
        .flatMap(key -> sortKeys(key, own))
        .toList();
    SqlNode fetch = rowCount(ordered.fetch);
    if (!clauses.isEmpty()) {
      RowLimit limit = RowLimit.of(clauses, !keys.isEmpty(), expressions, outer.inner(), text);
      fetch = new SqlDynamicParam(sources.register(limit), position);
    }
    return new SqlOrderBy(position, query, Trees.list(keys), rowCount(ordered.offset), fetch);
  }

  /** A row value sorts by each of its values in turn. */
  private Stream<SqlNode> sortKeys(SqlNode key, Scope scope) {
    return switch (key.getKind()) {
      case DESCENDING, NULLS_FIRST, NULLS_LAST -> {
        SqlCall call = (SqlCall) key;
        yield sortKeys(call.operand(0), scope)
            .map(value -> call.getOperator().createCall(key.getParserPosition(), value));
      }
      case ROW ->
        Trees.row(key).stream().map(value -> expressions.rewrite(value, scope, Clause.SELECT));
      default ->
        Stream.of(
            key instanceof SqlIdentifier name && scope.isSelectAlias(name)
                ? key
                : expressions.positionOrValue(key, scope, Clause.SELECT));
    };
  }

  private @Nullable SqlNode rowCount(@Nullable SqlNode count) {
    if (count instanceof SqlNumericLiteral number && !(Constants.number(number) instanceof Long)) {
      throw SqlError.BAD_ARGUMENT.with(
          text.label(count) + text.at(count) + " is not a number of rows. Give a whole number.");
    }
    return count;
  }

  private SqlNode allOf(Derived rows, SqlNode written, Scope scope) {
    SqlNode star = SqlIdentifier.star(written.getParserPosition());
    return Trees.select(List.of(star), from.add(rows, "", written, scope), null);
  }

  private SqlNode select(SqlSelect select, Scope outer, Scope scope) {
    SqlNode written = select.getFrom();
    SqlNode tables = written == null || MissingFrom.isStandIn(written)
        ? null
        : from.rewrite(written, outer, scope);
    return new SelectClause(text, expressions, scope).rewrite(select, tables);
  }
}
