package io.bennu.planner.bind;

import io.bennu.parser.PlainOperator;
import io.bennu.parser.StatementParser;
import io.bennu.planner.calcite.OpaqueOperator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Takes parse trees apart and puts them together. */
public final class Trees {
  private Trees() {}

  public static SqlSelect select(
      List<SqlNode> items, @Nullable SqlNode from, @Nullable SqlNode where) {
    return StatementParser.select(
        new SqlNodeList(items, items.get(0).getParserPosition()), from, where);
  }

  public static SqlNode alias(SqlNode value, String alias) {
    SqlParserPos position = value.getParserPosition();
    return PlainOperator.AS.createCall(position, value, new SqlIdentifier(alias, position));
  }

  static SqlNode unaliased(SqlNode item) {
    return item.getKind() == SqlKind.AS ? ((SqlCall) item).operand(0) : item;
  }

  static SqlNode call(SqlOperator operator, SqlNode... operands) {
    return operator.createCall(operands[0].getParserPosition(), operands);
  }

  static SqlNodeList list(List<SqlNode> nodes) {
    return new SqlNodeList(nodes, SqlParserPos.ZERO);
  }

  /** The AND of those copied conditions that are there. */
  static SqlNode allTrue(SqlParserPos position, @Nullable SqlNode first, @Nullable SqlNode second) {
    return OpaqueOperator.ALL_TRUE.createCall(
        position, Stream.of(first, second).filter(Objects::nonNull).toList());
  }

  /** {@code CASE WHEN condition THEN value END}. */
  static SqlNode onlyIf(SqlNode condition, SqlNode value) {
    return new SqlCase(
        value.getParserPosition(), null, list(List.of(condition)), list(List.of(value)), null);
  }

  public static boolean isStar(SqlNode item) {
    return item instanceof SqlIdentifier name && name.isStar();
  }

  /** The names in the expressions, outside of their subqueries. */
  static List<SqlIdentifier> names(List<SqlNode> expressions) {
    List<SqlIdentifier> names = new ArrayList<>();
    Deque<SqlNode> pending = new ArrayDeque<>(expressions);
    while (!pending.isEmpty()) {
      SqlNode next = pending.pop();
      if (next instanceof SqlIdentifier name) {
        names.add(name);
      } else if (next instanceof SqlNodeList list) {
        pending.addAll(list);
      } else if (next instanceof SqlCall call && !call.isA(SqlKind.QUERY)) {
        call.getOperandList().stream().filter(Objects::nonNull).forEach(pending::add);
      }
    }
    return names;
  }

  /** The operands of a run of one associative operator. It needs no stack, however long the run. */
  static List<SqlNode> flatten(SqlCall run) {
    List<SqlNode> operands = new ArrayList<>();
    Deque<SqlNode> pending = new ArrayDeque<>(List.of(run));
    while (!pending.isEmpty()) {
      SqlNode next = pending.pop();
      if (next instanceof SqlCall call
          && PlainOperator.same(call.getOperator(), run.getOperator())) {
        pending.push(call.operand(1));
        pending.push(call.operand(0));
      } else {
        operands.add(next);
      }
    }
    return operands;
  }

  /** Joins operands by an associative operator, in a tree of the least depth. */
  static SqlNode balance(SqlOperator operator, List<SqlNode> operands) {
    int half = operands.size() / 2;
    return half == 0
        ? operands.get(0)
        : call(
            operator,
            balance(operator, operands.subList(0, half)),
            balance(operator, operands.subList(half, operands.size())));
  }

  /** The values of a row value, or else the node itself. */
  static List<SqlNode> row(SqlNode node) {
    return node.getKind() == SqlKind.ROW ? ((SqlCall) node).getOperandList() : List.of(node);
  }

  /** Names a construct that is not supported, for the start of a sentence. */
  static String describe(SqlNode node) {
    return switch (node.getKind()) {
      case ROW -> "A row value outside a comparison";
      case INTERVAL -> "An interval that is not added to or subtracted from a date";
      default -> node instanceof SqlCall call ? call.getOperator().getName() : "The expression";
    };
  }
}
