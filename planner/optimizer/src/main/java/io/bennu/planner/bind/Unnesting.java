package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Unnest;
import io.bennu.api.type.DataType;
import io.bennu.parser.SqlText;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlUnnestOperator;

/** UNNEST in FROM. */
final class Unnesting {
  private Unnesting() {}

  /** {@code arrays} is a query of one row. The alias names the element of a lone array. */
  static Derived of(SqlCall unnest, Derived arrays, String alias, SqlText text) {
    boolean numbered = ((SqlUnnestOperator) unnest.getOperator()).withOrdinality;
    int count = arrays.labels().size();
    List<String> labels =
        new ArrayList<>(count == 1 && !alias.isEmpty() ? List.of(alias) : Derived.numbered(count));
    if (numbered) {
      labels.add("ORDINALITY");
    }
    return new Derived(
        labels, () -> plan(arrays.plan().get(), labels.size(), unnest, text), arrays.tableCount());
  }

  /** The same, but with a row of NULLs where there is no element. */
  static Plan padded(Plan plan) {
    return plan instanceof Unnest unnest
        ? new Unnest(unnest.input(), unnest.arrays(), unnest.elementTypes(), true)
        : plan.withInputs(List.of(padded(plan.inputs().get(0))));
  }

  private static Plan plan(Plan given, int width, SqlCall written, SqlText text) {
    int count = given.types().size();
    Plan arrays = Columns.settle(given, Collections.nCopies(count, DataType.arrayOf(Types.OPEN)));
    List<DataType> types = arrays.types();
    if (!types.stream().allMatch(DataType::isArray)) {
      throw SqlError.TYPE_MISMATCH.with(
          "UNNEST" + text.at(written) + " takes arrays, but has " + types + ".");
    }
    Plan elements = new Unnest(
        arrays, Exprs.fields(types), types.stream().map(DataType::elementType).toList(), false);
    return new Plan.Project(elements, Exprs.fields(elements.types()).subList(count, count + width));
  }
}
