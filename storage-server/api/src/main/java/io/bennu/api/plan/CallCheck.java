package io.bennu.api.plan;

import static io.bennu.api.plan.ExprCheck.alike;
import static io.bennu.api.plan.ExprCheck.comparable;
import static io.bennu.api.plan.ExprCheck.is;
import static io.bennu.api.plan.ExprCheck.isNumeric;
import static io.bennu.api.plan.ExprCheck.malformed;
import static io.bennu.api.plan.ExprCheck.require;

import io.bennu.api.Lists;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import java.util.List;

/** The part of {@link PlanCheck} that judges the arguments of aggregates and window functions. */
final class CallCheck {
  private CallCheck() {}

  static void check(AggregateCall call) {
    if (!fits(call) || (call.filter() != null && !is(call.filter(), Category.BOOLEAN))) {
      throw malformed(call.kind() + " does not fit its arguments or its type");
    }
  }

  private static boolean fits(AggregateCall call) {
    List<Expr> arguments = call.arguments();
    int count = arguments.size();
    DataType type = call.type();
    if (count == 0) {
      return call.kind() == AggregateCall.Kind.COUNT
          && !call.distinct()
          && type.category() == Category.INTEGER;
    }
    Expr value = arguments.get(0);
    boolean ofNumbers = isNumeric(value) && type.kind().isNumeric();
    boolean picks = alike(value.type(), type);
    boolean collects = type.isArray() && alike(value.type(), type.elementType());
    boolean thenScalar = count == 2 && arguments.get(1).scalar();
    boolean thenNumber = thenScalar && isNumeric(arguments.get(1));
    boolean ranked =
        call.order().size() == 1 && alike(call.order().get(0).value().type(), value.type());
    return switch (call.kind()) {
      case COUNT, APPROX_COUNT_DISTINCT -> type.category() == Category.INTEGER;
      case SUM, AVG, VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> count == 1 && ofNumbers;
      case MIN, MAX, SINGLE_VALUE, FIRST_VALUE, LAST_VALUE -> count == 1 && picks;
      case BOOL_AND, BOOL_OR -> count == 1 && picks && is(value, Category.BOOLEAN);
      case PERCENTILE_CONT -> thenNumber && ranked && ofNumbers;
      case PERCENTILE_DISC -> thenNumber && ranked && picks;
      case PERCENT_RANK ->
        thenScalar
            && ranked
            && comparable(value, arguments.get(1))
            && type.kind().isNumeric();
      case NTH_VALUE -> thenNumber && picks;
      case FIRST_VALUES, LAST_VALUES -> thenNumber && collects;
      case LISTAGG ->
        (count == 1 || thenScalar)
            && type.category() == Category.TEXT
            && Lists.all(arguments, text -> is(text, Category.TEXT));
      case ARRAY_AGG -> count == 1 && collects;
    };
  }

  static void check(WindowCall call, List<OrderKey> order) {
    if (call instanceof WindowCall.Aggregate aggregate) {
      check(aggregate.call());
    } else if (call instanceof WindowCall.Function function && !fits(function)) {
      throw malformed(function.kind() + " does not fit its arguments or its type");
    }
    for (Expr offset : call.frame().expressions()) {
      require(
          call.frame().unit() == Frame.Unit.RANGE
              ? order.size() == 1 && comparable(order.get(0).value(), offset)
              : isNumeric(offset),
          "a frame's bound does not fit its window");
    }
  }

  private static boolean fits(WindowCall.Function function) {
    List<Expr> arguments = function.arguments();
    int count = arguments.size();
    Category result = function.type().category();
    return switch (function.kind()) {
      case ROW_NUMBER, RANK, DENSE_RANK -> count == 0 && result == Category.INTEGER;
      case PERCENT_RANK, CUME_DIST -> count == 0 && result == Category.FLOATING;
      case NTILE -> count == 1 && isNumeric(arguments.get(0)) && result == Category.INTEGER;
      case LAG, LEAD -> count == 1 || (count > 1 && count <= 3 && isNumeric(arguments.get(1)));
      case FIRST_VALUE, LAST_VALUE -> count == 1;
      case NTH_VALUE -> count == 2 && isNumeric(arguments.get(1));
    };
  }
}
