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

/** A call with OVER, as Calcite sees it: a function of all the values that it reads. */
final class WindowFunction extends OpaqueOperator {
  private final WindowForm form;

  WindowFunction(String name, WindowForm form, Supplier<String> position) {
    super(name, true, operands -> {
      throw Clause.HAVING.misplacedWindow(position.get()); // It came there through an alias.
    });
    this.form = form;
  }

  /** The values of the expressions, for which the input gets the results of their windows. */
  static Plan project(Plan input, List<Term> expressions) {
    TermTranslator translator = over(input, expressions);
    List<Expr> columns = translator.translateAll(expressions);
    return new Plan.Project(translator.input(), columns);
  }

  private static TermTranslator over(Plan input, List<Term> expressions) {
    TermTranslator below = new TermTranslator(input);
    Map<List<Object>, Map<Term, WindowForm.Typed>> windows = new LinkedHashMap<>();
    for (Term.Call call : TermTranslator.callsOf(WindowFunction.class, expressions)) {
      WindowForm.Typed typed =
          ((WindowFunction) call.operator()).form.build(below.translateAll(call.operands()));
      windows
          .computeIfAbsent(List.of(typed.partition(), typed.order()), key -> new LinkedHashMap<>())
          .put(call, typed);
    }
    if (windows.isEmpty()) {
      return below;
    }
    SqlLimits.DEPTH.check(windows.size());
    Plan plan = below.input();
    Map<Term, Expr> results = new HashMap<>();
    for (Map<Term, WindowForm.Typed> window : windows.values()) {
      int width = plan.types().size();
      List<WindowCall> calls = new ArrayList<>();
      window.forEach((node, typed) -> {
        results.put(node, new Expr.Field(width + calls.size(), typed.call().type()));
        calls.add(typed.call());
      });
      WindowForm.Typed any = window.values().iterator().next();
      plan = new Window(plan, any.partition(), any.order(), List.copyOf(calls));
    }
    return new TermTranslator(plan, Exprs.fields(input.types()), results);
  }
}
