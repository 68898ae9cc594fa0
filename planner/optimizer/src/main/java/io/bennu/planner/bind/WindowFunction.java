package io.bennu.planner.bind;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Window;
import io.bennu.api.plan.WindowCall;
import io.bennu.parser.SqlLimits;
import io.bennu.planner.calcite.OpaqueOperator;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** A call with OVER, as Calcite sees it: a function of all the values that it reads. */
final class WindowFunction extends OpaqueOperator {
  private final WindowForm form;

  WindowFunction(String name, WindowForm form, Supplier<String> position) {
    super(name, true, operands -> {
      throw Clause.HAVING.misplacedWindow(position.get()); // It came there through an alias.
    });
    this.form = form;
  }

  /** A translator for the expressions, over the input with the results of their windows. */
  static RexTranslator over(Plan input, List<RexNode> expressions) {
    RexTranslator below = new RexTranslator(input);
    Map<List<Object>, Map<RexNode, WindowForm.Typed>> windows = new LinkedHashMap<>();
    for (RexCall call : RexTranslator.callsOf(WindowFunction.class, expressions)) {
      WindowForm.Typed typed =
          ((WindowFunction) call.getOperator()).form.build(below.translateAll(call.getOperands()));
      windows
          .computeIfAbsent(List.of(typed.partition(), typed.order()), key -> new LinkedHashMap<>())
          .put(call, typed);
    }
    SqlLimits.DEPTH.check(windows.size());
    Plan plan = below.input();
    Map<RexNode, Expr> results = new HashMap<>();
    for (Map<RexNode, WindowForm.Typed> window : windows.values()) {
      int width = plan.types().size();
      List<WindowCall> calls = new ArrayList<>();
      window.forEach((node, typed) -> {
        results.put(node, new Expr.Field(width + calls.size(), typed.call().type()));
        calls.add(typed.call());
      });
      WindowForm.Typed any = window.values().iterator().next();
      plan = new Window(plan, any.partition(), any.order(), List.copyOf(calls));
    }
    return new RexTranslator(plan, Exprs.fields(input.types()), results);
  }
}
