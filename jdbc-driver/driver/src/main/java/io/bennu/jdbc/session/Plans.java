package io.bennu.jdbc.session;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/** Questions about plan trees. */
final class Plans {
  private Plans() {}

  /** The node and all beneath it. */
  static List<Plan> nodes(Plan root) {
    List<Plan> nodes = new ArrayList<>(List.of(root));
    for (int i = 0; i < nodes.size(); i++) {
      nodes.addAll(nodes.get(i).inputs());
    }
    return nodes;
  }

  static List<Plan.Scan> scans(Plan root) {
    return nodes(root).stream()
        .filter(Plan.Scan.class::isInstance)
        .map(Plan.Scan.class::cast)
        .toList();
  }

  static boolean usesParameter(Plan root, int index) {
    return nodes(root).stream()
        .flatMap(node -> node.expressions().stream())
        .anyMatch(expr -> usesParameter(expr, index));
  }

  private static boolean usesParameter(Expr expr, int index) {
    return (expr instanceof Expr.Parameter parameter && parameter.index() == index)
        || expr.operands().stream().anyMatch(operand -> usesParameter(operand, index));
  }
}
