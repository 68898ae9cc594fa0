package io.bennu.exec.operator;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.RecordCodec;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.PlanCheck;
import io.bennu.api.type.DataType;
import io.bennu.exec.aggregate.AggregateNode;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a plan that runs where a table's rows lie, on one stretch of them at a time: filters
 * and projections over a scan, perhaps under one operator that <em>reduces</em> them. An aggregate
 * there gives each group's states, and a limit over a sort gives the rows up to its last one, those
 * of its offset too. Immutable.
 */
public final class Fragment {
  /** A scan's column of stored keys, which only the reader of a fragment has. */
  public static final Column STORED_KEY =
      new Column(-9, "\0", "_STORED_KEY", DataType.VARBINARY, false, null);

  private static final RecordCodec<Plan> PLANS = RecordCodec.foreign(Plan.class);

  private final Plan plan;
  private final BitSet parametersUsed = new BitSet();
  private volatile byte @Nullable [] bytes;

  Fragment(Plan plan) {
    this.plan = plan;
    noteParameters(plan);
  }

  /** Refuses bytes that are not a fragment's. */
  public static Fragment fromBytes(byte[] bytes) {
    Plan plan = PlanCheck.checked(PLANS.fromBytes(bytes));
    boolean splits =
        !(plan instanceof Plan.Aggregate aggregate) || AggregateNode.splitsAsItIs(aggregate);
    if (!splits || !isRowByRow(reducedBy(plan))) {
      throw SqlError.PROTOCOL_VIOLATION.with("A region cannot run that part of a plan.");
    }
    return new Fragment(plan);
  }

  /** To read only. */
  public byte[] toBytes() {
    byte[] known = bytes;
    if (known == null) {
      known = PLANS.toBytes(plan);
      bytes = known;
    }
    return known;
  }

  /** Whether it is only filters and projections over a scan of declared columns at one time. */
  static boolean isRowByRow(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      TableSchema table = scan.table();
      return scan.extent().isState()
          && table.mapping() == null
          && !table.options().raw()
          && !Cells.isCells(table);
    }
    return (plan instanceof Plan.Filter || plan instanceof Plan.Project)
        && isRowByRow(plan.inputs().get(0));
  }

  /** The plan below the operator that reduces, or all of it if it has none. */
  private static Plan reducedBy(Plan plan) {
    if (plan instanceof Plan.Limit limit && limit.input() instanceof Plan.Sort sort) {
      return sort.input();
    }
    return plan instanceof Plan.Aggregate aggregate ? aggregate.input() : plan;
  }

  private void noteParameters(Plan operator) {
    operator.expressions().forEach(this::noteParameters);
    operator.inputs().forEach(this::noteParameters);
  }

  private void noteParameters(Expr expr) {
    if (expr instanceof Expr.Parameter parameter) {
      parametersUsed.set(parameter.index());
    }
    expr.operands().forEach(this::noteParameters);
  }

  /** The parameters of a run, without the values that it does not use. */
  @Nullable
  Object[] used(@Nullable Object[] parameters) {
    @Nullable Object[] used = new Object[Math.min(parameters.length, parametersUsed.length())];
    Arrays.setAll(used, index -> parametersUsed.get(index) ? parameters[index] : null);
    return used;
  }

  public Plan plan() {
    return plan;
  }

  public Plan.Scan scan() {
    Plan lowest = plan;
    while (lowest instanceof Plan.Unary unary) {
      lowest = unary.input();
    }
    return (Plan.Scan) lowest;
  }

  /** Whether it gives no row before it has read all of a stretch. */
  public boolean reduces() {
    return plan instanceof Plan.Aggregate || plan instanceof Plan.Limit;
  }

  /** Whether its rows come from several buckets, and must be put in the order of their keys. */
  public boolean mergesBuckets() {
    return !reduces() && ordersBuckets(scan());
  }

  static boolean ordersBuckets(Plan.Scan scan) {
    return scan.table().options().saltBuckets() > 1 && scan.direction() != Plan.Direction.ANY;
  }

  /** What a region runs. If it {@link #mergesBuckets}, each row ends in its {@link #STORED_KEY}. */
  public Plan planToRun() {
    return mergesBuckets() ? withKey(plan) : plan;
  }

  private static Plan withKey(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      return scan.withColumns(Lists.concat(scan.columns(), List.of(STORED_KEY)));
    }
    Plan input = withKey(plan.inputs().get(0));
    Expr key = new Expr.Field(input.types().size() - 1, STORED_KEY.type());
    return plan instanceof Plan.Project project
        ? new Plan.Project(input, Lists.concat(project.expressions(), List.of(key)))
        : plan.withInputs(List.of(input));
  }

  /** The same for a caller that names just the keys that match. */
  Fragment withoutKeyFilter() {
    return new Fragment(withoutKeyFilter(plan));
  }

  private static Plan withoutKeyFilter(Plan plan) {
    return plan instanceof Plan.Scan scan
        ? scan.withKeyFilter(null)
        : plan.withInputs(Lists.map(plan.inputs(), Fragment::withoutKeyFilter));
  }
}
