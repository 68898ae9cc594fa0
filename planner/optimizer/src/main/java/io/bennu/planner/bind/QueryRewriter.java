package io.bennu.planner.bind;

import io.bennu.planner.PlanningContext;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.parser.MissingFrom;
import io.bennu.parser.SqlText;
import io.bennu.planner.calcite.CalciteSession;
import io.bennu.planner.expr.Types;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Copies a query into the form that Calcite is given, and refuses the clauses that Bennu lacks. */
final class QueryRewriter {
  private final SqlText text;
  private final Sources sources;
  private final ExpressionRewriter expressions;
  private final FromClause from;

  QueryRewriter(SqlText text, int parameterCount, PlanningContext context, Sources sources) {
    this.text = text;
    this.sources = sources;
    this.expressions = new ExpressionRewriter(text, parameterCount, context, this);
    this.from = new FromClause(text, sources, this);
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
      case WITH -> query(((SqlWith) query).body, with((SqlWith) query, outer));
      case VALUES -> allOf(values((SqlCall) query), query, own);
      case UNION -> {
        List<SqlNode> parts = Trees.flatten((SqlCall) query);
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
      return query(body, with(with, outer));
    }
    SqlOrderBy ordered = written.offset instanceof SqlCall
        ? KeyOffset.expand(written, outer, sources, text)
        : written;
    SqlNode query = ordered.query instanceof SqlSelect
        ? query(ordered.query, outer, own)
        : allOf(from.derive(ordered.query, outer), ordered.query, own);
    own.startSorting();
    return new SqlOrderBy(
        position,
        query,
        list(ordered.orderList.stream().map(key -> sortKey(key, own)).toList()),
        rowCount(ordered.offset),
        rowCount(ordered.fetch));
  }

  private SqlNode sortKey(SqlNode key, Scope scope) {
    return switch (key.getKind()) {
      case DESCENDING, NULLS_FIRST, NULLS_LAST -> {
        SqlCall call = (SqlCall) key;
        yield call.getOperator()
            .createCall(key.getParserPosition(), sortKey(call.operand(0), scope));
      }
      default ->
        key instanceof SqlIdentifier name && scope.isSelectAlias(name)
            ? key
            : positionOrValue(key, scope);
    };
  }

  private SqlNode positionOrValue(SqlNode key, Scope scope) {
    if (key instanceof SqlNumericLiteral number) {
      if (!number.isInteger() || number.getValueAs(BigDecimal.class).precision() > 9) {
        throw SqlError.INVALID_SQL.with(
            text.label(key) + text.at(key) + " is not the position of a selected column.");
      }
      return key;
    }
    return expressions.rewrite(key, scope);
  }

  private @Nullable SqlNode rowCount(@Nullable SqlNode count) {
    if (count instanceof SqlNumericLiteral number && !(Constants.number(number) instanceof Long)) {
      throw SqlError.BAD_ARGUMENT.with(
          text.label(count) + text.at(count) + " is not a number of rows. Give a whole number.");
    }
    return count;
  }

  /** The scope in which the WITH queries can be named. */
  private Scope with(SqlWith with, Scope outer) {
    Scope scope = outer.inner();
    for (SqlNode node : with.withList) {
      SqlWithItem item = (SqlWithItem) node;
      if (item.recursive.booleanValue()) {
        throw text.unsupported("WITH RECURSIVE", item);
      }
      List<SqlNode> columns = item.columnList == null ? List.of() : item.columnList;
      scope.addWithQuery(
          item.name.getSimple(), from.renamed(from.derive(item.query, scope), columns));
    }
    return scope;
  }

  private FromClause.Derived values(SqlCall values) {
    List<List<Expr>> rows = new ArrayList<>();
    int width = ((SqlCall) values.operand(0)).operandCount();
    List<DataType> types = new ArrayList<>(Collections.nCopies(width, Types.OPEN));
    for (SqlNode node : values.getOperandList()) {
      List<Expr> row = expressions
          .values(((SqlCall) node).getOperandList())
          .orElseThrow(() -> text.unsupported("A subquery in VALUES", node));
      if (row.size() != width) {
        throw SqlError.INVALID_SQL.with("The row" + text.at(node) + " has " + row.size()
            + " values, but the first has " + width + ".");
      }
      for (int i = 0; i < width; i++) {
        types.set(i, Types.common(types.get(i), row.get(i).type(), "VALUES"));
      }
      rows.add(row);
    }
    Plan plan = Columns.rows(types, rows);
    return new FromClause.Derived(
        IntStream.rangeClosed(1, width).mapToObj(i -> "COLUMN" + i).toList(), () -> plan, 1);
  }

  private SqlNode allOf(FromClause.Derived rows, SqlNode written, Scope scope) {
    SqlNode star = SqlIdentifier.star(written.getParserPosition());
    return Trees.select(List.of(star), from.add(rows, "", written, scope), null);
  }

  private SqlNode select(SqlSelect select, Scope outer, Scope scope) {
    SqlNode written = select.getFrom();
    SqlNode tables = written == null || MissingFrom.isStandIn(written)
        ? null
        : from.rewrite(written, outer, scope);
    List<SqlNode> items = new ArrayList<>();
    for (SqlNode item : select.getSelectList()) {
      addItem(item, scope, items);
    }
    SqlSelect copy = Trees.select(items, tables, condition(select.getWhere(), scope));
    for (SqlNode item : select.getSelectList()) {
      if (item.getKind() == SqlKind.AS) {
        scope.addSelectAlias(((SqlCall) item).<SqlIdentifier>operand(1).getSimple());
      }
    }
    copy.setOperand(0, select.getOperandList().get(0)); // DISTINCT or ALL.
    SqlNodeList group = select.getGroup();
    if (group != null) {
      copy.setGroupBy(
          list(group.stream().map(key -> positionOrValue(key, scope)).toList()));
    }
    copy.setHaving(condition(select.getHaving(), scope));
    return copy;
  }

  private void addItem(SqlNode item, Scope scope, List<SqlNode> items) {
    if (item instanceof SqlIdentifier name && name.isStar()) {
      items.addAll(scope.star(name));
    } else if (item.getKind() == SqlKind.AS) {
      SqlCall call = (SqlCall) item;
      items.add(Trees.alias(
          expressions.rewrite(call.operand(0), scope),
          call.<SqlIdentifier>operand(1).getSimple()));
    } else {
      String label = item instanceof SqlIdentifier name
          ? name.names.get(name.names.size() - 1)
          : text.label(item);
      items.add(Trees.alias(expressions.rewrite(item, scope), label));
    }
  }

  private @Nullable SqlNode condition(@Nullable SqlNode condition, Scope scope) {
    return condition == null ? null : expressions.condition(condition, scope);
  }

  private static SqlNodeList list(List<SqlNode> nodes) {
    return new SqlNodeList(nodes, SqlParserPos.ZERO);
  }
}
