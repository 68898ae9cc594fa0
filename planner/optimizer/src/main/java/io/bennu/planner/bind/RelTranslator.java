package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Types;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Translates Calcite's relational operators one for one. A new operator is a new branch here. */
final class RelTranslator {
  private final Sources sources;

  RelTranslator(Sources sources) {
    this.sources = sources;
  }

  Plan translate(RelNode rel) {
    if (rel instanceof Join join) {
      return JoinTranslator.translate(join, this::translate);
    }
    List<Plan> inputs = rel.getInputs().stream().map(this::translate).toList();
    if (rel instanceof TableScan scan) {
      return sources.plan(scan.getTable().getQualifiedName().get(0));
    } else if (rel instanceof Values values) {
      // Only the one row of a SELECT without FROM comes this way.
      List<Expr> row =
          values.getTuples().get(0).stream().map(RexTranslator::constant).toList();
      return new Plan.Rows(Types.of(row), List.of(row));
    } else if (rel instanceof Filter filter) {
      return RexTranslator.filter(inputs.get(0), RexTranslator.conjuncts(filter.getCondition()));
    } else if (rel instanceof Project project) {
      RexTranslator translator = WindowFunction.over(inputs.get(0), project.getProjects());
      List<Expr> columns = translator.translateAll(project.getProjects());
      return new Plan.Project(translator.input(), columns);
    } else if (rel instanceof Aggregate aggregate) {
      return Grouping.translate(aggregate, inputs.get(0));
    } else if (rel instanceof Sort sort) {
      return sort(sort, inputs.get(0));
    } else if (rel instanceof SetOp operation) {
      return SetOperations.translate(operation, inputs);
    }
    throw SqlError.UNSUPPORTED.with("The operator " + rel.getRelTypeName() + " is not supported.");
  }

  private Plan sort(Sort sort, Plan input) {
    List<Plan.SortKey> keys = sort.getCollation().getFieldCollations().stream()
        .map(key -> new Plan.SortKey(
            key.getFieldIndex(),
            key.getDirection().isDescending(),
            key.nullDirection != RelFieldCollation.NullDirection.LAST))
        .toList();
    Optional<RowLimit> registered = sort.fetch instanceof RexDynamicParam parameter
        ? sources.limit(parameter.getIndex())
        : Optional.empty();
    RowLimit limit = registered.orElseGet(
        () -> new RowLimit(rowCount(sort.offset), rowCount(sort.fetch), false));
    return LateValues.after(input, keys, rows -> limit.apply(rows, keys));
  }

  private static @Nullable Expr rowCount(@Nullable RexNode node) {
    if (node == null) {
      return null;
    }
    Expr count = RexTranslator.constant(node);
    return count instanceof Expr.Literal literal
        ? new Expr.Literal(literal.value(), DataType.BIGINT)
        : Types.settle(count, DataType.BIGINT);
  }
}
