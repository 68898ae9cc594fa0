package io.bennu.planner.write;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.planner.Parameters;
import io.bennu.planner.bind.Columns;
import io.bennu.planner.bind.Trees;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;

/**
 * The select list of a write's query. Each item is handed out as a field, which {@link #resolve}
 * gives its type once the query is bound.
 */
final class Selection {
  private final Target target;
  private final Parameters parameters;
  private final List<SqlNode> items = new ArrayList<>();
  private final List<DataType> types = new ArrayList<>();
  private final Map<Integer, Expr> stored = new HashMap<>();

  Selection(Target target, Parameters parameters) {
    this.target = target;
    this.parameters = parameters;
  }

  /** An expression that is wanted as this type. */
  Expr add(SqlNode item, DataType type) {
    if (item instanceof SqlDynamicParam parameter) {
      parameters.expect(new Expr.Parameter(parameter.getIndex(), Types.OPEN), type);
    }
    // A label of its own keeps ORDER BY from taking the item for a column.
    items.add(Trees.alias(item, Target.UNSPELLABLE + items.size()));
    // A parameter is converted twice, and only the second time does an error name the column.
    types.add(Types.unbounded(type));
    return new Expr.Field(items.size() - 1, type);
  }

  /** A value for the column, which may be DEFAULT. */
  Expr value(SqlNode item, Column column) {
    return Target.isDefault(item) ? target.defaultValue(column) : add(item, column.type());
  }

  /** The value that the target's row holds. */
  Expr stored(Column column) {
    return stored.computeIfAbsent(
        column.id(), unused -> add(Target.reference(target.alias, column), column.type()));
  }

  List<SqlNode> items() {
    return items;
  }

  /** The bound query as a projection, with a type for each item that had none of its own. */
  Plan.Project settle(Plan bound) {
    Plan settled = Columns.settle(bound, types);
    return settled instanceof Plan.Project project
        ? project
        : new Plan.Project(settled, Exprs.fields(settled.types()));
  }

  /** Puts the items' bound expressions in the place of their fields. */
  static Expr resolve(Expr expr, List<Expr> items) {
    return Exprs.mapFields(expr, field -> items.get(field.index()));
  }
}
