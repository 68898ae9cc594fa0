package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.error.SqlError;
import io.bennu.parser.MissingFrom;
import io.bennu.parser.SqlText;
import io.bennu.planner.PlanningContext;
import java.util.ArrayList;
import java.util.List;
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
    return convert(query, outer, false);
  }

  /** See {@link DirectQuery#convert}. */
  ConvertedQuery convert(SqlNode query, Scope outer, boolean narrow) {
    SqlNode rewritten = query(query, outer);
    ConvertedQuery direct = DirectQuery.convert(rewritten, sources, text, narrow);
    return direct != null ? direct : RelTranslator.convert(rewritten, sources, text);
  }

  /** The copy of a query, which either converter takes. */
  SqlNode query(SqlNode query, Scope outer) {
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
    List<SqlNode> clauses = Lists.filter(ordered.orderList, RowLimit::isClause);
    List<SqlNode> keys = new ArrayList<>();
    for (SqlNode key : ordered.orderList) {
      if (!RowLimit.isClause(key)) {
        keys.addAll(sortKeys(key, own));
      }
    }
    SqlNode fetch = rowCount(ordered.fetch);
    if (!clauses.isEmpty()) {
      RowLimit limit = RowLimit.of(clauses, !keys.isEmpty(), expressions, outer.inner(), text);
      fetch = new SqlDynamicParam(sources.register(limit), position);
    }
    return new SqlOrderBy(position, query, Trees.list(keys), rowCount(ordered.offset), fetch);
  }

  /** A row value sorts by each of its values in turn. */
  private List<SqlNode> sortKeys(SqlNode key, Scope scope) {
    return switch (key.getKind()) {
      case DESCENDING, NULLS_FIRST, NULLS_LAST -> {
        SqlCall call = (SqlCall) key;
        yield Lists.map(
            sortKeys(call.operand(0), scope),
            value -> call.getOperator().createCall(key.getParserPosition(), value));
      }
      case ROW -> expressions.rewriteAll(Trees.row(key), scope, Clause.SELECT);
      default ->
        List.of(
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
    SqlIdentifier star = SqlIdentifier.star(written.getParserPosition());
    SqlNode table = from.add(rows, "", written, scope);
    return Trees.select(scope.star(star), table, null);
  }

  private SqlNode select(SqlSelect select, Scope outer, Scope scope) {
    scope.setWhere(select.getWhere());
    SqlNode written = select.getFrom();
    SqlNode tables = written == null || MissingFrom.isStandIn(written)
        ? null
        : from.rewrite(written, outer, scope);
    return new SelectClause(text, expressions, scope).rewrite(select, tables);
  }
}
