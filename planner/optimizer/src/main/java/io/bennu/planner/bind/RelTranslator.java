package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Operators;
import io.bennu.planner.expr.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Translates Calcite's relational operators one for one. A new operator is a new branch here. */
final class RelTranslator {
  private final Sources sources;

  RelTranslator(Sources sources) {
    this.sources = sources;
  }

  Plan translate(RelNode rel) {
    List<Plan> inputs = rel.getInputs().stream().map(this::translate).toList();
    if (rel instanceof TableScan scan) {
      return sources.plan(scan.getTable().getQualifiedName().get(0));
    } else if (rel instanceof Values values) {
      return values(values);
    } else if (rel instanceof Filter filter) {
      return new Plan.Filter(inputs.get(0), condition(filter.getCondition(), inputs.get(0).types()));
    } else if (rel instanceof Project project) {
      return new Plan.Project(inputs.get(0), expressions(project.getProjects(), inputs.get(0).types()));
    } else if (rel instanceof Aggregate aggregate) {
      return Aggregates.translate(aggregate, inputs.get(0));
    } else if (rel instanceof Sort sort) {
      return sort(sort, inputs.get(0));
    } else if (rel instanceof Join join) {
      return join(join, inputs.get(0), inputs.get(1));
    } else if (rel instanceof Union union) {
      return union(union, inputs);
    }
    throw RexTranslator.unsupportedSubquery();
  }

  private static List<Expr> expressions(List<? extends RexNode> nodes, List<DataType> input) {
    return nodes.stream().map(node -> RexTranslator.translate(node, input)).toList();
  }

  private static Expr condition(RexNode node, List<DataType> input) {
    return Operators.condition(RexTranslator.translate(node, input));
  }

  /** Only Calcite's own rows come this way, such as the one of a SELECT without FROM. */
  private static Plan values(Values values) {
    if (values.getTuples().isEmpty() || values.getTuples().size() > 1) {
      throw RexTranslator.unsupportedSubquery();
    }
    List<Expr> row = expressions(values.getTuples().get(0), List.of());
    return new Plan.Rows(Types.of(row), List.of(row));
  }

  private static Plan sort(Sort sort, Plan input) {
    List<Plan.SortKey> keys = sort.getCollation().getFieldCollations().stream()
        .map(key -> new Plan.SortKey(
            key.getFieldIndex(),
            key.getDirection().isDescending(),
            key.nullDirection != RelFieldCollation.NullDirection.LAST))
        .toList();
    Plan sorted = keys.isEmpty() ? input : new Plan.Sort(input, keys);
    return sort.offset == null && sort.fetch == null
        ? sorted
        : new Plan.Limit(sorted, rowCount(sort.offset), rowCount(sort.fetch));
  }

  private static @Nullable Expr rowCount(@Nullable RexNode node) {
    return node == null
        ? null
        : Types.convert(
            Types.settle(RexTranslator.translate(node, List.of()), DataType.BIGINT), DataType.BIGINT);
  }

  private static Plan join(Join join, Plan left, Plan right) {
    Plan.JoinType type = switch (join.getJoinType()) {
      case INNER -> Plan.JoinType.INNER;
      case LEFT -> Plan.JoinType.LEFT;
      case RIGHT -> Plan.JoinType.RIGHT;
      case FULL -> Plan.JoinType.FULL;
      case SEMI -> Plan.JoinType.SEMI;
      case ANTI -> Plan.JoinType.ANTI;
      default -> throw SqlError.UNSUPPORTED.with(join.getJoinType() + " JOIN is not supported.");
    };
    List<DataType> pair = new ArrayList<>(left.types());
    pair.addAll(right.types());
    return new Plan.Join(type, left, right, List.of(), condition(join.getCondition(), pair));
  }

  private static Plan union(Union union, List<Plan> inputs) {
    List<DataType> types = new ArrayList<>(Collections.nCopies(inputs.get(0).types().size(), Types.OPEN));
    for (Plan input : inputs) {
      List<DataType> own = input.types();
      for (int i = 0; i < types.size(); i++) {
        types.set(i, Types.common(types.get(i), own.get(i), "UNION"));
      }
    }
    Plan all = Columns.concat(inputs, types);
    return union.all ? all : new Plan.Aggregate(all, Exprs.fields(all.types()), List.of());
  }
}
