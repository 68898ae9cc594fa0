package io.bennu.planner.calcite;

import java.util.List;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.rules.SubQueryRemoveRule;
import org.apache.calcite.sql2rel.RelDecorrelator;

/** Turns subqueries into joins, by Calcite's rules. Only a statement that has one loads them. */
final class Subqueries {
  private static final HepProgram REMOVAL = HepProgram.builder()
      .addRuleCollection(List.of(
          SubQueryRemoveRule.Config.FILTER.toRule(),
          SubQueryRemoveRule.Config.PROJECT.toRule(),
          SubQueryRemoveRule.Config.JOIN.toRule()))
      .build();

  private Subqueries() {}

  static RelNode toJoins(RelNode rel) {
    HepPlanner planner = new HepPlanner(REMOVAL, null, true, null, RelOptCostImpl.FACTORY);
    planner.setRoot(rel);
    return RelDecorrelator.decorrelateQuery(
        planner.findBestExp(), RelFactories.LOGICAL_BUILDER.create(rel.getCluster(), null));
  }
}
