package io.bennu.planner.bind;

import io.bennu.api.plan.AggregateCall.Kind;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.planner.expr.Comparisons;
import io.bennu.planner.expr.Types;
import java.util.List;

/** The types that the aggregates take and give. {@code use} names the function, for errors. */
final class AggregateTypes {
  private AggregateTypes() {}

  static List<Expr> arguments(Kind kind, List<Expr> given, String use) {
    return switch (kind) {
      case SUM, AVG, VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP ->
        List.of(number(given.get(0), use));
      case BOOL_AND, BOOL_OR -> List.of(Types.require(given.get(0), DataType.BOOLEAN, use));
      case PERCENTILE_CONT -> List.of(number(given.get(0), use), number(given.get(1), use));
      case PERCENTILE_DISC -> List.of(given.get(0), number(given.get(1), use));
      case PERCENT_RANK ->
        Comparisons.compare(Operator.EQUAL, given.get(0), given.get(1)).operands();
      case NTH_VALUE, FIRST_VALUES, LAST_VALUES ->
        List.of(given.get(0), Types.require(given.get(1), DataType.BIGINT, use));
      case LISTAGG ->
        List.of(
            Types.convert(given.get(0), DataType.VARCHAR),
            Types.require(given.get(1), DataType.VARCHAR, use));
      default -> List.copyOf(given);
    };
  }

  static DataType result(Kind kind, List<Expr> arguments) {
    DataType value = arguments.isEmpty() ? DataType.BIGINT : arguments.get(0).type();
    return switch (kind) {
      case COUNT, APPROX_COUNT_DISTINCT -> DataType.BIGINT;
      case SUM ->
        value.category() == Category.FLOATING
            ? DataType.DOUBLE
            : value.precision() == 0
                ? Types.unbounded(value)
                : new DataType(TypeKind.DECIMAL, DataType.MAX_DECIMAL_DIGITS, value.scale());
      case AVG, VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP, PERCENTILE_CONT ->
        value.category() == Category.FLOATING ? DataType.DOUBLE : DataType.DECIMAL;
      case PERCENT_RANK -> DataType.DECIMAL;
      case FIRST_VALUES, LAST_VALUES, ARRAY_AGG ->
        DataType.arrayOf(value.equals(Types.OPEN) ? DataType.VARCHAR : value);
      default -> value;
    };
  }

  private static Expr number(Expr given, String use) {
    Expr value = Types.settle(given, DataType.DECIMAL);
    if (!value.type().kind().isNumeric()) {
      throw Types.mismatch(use, List.of(value.type()));
    }
    return value;
  }
}
