package io.bennu.jdbc.session;

import io.bennu.api.Change;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.write.Choices;
import io.bennu.planner.write.OnDuplicate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An {@link OnDuplicate} for one proposed row, as a change that a store can run: a left join of
 * that row to the table, with an action for each outcome.
 */
final class OneRowChange {
  private final List<Expr> outputs = new ArrayList<>();
  private final List<Change.Action> actions = new ArrayList<>();

  private OneRowChange() {}

  /**
   * @param found the existing row, if any, with the columns that the rule reads
   * @param proposed a scalar for each column of {@code inserts}
   */
  static Change of(OnDuplicate rule, RowWriter inserts, Plan found, List<Expr> proposed) {
    List<Expr> marked = new ArrayList<>(Exprs.fields(found.types()));
    marked.add(Exprs.TRUE);
    Plan joined = new Plan.Join(
        Plan.JoinType.LEFT,
        new Plan.Rows(List.of(DataType.BOOLEAN), List.of(List.of(Exprs.TRUE))),
        new Plan.Project(found, marked),
        List.of(),
        null);
    List<Expr> fields = Exprs.fields(joined.types());
    Expr mark = fields.get(marked.size());
    OneRowChange change = new OneRowChange();
    if (rule.inserts()) {
      change.add(inserts.columns, Exprs.predicate(Operator.IS_NULL, mark), proposed);
    }
    if (!rule.columns().isEmpty()) {
      Expr exists = Exprs.predicate(Operator.IS_NOT_NULL, mark);
      List<Expr> both = Stream.concat(fields.subList(1, marked.size()).stream(), proposed.stream())
          .toList();
      change.add(
          rule.columns(),
          exists,
          rule.values().stream()
              .map(value -> Choices.onlyIf(exists, Exprs.substitute(value, both)))
              .toList());
    }
    Plan rows =
        change.actions.size() == 2 ? joined : new Plan.Filter(joined, change.outputs.get(0));
    return new Change(
        inserts.layout.table(),
        inserts.layout.guards(),
        new Plan.Project(rows, change.outputs),
        change.actions);
  }

  private void add(List<Column> columns, Expr when, List<Expr> values) {
    int flag = outputs.size();
    outputs.add(when);
    outputs.addAll(values);
    List<Integer> fields = IntStream.range(flag + 1, outputs.size()).boxed().toList();
    actions.add(new Change.Action(Write.Kind.UPSERT, columns, fields, flag));
  }
}
