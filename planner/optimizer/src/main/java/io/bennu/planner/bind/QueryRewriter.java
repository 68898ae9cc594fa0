package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.parser.SqlLimits;
import io.bennu.parser.SqlText;
import io.bennu.planner.expr.Types;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Copies a query into the form that Calcite is given, and refuses the clauses that Bennu lacks. */
final class QueryRewriter {
  private final SqlText text;
  private final Sources sources;
  private final ExpressionRewriter expressions;
  private int tableCount;

  QueryRewriter(SqlText text, int parameterCount, Sources sources) {
    this.text = text;
    this.sources = sources;
    this.expressions = new ExpressionRewriter(text, parameterCount, this);
  }

  ExpressionRewriter expressions() {
    return expressions;
  }

  SqlNode query(SqlNode query, Scope outer) {
    return expressions.nested(() -> query(query, outer, outer.inner()));
  }

  /** If the query is a SELECT, its tables are left in {@code own} for an ORDER BY around it. */
  private SqlNode query(SqlNode query, Scope outer, Scope own) {
    return switch (query.getKind()) {
      case SELECT -> select((SqlSelect) query, outer, own);
      case ORDER_BY -> ordered((SqlOrderBy) query, outer, own);
      case WITH -> with((SqlWith) query, outer);
      case VALUES -> values((SqlCall) query);
      case UNION -> {
        List<SqlNode> parts = Trees.flatten((SqlCall) query);
        yield Trees.balance(
            ((SqlCall) query).getOperator(), parts.stream().map(p -> query(p, outer)).toList());
      }
      default -> throw text.unsupported(Trees.describe(query), query);
    };
  }

