package io.bennu.planner.bind;

import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.AggregateCall.Kind;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** The aggregate functions, and the translation of a grouping. */
final class Aggregates {
  private static final Map<String, SqlAggFunction> FUNCTIONS = Map.of(
      "COUNT", SqlStdOperatorTable.COUNT,
      "SUM", SqlStdOperatorTable.SUM,
      "AVG", SqlStdOperatorTable.AVG,
      "MIN", SqlStdOperatorTable.MIN,
      "MAX", SqlStdOperatorTable.MAX);

  private Aggregates() {}

  static Optional<SqlAggFunction> find(String name) {
    return Optional.ofNullable(FUNCTIONS.get(name));
  }

  static Plan translate(Aggregate rel, Plan input) {
    List<Expr> fields = Exprs.fields(input.types());
    List<Expr> keys = rel.getGroupSet().asList().stream().map(fields::get).toList();
    List<AggregateCall> calls = new ArrayList<>();
    for (var call : rel.getAggCallList()) {
      Kind kind = Kind.valueOf(call.getAggregation().getName());
      Expr argument =
          call.getArgList().isEmpty() ? null : fields.get(call.getArgList().get(0));
      calls.add(new AggregateCall(
          kind,
          argument,
          call.isDistinct(),
          call.hasFilter() ? fields.get(call.filterArg) : null,
          argument == null || kind == Kind.COUNT
              ? DataType.BIGINT
              : resultType(kind, argument.type())));
    }
    return new Plan.Aggregate(input, keys, calls);
  }

  private static DataType resultType(Kind kind, DataType argument) {
    if (kind != Kind.SUM && kind != Kind.AVG) {
      return argument;
    } else if (!argument.kind().isNumeric()) {
      throw Types.mismatch("Function " + kind, List.of(argument));
    } else if (argument.category() == TypeKind.Category.FLOATING) {
      return DataType.DOUBLE;
    } else if (kind == Kind.AVG) {
      return DataType.DECIMAL;
    }
    return argument.precision() == 0
        ? Types.unbounded(argument)
        : new DataType(TypeKind.DECIMAL, DataType.MAX_DECIMAL_DIGITS, argument.scale());
  }
}
