package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.planner.calcite.OpaqueOperator;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import io.bennu.planner.rule.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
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
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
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
      // Only the one row of a SELECT without FROM comes this way.
      List<Expr> row =
          values.getTuples().get(0).stream().map(RexTranslator::constant).toList();
      return new Plan.Rows(Types.of(row), List.of(row));
    } else if (rel instanceof Filter filter) {
      return filter(inputs.get(0), conjuncts(filter.getCondition()));
    } else if (rel instanceof Project project) {
      RexTranslator translator = new RexTranslator(inputs.get(0));
      List<Expr> columns =
          project.getProjects().stream().map(translator::translate).toList();
      return new Plan.Project(translator.input(), columns);
    } else if (rel instanceof Aggregate aggregate) {
      return Aggregates.translate(aggregate, inputs.get(0));
    } else if (rel instanceof Sort sort) {
      return sort(sort, inputs.get(0));
    } else if (rel instanceof Join join) {
      return join(join, inputs.get(0), inputs.get(1));
    } else if (rel instanceof Union union) {
      return union(union, inputs);
    }
    throw SqlError.UNSUPPORTED.with("The operator " + rel.getRelTypeName() + " is not supported.");
  }

  private static List<RexNode> conjuncts(RexNode condition) {
    return condition instanceof RexCall call && call.getOperator().equals(OpaqueOperator.ALL_TRUE)
        ? call.getOperands().stream().flatMap(term -> conjuncts(term).stream()).toList()
        : List.of(condition);
  }

  /** Subqueries come last, so that they run only for the rows that the other conjuncts keep. */
  private static Plan filter(Plan input, List<RexNode> conjuncts) {
    RexTranslator plain = new RexTranslator(input);
    RexTranslator nested = new RexTranslator(Plans.filter(
        input,
        conjuncts.stream()
            .filter(term -> !RexTranslator.hasSubquery(term))
            .map(plain::conjunct)
            .toList()));
    List<Expr> rest = conjuncts.stream()
        .filter(RexTranslator::hasSubquery)
        .map(nested::conjunct)
        .toList();
    return rest.isEmpty()
        ? nested.input()
        : new Plan.Project(
            new Plan.Filter(nested.input(), Exprs.and(rest)), Exprs.fields(input.types()));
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
    if (node == null) {
      return null;
    }
    Expr count = RexTranslator.constant(node);
    return count instanceof Expr.Literal literal
        ? new Expr.Literal(literal.value(), DataType.BIGINT)
        : Types.settle(count, DataType.BIGINT);
  }

  private static Plan join(Join join, Plan left, Plan right) {
    Plan.JoinType type = switch (join.getJoinType()) {
      case INNER -> Plan.JoinType.INNER;
      case LEFT -> Plan.JoinType.LEFT;
      case RIGHT -> Plan.JoinType.RIGHT;
      case FULL -> Plan.JoinType.FULL;
      default -> throw SqlError.UNSUPPORTED.with(join.getJoinType() + " JOIN is not supported.");
    };
    int width = left.types().size();
    RexTranslator pair = new RexTranslator(new Plan.Join(type, left, right, List.of(), null));
    List<Expr> on = new ArrayList<>();
    List<RexNode> after = new ArrayList<>();
    List<RexNode> onRight = new ArrayList<>();
    for (RexNode term : conjuncts(join.getCondition())) {
      if (!RexTranslator.hasSubquery(term)) {
        on.add(pair.conjunct(term));
      } else if (type == Plan.JoinType.INNER) {
        after.add(term);
      } else if (type == Plan.JoinType.LEFT
          && RelOptUtil.InputFinder.bits(term).get(0, width).isEmpty()) {
        onRight.add(RexUtil.shift(term, -width));
      } else {
        throw SqlError.UNSUPPORTED.with(
            "A subquery in the ON of an outer join is not supported, unless"
                + " its condition reads only the right side of a LEFT JOIN. Move it into FROM.");
      }
    }
    return filter(
        new Plan.Join(type, left, filter(right, onRight), List.of(), Exprs.and(on)), after);
  }

  private static Plan union(Union union, List<Plan> inputs) {
    List<DataType> types =
        new ArrayList<>(Collections.nCopies(inputs.get(0).types().size(), Types.OPEN));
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
