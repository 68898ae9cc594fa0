package io.bennu.planner.rule;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.JoinType;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tree of joins as a list of parts that may be joined in many orders. The columns of all parts
 * are numbered in one row, and all conditions are over that row.
 */
final class JoinGraph {
  /**
   * One input.
   *
   * @param start the number of its first column
   * @param type INNER, or else how it is joined as the right side to what its {@code on} reads
   */
  record Part(Plan plan, int start, int end, JoinType type, List<Expr> on) {
    boolean isInner() {
      return type == JoinType.INNER;
    }

    boolean has(int column) {
      return column >= start && column < end;
    }

    boolean covers(Expr expr) {
      return Conditions.readsOnly(expr, start, end);
    }

    Expr local(Expr expr) {
      return Exprs.renumber(expr, column -> column - start);
    }
  }

  private final List<Part> parts = new ArrayList<>();
  private final List<Expr> conjuncts = new ArrayList<>();
  private final List<Integer> owners = new ArrayList<>();
  private final List<Integer> outputs;

  JoinGraph(Plan plan) {
    this.outputs = collect(plan);
  }

  /** Whether the plan is a join that may be reordered, under any filters and picks of columns. */
  static boolean startsAt(Plan plan) {
    if (plan instanceof Plan.Join join) {
      return join.type() != JoinType.FULL && Lists.all(join.expressions(), Exprs::isStable);
    } else if (plan instanceof Plan.Filter filter) {
      return startsAt(filter.input()) && Exprs.isStable(filter.condition());
    }
    return plan instanceof Plan.Project project
        && Lists.all(project.expressions(), Expr.Field.class::isInstance)
        && startsAt(project.input());
  }

  /** In the order that they were written. The first is an inner one. */
  List<Part> parts() {
    return parts;
  }

  /** What the joined rows must meet, besides each part's own condition. */
  List<Expr> conjuncts() {
    return conjuncts;
  }

  /** The columns of the plan that the graph was made of. */
  List<Integer> outputs() {
    return outputs;
  }

  int ownerOf(int column) {
    return owners.get(column);
  }

  /** Whether nothing but one condition reads the column. */
  boolean isReadOnce(int column) {
    Stream<Expr> conditions =
        Stream.concat(conjuncts.stream(), parts.stream().flatMap(part -> part.on.stream()));
    return !outputs.contains(column)
        && conditions.filter(term -> Exprs.usedFields(term).get(column)).count() == 1;
  }

  BitSet partsOf(Expr expr) {
    BitSet read = new BitSet();
    for (int column : Plans.places(Exprs.usedFields(expr))) {
      read.set(ownerOf(column));
    }
    return read;
  }

  private List<Integer> collect(Plan plan) {
    if (!startsAt(plan)) {
      return add(plan, JoinType.INNER, new ArrayList<>());
    } else if (plan instanceof Plan.Join join) {
      return collectJoin(join);
    }
    List<Integer> columns = collect(plan.inputs().get(0));
    if (plan instanceof Plan.Filter filter) {
      conjuncts.addAll(over(filter.condition(), columns));
      return columns;
    }
    return Lists.map(plan.expressions(), field -> columns.get(((Expr.Field) field).index()));
  }

  private List<Integer> collectJoin(Plan.Join join) {
    List<Expr> on = join.type() == JoinType.INNER ? conjuncts : new ArrayList<>();
    List<Integer> left;
    List<Integer> right;
    if (join.type() == JoinType.RIGHT) {
      right = collect(join.right());
      left = add(join.left(), JoinType.LEFT, on);
    } else {
      left = collect(join.left());
      right = join.type() == JoinType.INNER
          ? collect(join.right())
          : add(join.right(), join.type(), on);
    }
    List<Integer> pair = Plans.both(left, right);
    on.addAll(over(join.residual(), pair));
    return join.type() == JoinType.SEMI || join.type() == JoinType.ANTI ? left : pair;
  }

  private List<Integer> add(Plan plan, JoinType type, List<Expr> on) {
    int start = owners.size();
    owners.addAll(Collections.nCopies(plan.types().size(), parts.size()));
    parts.add(new Part(plan, start, owners.size(), type, on));
    return Plans.range(start, owners.size());
  }

  private static List<Expr> over(@Nullable Expr condition, List<Integer> columns) {
    return Lists.map(Conditions.conjuncts(condition), term -> Exprs.renumber(term, columns::get));
  }
}
