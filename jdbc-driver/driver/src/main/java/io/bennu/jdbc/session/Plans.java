package io.bennu.jdbc.session;

import io.bennu.api.Lists;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Recursive;
import io.bennu.api.plan.WorkTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Questions about plan trees. */
final class Plans {
  private Plans() {}

  /** The node and all beneath it. */
  static List<Plan> nodes(Plan root) {
    List<Plan> nodes = new ArrayList<>();
    nodes.add(root);
    for (int i = 0; i < nodes.size(); i++) {
      List<Plan> inputs = nodes.get(i).inputs();
      for (int input = 0; input < inputs.size(); input++) {
        nodes.add(inputs.get(input));
      }
    }
    return nodes;
  }

  static List<Plan.Scan> scans(Plan root) {
    List<Plan.Scan> scans = new ArrayList<>();
    for (Plan node : nodes(root)) {
      if (node instanceof Plan.Scan scan) {
        scans.add(scan);
      }
    }
    return scans;
  }

  /** The condition of the filter directly above this very node, if there is one. */
  static @Nullable Expr conditionOn(Plan node, Plan root) {
    for (Plan above : nodes(root)) {
      if (above instanceof Plan.Filter filter && filter.input() == node) {
        return filter.condition();
      }
    }
    return null;
  }

  /** The plan with its first scan also relying on these. */
  static Plan guarded(Plan plan, List<ObjectVersion> guards) {
    if (guards.isEmpty()) {
      return plan;
    } else if (plan instanceof Plan.Scan scan) {
      return scan.withVia(Stream.concat(scan.via().stream(), guards.stream()).toList());
    }
    List<Plan> inputs = new ArrayList<>(plan.inputs());
    int first = 0;
    while (scans(inputs.get(first)).isEmpty()) {
      first++;
    }
    inputs.set(first, guarded(inputs.get(first), guards));
    return plan.withInputs(inputs);
  }

  /** Whether it holds a work table, but not the recursion that fills it. */
  static boolean needsWorkTable(Plan root) {
    List<Plan> nodes = nodes(root);
    return Lists.any(
        nodes,
        node -> node instanceof WorkTable work
            && !Lists.any(
                nodes, other -> other instanceof Recursive loop && loop.id() == work.id()));
  }

  static boolean usesParameter(Plan root, IntPredicate index) {
    return Lists.any(root.expressions(), expr -> usesParameter(expr, index))
        || Lists.any(root.inputs(), input -> usesParameter(input, index));
  }

  static boolean usesParameter(Expr expr, IntPredicate index) {
    List<Expr> operands = expr.operands();
    for (int i = 0; i < operands.size(); i++) {
      if (usesParameter(operands.get(i), index)) {
        return true;
      }
    }
    return expr instanceof Expr.Parameter parameter && index.test(parameter.index());
  }
}
