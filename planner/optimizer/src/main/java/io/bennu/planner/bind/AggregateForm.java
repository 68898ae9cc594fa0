package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.AggregateCall.Kind;
import io.bennu.api.plan.Expr;
import io.bennu.parser.SqlText;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Operators;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * One call of an aggregate function, checked but not yet typed. Whatever its spelling, its
 * arguments are those of its {@link Kind}.
 */
final class AggregateForm {
  private static final Map<String, Kind> KINDS = new HashMap<>(Map.of(
      "ANY_VALUE", Kind.MIN,
      "EVERY", Kind.BOOL_AND,
      "SOME", Kind.BOOL_OR,
      "VARIANCE", Kind.VAR_SAMP,
      "STDDEV", Kind.STDDEV_SAMP,
      "MEDIAN", Kind.PERCENTILE_CONT,
      "STRING_AGG", Kind.LISTAGG,
      "GROUP_CONCAT", Kind.LISTAGG));

  static {
    EnumSet.complementOf(EnumSet.of(Kind.SINGLE_VALUE)).forEach(k -> KINDS.put(k.name(), k));
  }

  /** These aggregate the value that they are ordered by. */
  private static final Set<Kind> DISTRIBUTIONS =
      EnumSet.of(Kind.PERCENTILE_CONT, Kind.PERCENTILE_DISC, Kind.PERCENT_RANK);

  /** These pick values by their place in the order. */
  private static final Set<Kind> PICKS = EnumSet.of(
      Kind.FIRST_VALUE, Kind.LAST_VALUE, Kind.NTH_VALUE, Kind.FIRST_VALUES, Kind.LAST_VALUES);

  private final FunctionCall call;
  private final SqlText text;
  private final Kind kind;
  private List<SqlNode> arguments;
  private List<SortItem> order;

  private AggregateForm(FunctionCall call, Kind kind, SqlText text) {
    this.call = call;
    this.text = text;
    this.kind = kind;
    this.arguments = call.arguments();
    this.order = call.order();
  }

  static boolean isAggregate(String name) {
    return KINDS.containsKey(name);
  }

  static AggregateForm of(FunctionCall call, SqlText text) {
    Kind kind = KINDS.get(call.name());
    if (kind == null) {
      throw call.invalid(
          WindowForm.needsWindow(call.name())
              ? "is a window function, so it needs OVER and takes no WITHIN GROUP or ORDER BY"
              : "is not an aggregate, so it takes no OVER, FILTER, WITHIN GROUP or IGNORE NULLS",
          text);
    } else if (call.nullTreatment() != null) {
      throw call.invalid("takes no IGNORE NULLS or RESPECT NULLS here. Use FILTER", text);
    }
    AggregateForm form = new AggregateForm(call, kind, text);
    form.checkArguments();
    form.checkOrder();
    return form;
  }

  /** Equal for the forms that build the same call from the same operands. */
  List<Object> identity() {
    return List.of(
        kind,
        call.distinct(),
        arguments.size(),
        Lists.map(order, SortItem::direction),
        call.filter() != null);
  }

  /** The arguments, the values of the order, and the filter. */
  List<SqlNode> operands() {
    List<SqlNode> operands = new ArrayList<>(arguments);
    order.forEach(item -> operands.add(item.value()));
    SqlNode filter = call.filter();
    if (filter != null) {
      operands.add(filter);
      if (order.isEmpty() && operands.get(0) instanceof SqlCall argument && !arguments.isEmpty()) {
        // A row that the filter drops must raise no error in the argument.
        operands.set(0, Trees.onlyIf(filter, argument));
      }
    }
    return operands;
  }

  AggregateCall build(List<Expr> operands) {
    List<Expr> given = operands.subList(0, arguments.size());
    List<Expr> sorted = operands.subList(given.size(), given.size() + order.size());
    if (call.distinct() && !given.containsAll(sorted)) {
      throw call.invalid("has DISTINCT, so it can be ordered only by its argument", text);
    } else if (kind != Kind.COUNT && given.size() > 1 && !Exprs.isConstant(given.get(1))) {
      throw call.invalid("needs a constant or a parameter" + text.at(arguments.get(1)), text);
    }
    List<Expr> typed = AggregateTypes.arguments(kind, given, "Function " + call.name());
    return new AggregateCall(
        kind,
        kind == Kind.COUNT && !call.distinct() ? nullable(typed) : typed,
        call.distinct(),
        call.filter() == null ? null : Operators.condition(operands.get(operands.size() - 1)),
        SortItem.keys(order, DISTRIBUTIONS.contains(kind) ? typed : sorted),
        AggregateTypes.result(kind, typed));
  }

  /** Makes COUNT(1) as cheap as COUNT(*). */
  private static List<Expr> nullable(List<Expr> values) {
    return Lists.filter(values, value -> !(value instanceof Expr.Literal) || Exprs.isNull(value));
  }

  private void checkArguments() {
    switch (kind) {
      case COUNT -> {
        call.requireArguments(1, Integer.MAX_VALUE, text);
        if (arguments.get(0) instanceof SqlIdentifier name && name.names.equals(List.of(""))) {
          arguments = List.of();
        }
      }
      case NTH_VALUE, FIRST_VALUES, LAST_VALUES -> call.requireArguments(2, 2, text);
      case LISTAGG -> {
        call.requireArguments(1, 2, text);
        if (arguments.size() == 1) {
          arguments =
              List.of(arguments.get(0), SqlLiteral.createCharString(",", SqlParserPos.ZERO));
        }
      }
      default -> call.requireArguments(1, 1, text);
    }
  }

  private void checkOrder() {
    if (call.name().equals("MEDIAN") && order.isEmpty()) {
      order = List.of(SortItem.of(arguments.get(0)));
      arguments =
          List.of(arguments.get(0), SqlLiteral.createExactNumeric("0.5", SqlParserPos.ZERO));
    } else if (DISTRIBUTIONS.contains(kind) && !call.name().equals("MEDIAN")) {
      if (order.size() != 1) {
        throw call.invalid("needs WITHIN GROUP (ORDER BY one value)", text);
      }
      arguments = List.of(order.get(0).value(), arguments.get(0));
    } else if (PICKS.contains(kind)) {
      if (order.isEmpty()) {
        throw call.invalid("needs WITHIN GROUP (ORDER BY ...), or OVER", text);
      }
    } else if (!order.isEmpty() && kind != Kind.LISTAGG && kind != Kind.ARRAY_AGG) {
      throw call.invalid("takes no ORDER BY", text);
    }
  }
}