  private SqlNode ordered(SqlOrderBy written, Scope outer, Scope own) {
    SqlParserPos position = written.getParserPosition();
    if (written.query instanceof SqlWith with) {
      SqlNode body =
          new SqlOrderBy(position, with.body, written.orderList, written.offset, written.fetch);
      return with(with.getParserPosition(), with.withList, body, outer);
    }
    SqlOrderBy ordered =
        written.offset instanceof SqlCall ? KeyOffset.expand(written, sources, text) : written;
    SqlNode query = ordered.query instanceof SqlOrderBy
        ? allOf(query(ordered.query, outer))
        : query(ordered.query, outer, own);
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
        yield call.getOperator().createCall(key.getParserPosition(), sortKey(call.operand(0), scope));
      }
      default -> positionOrValue(key, scope);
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
    if (count instanceof SqlNumericLiteral number
        && !(Constants.number(number) instanceof Long)) {
      throw SqlError.BAD_ARGUMENT.with(
          text.label(count) + text.at(count) + " is not a number of rows. Give a whole number.");
    }
    return count;
  }

  private SqlNode with(SqlWith with, Scope outer) {
    return with(with.getParserPosition(), with.withList, with.body, outer);
  }

  private SqlNode with(SqlParserPos position, SqlNodeList items, SqlNode body, Scope outer) {
    Scope scope = outer.inner();
    List<SqlNode> rewritten = new ArrayList<>();
    for (SqlNode node : items) {
      SqlWithItem item = (SqlWithItem) node;
      if (item.recursive.booleanValue()) {
        throw text.unsupported("WITH RECURSIVE", item);
      }
      int before = tableCount;
      SqlNode query = query(item.query, scope);
      scope.addWithQuery(item.name.getSimple(), Math.max(1, tableCount - before));
      rewritten.add(
          new SqlWithItem(item.getParserPosition(), item.name, item.columnList, query, item.recursive));
    }
    return new SqlWith(position, list(rewritten), query(body, scope));
  }

  /** Calcite would take long over many rows, so it is shown a table in their place. */
  private SqlNode values(SqlCall values) {
    List<List<Expr>> rows = new ArrayList<>();
    int width = ((SqlCall) values.operand(0)).operandCount();
    List<DataType> types = new ArrayList<>(Collections.nCopies(width, Types.OPEN));
    for (SqlNode node : values.getOperandList()) {
      List<Expr> row = expressions
          .values(((SqlCall) node).getOperandList())
          .orElseThrow(() -> text.unsupported("A subquery in VALUES", node));
      if (row.size() != width) {
        throw SqlError.INVALID_SQL.with(
            "The row" + text.at(node) + " has " + row.size() + " values, but the first has " + width + ".");
      }
      for (int i = 0; i < width; i++) {
        types.set(i, Types.common(types.get(i), row.get(i).type(), "VALUES"));
      }
      rows.add(row);
    }
    SqlParserPos position = values.getParserPosition();
    return allOf(new SqlIdentifier(sources.register(Columns.rows(types, rows)), position));
  }

  private static SqlNode allOf(SqlNode from) {
    return Trees.select(List.of(SqlIdentifier.star(from.getParserPosition())), from, null);
  }

  private SqlNode select(SqlSelect select, Scope outer, Scope scope) {
    SqlNode from = select.getFrom() == null ? null : from(select.getFrom(), outer, scope);
    List<SqlNode> items = new ArrayList<>();
    for (SqlNode item : select.getSelectList()) {
      addItem(item, scope, items);
    }
    SqlSelect copy = Trees.select(items, from, condition(select.getWhere(), scope));
    for (SqlNode item : select.getSelectList()) {
      if (item.getKind() == SqlKind.AS) {
        scope.addSelectAlias(((SqlCall) item).<SqlIdentifier>operand(1).getSimple());
      }
    }
    copy.setOperand(0, select.getOperandList().get(0)); // DISTINCT or ALL.
    SqlNodeList group = select.getGroup();
    if (group != null) {
      copy.setGroupBy(list(group.stream().map(key -> positionOrValue(key, scope)).toList()));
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
          expressions.rewrite(call.operand(0), scope), call.<SqlIdentifier>operand(1).getSimple()));
    } else {
      SqlNode value = expressions.rewrite(item, scope);
      items.add(value instanceof SqlIdentifier name && name.isSimple()
          ? value
          : Trees.alias(value, value instanceof SqlIdentifier name
              ? Source.label(name.names.get(1))
              : text.label(item)));
    }
  }

  private @Nullable SqlNode condition(@Nullable SqlNode condition, Scope scope) {
    return condition == null ? null : expressions.condition(condition, scope);
  }

  private SqlNode from(SqlNode from, Scope outer, Scope scope) {
    if (from instanceof SqlJoin join) {
      return expressions.nested(() -> join(join, outer, scope));
    }
    List<SqlNode> operands = new ArrayList<>(
        from.getKind() == SqlKind.AS ? ((SqlCall) from).getOperandList() : List.of(from));
    SqlNode item = operands.get(0);
    Source source = null;
    if (item instanceof SqlIdentifier name) {
      Integer withTables = name.isSimple() ? scope.withQuery(name.getSimple()).orElse(null) : null;
      tableCount += withTables == null ? 1 : withTables;
      SqlLimits.TABLES.check(tableCount);
      if (operands.size() == 1) {
        operands.add(name.getComponent(name.names.size() - 1));
      }
      if (withTables == null) {
        source = sources.table(name);
        operands.set(0, new SqlIdentifier(sources.register(source), name.getParserPosition()));
      }
    } else {
      operands.set(0, query(item, outer));
    }
    if (operands.size() == 1) {
      scope.addTable("", null);
      return operands.get(0);
    }
    // A list of column names after the alias hides the table's own.
    scope.addTable(((SqlIdentifier) operands.get(1)).getSimple(), operands.size() > 2 ? null : source);
    return SqlStdOperatorTable.AS.createCall(from.getParserPosition(), operands);
  }

  private SqlNode join(SqlJoin join, Scope outer, Scope scope) {
    SqlNode left = from(join.getLeft(), outer, scope);
    SqlNode right = from(join.getRight(), outer, scope);
    boolean on = join.getConditionType() == JoinConditionType.ON;
    return new SqlJoin(
        join.getParserPosition(),
        left,
        join.isNaturalNode(),
        join.getJoinTypeNode(),
        right,
        join.getConditionTypeNode(),
        on ? condition(join.getCondition(), scope) : join.getCondition());
  }

  private static SqlNodeList list(List<SqlNode> nodes) {
    return new SqlNodeList(nodes, SqlParserPos.ZERO);
  }
}
