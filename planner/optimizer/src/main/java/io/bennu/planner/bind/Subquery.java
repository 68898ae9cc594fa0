package io.bennu.planner.bind;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.planner.calcite.OpaqueOperator;
import io.bennu.planner.expr.Comparisons;
import io.bennu.planner.expr.Operators;
import io.bennu.planner.unnest.SubqueryValue;
import io.bennu.planner.unnest.Unnester;
import java.util.List;
import java.util.Optional;

/**
 * A subquery in an expression, as Calcite sees it. Its operands are the row value that it is
 * compared with, if any, and then the columns of the query around it that it reads.
 */
final class Subquery extends OpaqueOperator {
  /** What the subquery is asked. */
  enum Use {
    VALUE,
    /** How a row value compares with its only row. */
    ROW,
    EXISTS,
    ANY
  }

  /** The comparison is for ROW and ANY, with a row value of the given width. */
  record Question(Use use, boolean negated, Operator comparison, int width) {}

  private final Question question;
  private final ConvertedQuery query;
  private final OuterColumns outerColumns;

  Subquery(Question question, ConvertedQuery query, OuterColumns outerColumns) {
    super(outerColumns.name(), true, operands -> {
      throw new IllegalStateException("a subquery needs an input to be joined to");
    });
    this.question = question;
    this.query = query;
    this.outerColumns = outerColumns;
  }

  /**
   * Returns its value, for which it is joined to the input. In a condition, a value that is the
   * same for all rows is worked out first instead, so that a scan can use it.
   */
  Expr value(List<Expr> operands, Unnester input, boolean inCondition) {
    Plan plan = plan(operands, input);
    Expr value = switch (question.use) {
      case VALUE ->
        inCondition
            ? SubqueryValue.of(plan).orElseGet(() -> input.row(plan).get(0))
            : input.row(plan).get(0);
      case ROW ->
        Comparisons.compareRows(
            question.comparison, operands.subList(0, question.width), input.row(plan));
      case EXISTS -> input.exists(plan);
      case ANY -> input.any(question.comparison, operands.subList(0, question.width), plan);
    };
    return question.negated ? Operators.not(value) : value;
  }

  /** For one without operands: its value, which is worked out before the statement runs. */
  Optional<Expr> fixedValue() {
    if (question.use != Use.VALUE) {
      return Optional.empty();
    }
    outerColumns.bind(List.of());
    return SubqueryValue.of(query.plan());
  }

  /** Whether it can be a semi-join or an anti-join, where it is a whole conjunct. */
  boolean canFilter() {
    return question.use == Use.EXISTS
        || (question.use == Use.ANY && !question.negated && question.comparison == Operator.EQUAL);
  }

  void filter(List<Expr> operands, Unnester input) {
    Plan plan = plan(operands, input);
    input.keepIfExists(
        question.use == Use.ANY
            ? input.matching(question.comparison, operands.subList(0, question.width), plan)
            : plan,
        !question.negated);
  }

  private Plan plan(List<Expr> operands, Unnester input) {
    outerColumns.bind(
        operands.stream().skip(question.width).map(input::fromInside).toList());
    return query.plan();
  }
}
