package io.bennu.planner.bind;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Frame;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.WindowCall;
import io.bennu.api.plan.WindowCall.Kind;
import io.bennu.api.type.DataType;
import io.bennu.parser.SqlText;
import io.bennu.planner.expr.Operators;
import io.bennu.planner.expr.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** One call with OVER, checked but not yet typed. */
final class WindowForm {
  private static final Map<String, Kind> KINDS =
      Arrays.stream(Kind.values()).collect(Collectors.toMap(Kind::name, kind -> kind));

  private static final Set<Kind> OF_A_VALUE =
      EnumSet.of(Kind.LAG, Kind.LEAD, Kind.FIRST_VALUE, Kind.LAST_VALUE, Kind.NTH_VALUE);

  private final WindowSpec window;
  private final List<Object> identity;
  private final List<SqlNode> arguments;
  private final BiFunction<List<Expr>, Frame, WindowCall> builder;

  /** The call, and the rows that it is made over. */
  record Typed(List<Expr> partition, List<OrderKey> order, WindowCall call) {}

  WindowForm(FunctionCall call, WindowSpec window, SqlText text) {
    this.window = window;
    Kind kind = KINDS.get(call.name());
    if (kind == null || !call.order().isEmpty()) {
      AggregateForm aggregate = AggregateForm.of(call, text);
      identity = aggregate.identity();
      arguments = aggregate.operands();
      builder = (values, frame) -> new WindowCall.Aggregate(aggregate.build(values), frame);
    } else {
      check(kind, call, text);
      boolean ignoreNulls = call.nullTreatment() == SqlKind.IGNORE_NULLS;
      identity = List.of(kind, ignoreNulls, call.arguments().size());
      arguments = call.arguments();
      builder = (values, frame) -> function(kind, values, ignoreNulls, frame);
    }
  }

  static boolean needsWindow(String name) {
    return KINDS.containsKey(name) && !AggregateForm.isAggregate(name);
  }

  /** Equal for the forms that build the same call from the same operands. */
  List<Object> identity() {
    return List.of(SqlKind.OVER, identity, window.identity());
  }

  List<SqlNode> operands() {
    return Stream.concat(arguments.stream(), window.operands().stream()).toList();
  }

  Typed build(List<Expr> operands) {
    List<Expr> rest = operands.subList(arguments.size(), operands.size());
    return new Typed(
        window.partition(rest),
        window.order(rest),
        builder.apply(operands.subList(0, arguments.size()), window.frame(rest)));
  }

  private static void check(Kind kind, FunctionCall call, SqlText text) {
    switch (kind) {
      case LAG, LEAD -> call.requireArguments(1, 3, text);
      case NTILE, FIRST_VALUE, LAST_VALUE -> call.requireArguments(1, 1, text);
      case NTH_VALUE -> call.requireArguments(2, 2, text);
      default -> call.requireArguments(0, 0, text);
    }
    if (call.distinct() || call.filter() != null) {
      throw call.invalid("takes no DISTINCT or FILTER with OVER", text);
    } else if (call.nullTreatment() != null && !OF_A_VALUE.contains(kind)) {
      throw call.invalid("takes no IGNORE NULLS or RESPECT NULLS", text);
    }
  }

  private static WindowCall function(
      Kind kind, List<Expr> given, boolean ignoreNulls, Frame frame) {
    String use = "Function " + kind;
    List<Expr> values = new ArrayList<>(given);
    int count = kind == Kind.NTILE ? 0 : 1;
    if (count < values.size()) {
      values.set(count, Types.require(values.get(count), DataType.BIGINT, use));
    }
    DataType type = kind == Kind.PERCENT_RANK || kind == Kind.CUME_DIST
        ? DataType.DOUBLE
        : OF_A_VALUE.contains(kind) ? values.get(0).type() : DataType.BIGINT;
    if (values.size() == 3) {
      // A value and its default meet as they would in COALESCE.
      Expr either = Operators.build(SqlKind.COALESCE, List.of(values.get(0), values.get(2)));
      type = either.type();
      values.set(0, either.operands().get(0));
      values.set(2, either.operands().get(1));
    }
    return new WindowCall.Function(kind, List.copyOf(values), ignoreNulls, frame, type);
  }
}
