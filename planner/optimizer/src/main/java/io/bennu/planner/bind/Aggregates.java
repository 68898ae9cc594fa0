package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.AggregateCall.Kind;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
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
import org.apache.calcite.sql.SqlKind;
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
    List<Expr> results = new ArrayList<>(Exprs.fields(Types.of(keys)));
    List<AggregateCall> calls = new ArrayList<>();
    for (var call : rel.getAggCallList()) {
      if (call.getAggregation().getKind() == SqlKind.LITERAL_AGG) {
        results.add(RexTranslator.translate(call.rexList.get(0), List.of()));
        continue;
      }
      List<Expr> arguments = call.getArgList().stream().map(fields::get).toList();
      List<Expr> conditions = new ArrayList<>();
      if (call.hasFilter()) {
        conditions.add(fields.get(call.filterArg));
      }
      // Only COUNT, as Calcite writes it for a row value IN a subquery, has several arguments.
      arguments.stream().skip(1).forEach(a -> conditions.add(Exprs.predicate(Operator.IS_NOT_NULL, a)));
      Kind kind = kind(call.getAggregation());
      DataType type = kind == Kind.COUNT ? DataType.BIGINT : resultType(kind, arguments.get(0).type());
      results.add(new Expr.Field(keys.size() + calls.size(), type));
      calls.add(new AggregateCall(
          kind,
          arguments.isEmpty() ? null : arguments.get(0),
          call.isDistinct(),
          conditions.isEmpty() ? null : Exprs.and(conditions),
          type));
    }
    return new Plan.Project(new Plan.Aggregate(input, keys, calls), results);
  }

  private static Kind kind(SqlAggFunction function) {
    return switch (function.getKind()) {
      case COUNT -> Kind.COUNT;
      case SUM -> Kind.SUM;
      case AVG -> Kind.AVG;
      case MIN -> Kind.MIN;
      case MAX -> Kind.MAX;
      case SINGLE_VALUE -> Kind.SINGLE_VALUE;
      default -> throw SqlError.UNSUPPORTED.with("Function " + function + " is not supported.");
    };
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
