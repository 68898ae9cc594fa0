package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.parser.FirstUses;
import io.bennu.parser.SqlText;
import io.bennu.planner.calcite.CalciteSession;
import io.bennu.planner.expr.Literals;
import io.bennu.planner.expr.Types;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Translates Calcite's relational operators one for one. A new operator is a new branch here. */
final class RelTranslator {
  private final Sources sources;

  private RelTranslator(Sources sources) {
    this.sources = sources;
  }

  /** Has Calcite validate and convert a query that {@link QueryRewriter} has copied. */
  static ConvertedQuery convert(SqlNode query, Sources sources, SqlText text) {
    RelRoot root;
    try {
      root = FirstUses.inTurn(() -> CalciteSession.convert(query, sources.fieldNames()));
    } catch (CalciteContextException e) {
      throw ValidationErrors.translate(e, text, sources.tableNames());
    }
    return new ConvertedQuery(
        root.validatedRowType.getFieldNames(),
        () -> new RelTranslator(sources).translate(root.rel),
        root.fields.leftList());
  }

  private Plan translate(RelNode rel) {
    if (rel instanceof Join join) {
      return JoinTranslator.translate(
          Plan.JoinType.valueOf(join.getJoinType().name()),
          translate(join.getLeft()),
          () -> translate(join.getRight()),
          term(join.getCondition()));
    }
    List<Plan> inputs = rel.getInputs().stream().map(this::translate).toList();
    if (rel instanceof TableScan scan) {
      return sources.plan(scan.getTable().getQualifiedName().get(0));
    } else if (rel instanceof Values values) {
      // Only the one row of a SELECT without FROM comes this way.
      List<Expr> row =
          values.getTuples().get(0).stream().map(RelTranslator::constant).toList();
      return new Plan.Rows(Types.of(row), List.of(row));
    } else if (rel instanceof Filter filter) {
      return TermTranslator.filter(
          inputs.get(0), TermTranslator.conjuncts(term(filter.getCondition())));
    } else if (rel instanceof Project project) {
      return WindowFunction.project(
          inputs.get(0), Lists.map(project.getProjects(), RelTranslator::term));
    } else if (rel instanceof Aggregate aggregate) {
      return Grouping.translate(
          inputs.get(0),
          aggregate.getGroupSet().asList(),
          Lists.map(
              aggregate.getAggCallList(),
              call -> new Grouping.Call(call.getAggregation(), call.getArgList())));
    } else if (rel instanceof Sort sort) {
      return sort(sort, inputs.get(0));
    } else if (rel instanceof SetOp operation) {
      return SetOperations.translate(operation.kind, operation.all, inputs);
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
    return sources.limit(rowCount(sort.offset), rowCount(sort.fetch)).apply(input, keys);
  }

  private static @Nullable Expr rowCount(@Nullable RexNode node) {
    return node == null ? null : constant(node);
  }

  private static Term term(RexNode node) {
    if (node instanceof RexCall call) {
      return new Term.Call(call.getOperator(), Lists.map(call.getOperands(), RelTranslator::term));
    }
    return node instanceof RexInputRef field
        ? new Term.Field(field.getIndex())
        : new Term.Value(constant(node));
  }

  /** A value that Calcite itself holds, such as that of LIMIT. */
  private static Expr constant(RexNode node) {
    if (node instanceof RexDynamicParam parameter) {
      return new Expr.Parameter(parameter.getIndex(), Types.OPEN);
    }
    Object value = ((RexLiteral) node).getValue();
    return Literals.of(value instanceof BigDecimal number ? Literals.number(number, true) : value);
  }
}
