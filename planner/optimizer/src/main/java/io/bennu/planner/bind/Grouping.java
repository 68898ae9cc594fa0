package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.error.BennuException;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expand;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.parser.StatementSize;
import io.bennu.planner.calcite.OpaqueAggregate;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.unnest.Unnester;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlOperator;

/** Translates a grouping. Calcite sees one plain GROUP BY of all keys, and these aggregates. */
final class Grouping {
  /** GROUPING has a bit for each of its arguments. */
  static final int MOST_FLAGS = Long.SIZE - 1;

  /** Each set repeats every field, which takes less memory than a term of the text does. */
  private static final int FIELDS_PER_TERM = 2;

  /** An aggregate function of SQL. */
  static final class Summary extends OpaqueAggregate {
    private final AggregateForm form;

    Summary(String name, AggregateForm form) {
      super(name);
      this.form = form;
    }
  }

  /** The function GROUPING. */
  static final class Flags extends OpaqueAggregate {
    private final Supplier<BennuException> notGrouped;

    Flags(String name, Supplier<BennuException> notGrouped) {
      super(name);
      this.notGrouped = notGrouped;
    }
  }

  /** Carries the grouping sets, as sets of its own operands. It stands in HAVING, and is TRUE. */
  static final class Sets extends OpaqueAggregate {
    private final List<BitSet> sets;

    Sets(List<BitSet> sets) {
      super("$SETS");
      this.sets = sets;
    }
  }

  /** A call of one of those, on these fields of the input. */
  record Call(SqlOperator function, List<Integer> arguments) {}

  private final List<Call> asked;
  private final Plan input;
  private final List<Integer> keys;
  private final List<Set<Integer>> sets;

  private Grouping(Plan input, List<Integer> keys, List<Call> asked) {
    this.asked = asked;
    this.input = input;
    this.keys = keys;
    this.sets = sets();
  }

  /** The keys, and then a column for each call. */
  static Plan translate(Plan input, List<Integer> keys, List<Call> calls) {
    return new Grouping(input, keys, calls).plan();
  }

  private List<Set<Integer>> sets() {
    for (Call call : asked) {
      if (call.function instanceof Sets carrier) {
        return carrier.sets.stream()
            .map(set -> set.stream().mapToObj(call.arguments::get).collect(Collectors.toSet()))
            .toList();
      }
    }
    return List.of(Set.copyOf(keys));
  }

  private Plan plan() {
    List<Expr> arguments = withConstants(input);
    List<AggregateCall> calls = new ArrayList<>();
    for (Call call : asked) {
      if (call.function instanceof Summary summary) {
        calls.add(summary.form.build(Lists.map(call.arguments, arguments::get)));
      }
    }
    List<Expr> fields = Exprs.fields(input.types());
    Plan grouped = sets.size() == 1
        ? new Plan.Aggregate(input, Lists.map(keys, fields::get), calls)
        : everySet(calls);
    if (calls.size() == asked.size()) {
      return grouped;
    }
    List<Expr> results = Exprs.fields(grouped.types());
    List<Expr> columns = new ArrayList<>(results.subList(0, keys.size()));
    Iterator<Expr> summaries = results.listIterator(results.size() - calls.size());
    for (Call call : asked) {
      if (call.function instanceof Flags flags) {
        columns.add(flags(flags, call.arguments, results));
      } else {
        columns.add(call.function instanceof Summary ? summaries.next() : Exprs.TRUE);
      }
    }
    return new Plan.Project(grouped, columns);
  }

  /** The plan's columns. Calcite projects every argument, but a separator must stay a constant. */
  private static List<Expr> withConstants(Plan plan) {
    List<Expr> columns = new ArrayList<>(Exprs.fields(plan.types()));
    if (plan instanceof Plan.Project project) {
      for (int i = 0; i < columns.size(); i++) {
        Expr value = project.expressions().get(i);
        columns.set(i, Exprs.isConstant(value) ? value : columns.get(i));
      }
    }
    return columns;
  }

  /** The keys, the number of the set, and the aggregates. */
  private Plan everySet(List<AggregateCall> calls) {
    List<Expr> fields = Exprs.fields(input.types());

    StatementSize.addTerms((long) sets.size() * fields.size() / FIELDS_PER_TERM);
    List<List<Expr>> projections = new ArrayList<>();
    List<List<Expr>> totals = new ArrayList<>();
    for (Set<Integer> set : sets) {
      List<Expr> row = new ArrayList<>(fields);
      for (int key : keys) {
        row.add(
            set.contains(key)
                ? fields.get(key)
                : new Expr.Literal(null, fields.get(key).type()));
      }
      Expr number = number(projections.size());
      row.add(number);
      projections.add(List.copyOf(row));
      if (set.isEmpty()) {
        totals.add(List.of(number));
      }
    }
    Plan expanded = new Expand(input, projections);
    List<Expr> columns = Exprs.fields(expanded.types());
    Plan grouped =
        new Plan.Aggregate(expanded, columns.subList(fields.size(), columns.size()), calls);
    return totals.isEmpty() ? grouped : withTotals(grouped, calls, totals);
  }

  /** A set without keys has its row even if there is no input. */
  private Plan withTotals(Plan grouped, List<AggregateCall> calls, List<List<Expr>> totals) {
    Expr found = new Expr.Field(keys.size(), DataType.BIGINT);
    Expr wanted = new Expr.Field(grouped.types().size(), DataType.BIGINT);
    Plan joined = new Plan.Join(
        Plan.JoinType.FULL,
        grouped,
        new Plan.Rows(List.of(DataType.BIGINT), totals),
        List.of(),
        Exprs.predicate(Operator.EQUAL, found, wanted));
    List<Expr> fields = Exprs.fields(joined.types());
    List<Expr> columns = new ArrayList<>(fields.subList(0, keys.size()));
    columns.add(Exprs.call(Operator.COALESCE, DataType.BIGINT, found, wanted));
    columns.addAll(Unnester.overNoRows(calls, fields.subList(keys.size() + 1, fields.size())));
    return new Plan.Project(joined, columns);
  }

  private Expr flags(Flags function, List<Integer> arguments, List<Expr> results) {
    if (!keys.containsAll(arguments)) {
      throw function.notGrouped.get();
    } else if (sets.size() == 1) {
      return number(0);
    }
    List<Expr> branches = new ArrayList<>();
    for (int i = 0; i < sets.size(); i++) {
      long bits = 0;
      for (int argument : arguments) {
        bits = 2 * bits + (sets.get(i).contains(argument) ? 0 : 1);
      }
      if (i < sets.size() - 1) {
        branches.add(Exprs.predicate(Operator.EQUAL, results.get(keys.size()), number(i)));
      }
      branches.add(number(bits));
    }
    return new Expr.Call(Operator.CASE, List.copyOf(branches), DataType.BIGINT);
  }

  private static Expr number(long value) {
    return new Expr.Literal(value, DataType.BIGINT);
  }
}
