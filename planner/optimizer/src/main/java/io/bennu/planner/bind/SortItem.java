package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.OrderKey;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** One item of an ORDER BY, as it was written. */
record SortItem(SqlNode value, boolean descending, boolean nullsFirst) {
  static SortItem of(SqlNode item) {
    boolean last = item.getKind() == SqlKind.NULLS_LAST;
    boolean placesNulls = last || item.getKind() == SqlKind.NULLS_FIRST;
    SqlNode directed = placesNulls ? ((SqlCall) item).operand(0) : item;
    boolean descending = directed.getKind() == SqlKind.DESCENDING;
    return new SortItem(descending ? ((SqlCall) directed).operand(0) : directed, descending, !last);
  }

  static List<SortItem> allOf(List<SqlNode> items) {
    return Lists.map(items, SortItem::of);
  }

  /** All of the item but its value, for telling calls apart. */
  List<Boolean> direction() {
    return List.of(descending, nullsFirst);
  }

  /** The items, with these values. */
  static List<OrderKey> keys(List<SortItem> items, List<Expr> values) {
    return IntStream.range(0, items.size())
        .mapToObj(
            i -> new OrderKey(values.get(i), items.get(i).descending, items.get(i).nullsFirst))
        .toList();
  }
}
