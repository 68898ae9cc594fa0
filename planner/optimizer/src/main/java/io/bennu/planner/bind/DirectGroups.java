package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.plan.Plan;
import io.bennu.planner.calcite.OpaqueAggregate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The keys and aggregates of a {@link DirectQuery} that groups its rows. */
final class DirectGroups {
  /** What is worked out for each row: the keys, and then the aggregates' arguments. */
  private final Map<Term, Integer> inputs = new LinkedHashMap<>();

  private final List<Integer> keys;
  private final Map<Term, Integer> results = new HashMap<>();
  private final List<Grouping.Call> calls = new ArrayList<>();

  DirectGroups(List<Term> written) {
    written.forEach(key -> results.put(key, input(key)));
    keys = List.copyOf(inputs.values());
  }

  static boolean aggregates(Term term) {
    return isAggregate(term) || Lists.any(term.operands(), DirectGroups::aggregates);
  }

  private static boolean isAggregate(Term term) {
    return term instanceof Term.Call call && call.operator() instanceof OpaqueAggregate;
  }

  private static boolean needsManyRows(Term term) {
    return aggregates(term)
        || !TermTranslator.callsOf(WindowFunction.class, List.of(term)).isEmpty();
  }

  private int input(Term value) {
    DirectNames.require(!needsManyRows(value));
    return inputs.computeIfAbsent(value, unused -> inputs.size());
  }

  /** The same value over the columns of {@link #plan}, to which it adds its aggregates. */
  Term overGroups(Term term) {
    Integer known = results.get(term);
    if (known != null) {
      return new Term.Field(known);
    } else if (!(term instanceof Term.Call call)) {
      throw new DirectNames.Unsettled();
    } else if (!isAggregate(call)) {
      return new Term.Call(call.operator(), Lists.map(call.operands(), this::overGroups));
    } else {
      int place = keys.size() + calls.size();
      calls.add(new Grouping.Call(call.operator(), Lists.map(call.operands(), this::input)));
      results.put(call, place);
      return new Term.Field(place);
    }
  }

  Plan plan(Plan rows) {
    return Grouping.translate(
        WindowFunction.project(rows, List.copyOf(inputs.keySet())), keys, calls);
  }
}
