package io.bennu.jdbc.session;

import io.bennu.api.Change;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.write.OnDuplicate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An {@link OnDuplicate} for one proposed row, as a change that a store can run. */
final class OneRowChange {
  private OneRowChange() {}

  /**
   * @param found the existing row, if any, with the columns that the rule reads
   * @param proposed a scalar for each column of {@code inserts}
   */
  static Change of(OnDuplicate rule, RowWriter inserts, Plan found, List<Expr> proposed) {
    List<Change.Branch> branches = new ArrayList<>();
    if (rule.columns().isEmpty()) {
      branches.add(new Change.Branch(found, null));
    } else {
      List<Expr> both =
          Stream.concat(Exprs.fields(found.types()).stream(), proposed.stream()).toList();
      List<Expr> values =
          rule.values().stream().map(value -> Exprs.substitute(value, both)).toList();
      branches.add(upsert(new Plan.Project(found, values), rule.columns()));
    }
    if (rule.inserts()) {
      List<DataType> types = proposed.stream().map(Expr::type).toList();
      branches.add(upsert(new Plan.Rows(types, List.of(proposed)), inserts.columns));
    }
    return new Change(inserts.layout.table(), inserts.layout.guards(), branches);
  }

  private static Change.Branch upsert(Plan rows, List<Column> columns) {
    List<Integer> fields = IntStream.range(0, columns.size()).boxed().toList();
    return new Change.Branch(
        rows, new Change.Action(Write.Kind.UPSERT, columns, fields, Change.Action.ALWAYS));
  }
}
