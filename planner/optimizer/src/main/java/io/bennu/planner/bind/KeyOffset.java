package io.bennu.planner.bind;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.AND;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.DESC;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.EQUALS;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.GREATER_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NOT_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.IS_NULL;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.LESS_THAN;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.NULLS_LAST;
import static org.apache.calcite.sql.fun.SqlStdOperatorTable.OR;

import io.bennu.api.Lists;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan.SortKey;
import io.bennu.parser.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/** Rewrites {@code OFFSET (key columns) = (values)} as a condition for the rows after that key. */
final class KeyOffset {
  private KeyOffset() {}

  static SqlOrderBy expand(SqlOrderBy ordered, Scope scope, Sources sources, SqlText text) {
    SqlCall offset = (SqlCall) Objects.requireNonNull(ordered.offset);
    if (!(ordered.query instanceof SqlSelect select)
        || select.isDistinct()
        || select.getGroup() != null
        || select.getFrom() == null
        || select.getFrom() instanceof SqlJoin
        || !(TableReference.of(select.getFrom(), text).rows() instanceof SqlIdentifier table)
        || scope.withQuery(table).isPresent()) {
      throw invalid(text, offset, "needs a query of one table, without DISTINCT or GROUP BY");
    }
    List<KeyPart> key = sources.relation(table).key();
    if (key.isEmpty()) {
      throw invalid(text, offset, "needs a table with a primary key");
    }
    List<SqlNode> columns =
        Trees.row(offset.getKind() == SqlKind.EQUALS ? offset.operand(0) : offset);
    if (offset.getKind() != SqlKind.EQUALS
        || columns.size() != key.size()
        || Trees.row(offset.operand(1)).size() != key.size()
        || !namesKey(columns, key)) {
      List<String> names = key.stream().map(part -> part.column().name()).toList();
      throw invalid(
          text, offset, "must be written as (" + String.join(", ", names) + ") = (values)");
    }
    if (!namesKey(ordered.orderList, key)) {
      throw invalid(
          text, offset, "needs an ORDER BY that lists the key from its first column, or none");
    }
    List<SortKey> order = order(ordered.orderList, key);
    List<SqlNode> values = Trees.row(offset.operand(1));
    SqlNode after = null;
    SqlNodeList orderList = new SqlNodeList(offset.getParserPosition());
    for (int i = key.size() - 1; i >= 0; i--) {
      SortKey sort = order.get(i);
      SqlNode column = columns.get(i);
      after = after(column, values.get(i), sort, key.get(i).column().nullable(), after);
      SqlNode directed = sort.descending() ? Trees.call(DESC, column) : column;
      orderList.add(0, sort.nullsFirst() ? directed : Trees.call(NULLS_LAST, directed));
    }
    SqlNode where = select.getWhere();
    select.setWhere(where == null ? after : Trees.call(AND, where, Objects.requireNonNull(after)));
    return new SqlOrderBy(ordered.getParserPosition(), select, orderList, null, ordered.fetch);
  }

  private static boolean namesKey(List<SqlNode> items, List<KeyPart> key) {
    for (int i = 0; i < items.size(); i++) {
      if (i == key.size()
          || !(SortItem.of(items.get(i)).value() instanceof SqlIdentifier name)
          || !Lists.last(name.names).equals(key.get(i).column().name())) {
        return false;
      }
    }
    return true;
  }

  /** The order of each key part. Those that ORDER BY leaves out go on in the same direction. */
  private static List<SortKey> order(List<SqlNode> items, List<KeyPart> key) {
    List<SortKey> order = new ArrayList<>();
    boolean reverse = false;
    for (int i = 0; i < key.size(); i++) {
      if (i < items.size()) {
        SortItem item = SortItem.of(items.get(i));
        reverse = item.descending() != key.get(i).descending();
        order.add(new SortKey(i, item.descending(), item.nullsFirst()));
      } else {
        order.add(new SortKey(i, key.get(i).descending() != reverse, !reverse));
      }
    }
    return order;
  }

  /** The rows whose part comes after the value, or ties with it and meets {@code onTie}. */
  private static SqlNode after(
      SqlNode column, SqlNode value, SortKey sort, boolean nullable, @Nullable SqlNode onTie) {
    SqlNode later = Trees.call(sort.descending() ? LESS_THAN : GREATER_THAN, column, value);
    SqlNode tied = Trees.call(EQUALS, column, value);
    if (nullable) {
      SqlNode missing = sort.nullsFirst() ? value : column;
      SqlNode present = sort.nullsFirst() ? column : value;
      later = Trees.call(
          OR,
          later,
          Trees.call(AND, Trees.call(IS_NULL, missing), Trees.call(IS_NOT_NULL, present)));
      tied = Trees.call(
          OR, tied, Trees.call(AND, Trees.call(IS_NULL, value), Trees.call(IS_NULL, column)));
    }
    return onTie == null ? later : Trees.call(OR, later, Trees.call(AND, tied, onTie));
  }

  private static BennuException invalid(SqlText text, SqlNode offset, String problem) {
    return SqlError.INVALID_SQL.with("The key OFFSET" + text.at(offset) + " " + problem + ".");
  }
}
