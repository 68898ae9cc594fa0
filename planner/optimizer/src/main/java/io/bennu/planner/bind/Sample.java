package io.bennu.planner.bind;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.LibraryCalls;
import io.bennu.planner.unnest.RowNumbers;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlSampleSpec.SqlTableSampleSpec;

/** TABLESAMPLE. A hash of each row's key decides, so that the same rows are picked every time. */
final class Sample {
  private Sample() {}

  /** {@code key} holds the places of the columns that tell rows apart, if there are any. */
  static Plan of(Plan rows, List<Integer> key, SqlTableSampleSpec sample) {
    Plan keyed = key.isEmpty() ? RowNumbers.append(rows, List.of(), List.of()) : rows;
    List<Expr> fields = Exprs.fields(keyed.types());
    List<Expr> hashed = new ArrayList<>();
    hashed.add(new Expr.Literal((long) sample.getRepeatableSeed(), DataType.BIGINT));
    (key.isEmpty() ? List.of(fields.size() - 1) : key).forEach(i -> hashed.add(fields.get(i)));
    Expr picked = Exprs.predicate(
        Operator.LESS,
        LibraryCalls.build("SAMPLE_POINT", hashed),
        new Expr.Literal(sample.sampleRate.doubleValue(), DataType.DOUBLE));
    return new Plan.Project(new Plan.Filter(keyed, picked), Exprs.fields(rows.types()));
  }
}
