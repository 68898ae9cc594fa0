package io.bennu.jdbc.session;

import io.bennu.api.Cursor;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.cell.Cells;
import io.bennu.api.key.Key;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.jdbc.session.OverlaidScan.Meeting;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plan in the store though its scans meet a few uncommitted rows. The store hides the stored
 * rows under those keys, and the transaction's own join each scan as parameters. So an aggregate, a
 * sort or a join reads the table where it lies, and sends only its result.
 */
final class ShippedRows {
  private static final int MAX_ROWS = 4096;
  private static final int MAX_VALUES = 1 << 15;
  private static final int MAX_PLANS = 8;

  /** Plans are made for few numbers of rows, and filled up with rows that do not count. */
  private static final int GROWTH = 4;

  private final Plan plan;
  private final List<Plan.Scan> scans;
  private final Store store;

  /** By the number of the first parameter, and then the number of rows for each scan. */
  private final Map<List<Integer>, PreparedPlan> plans = new HashMap<>();

  /** The plan is portable, and no Scan object stands in two of its places. */
  ShippedRows(Plan plan, List<Plan.Scan> scans, Store store) {
    this.plan = plan;
    this.scans = scans;
    this.store = store;
  }

  /** Whether the plan gains, with the scans at these places overlaid. */
  boolean fits(BitSet overlaid) {
    List<Plan> nodes = Plans.nodes(plan);
    List<Plan.Scan> met = overlaid.stream().mapToObj(scans::get).toList();
    return nodes.stream().anyMatch(ShippedRows::readsAllInput)
        && scans.stream().noneMatch(scan -> Cells.isCells(scan.table()))
        && met.stream()
            .allMatch(scan ->
                scan.direction() == Plan.Direction.ANY && !MappedTables.isShown(scan.table()))
        && nodes.stream()
            .filter(DriverLookup::fits)
            .flatMap(join -> Plans.scans(join.inputs().get(1)).stream())
            .noneMatch(met::contains);
  }

  private static boolean readsAllInput(Plan node) {
    return node instanceof Plan.Aggregate || node instanceof Plan.Sort || node instanceof Plan.Join;
  }

  /** By place, the keys that each scan meets. Null if they are too many, or the scans are gets. */
  @Nullable
  Map<Integer, List<Key>> keys(@Nullable Meeting[] meetings) {
    Map<Integer, List<Key>> keys = new TreeMap<>();
    boolean anyRange = false;
    for (int place = 0; place < meetings.length; place++) {
      Meeting meeting = meetings[place];
      if (meeting != null) {
        int most =
            Math.min(MAX_ROWS, MAX_VALUES / (1 + scans.get(place).columns().size()));
        List<Key> met = meeting.layer().owner() == null ? meeting.rows().keys(most) : null;
        if (met == null) {
          return null;
        }
        keys.put(place, met);
        anyRange |= meeting.ranged();
      }
    }
    return anyRange ? keys : null;
  }

  /** {@code own} opens the uncommitted rows of the scan at a place, under the view's snapshot. */
  Cursor open(
      @Nullable Object[] arguments,
      ReadView view,
      Map<Integer, List<Key>> keys,
      IntFunction<Cursor> own) {
    List<@Nullable Object> values = new ArrayList<>(Arrays.asList(arguments));
    List<Integer> shape = new ArrayList<>(Collections.nCopies(1 + scans.size(), 0));
    shape.set(0, arguments.length);
    Map<Long, List<Key>> hidden = new HashMap<>();
    keys.forEach((place, met) -> {
      Plan.Scan scan = scans.get(place);
      hidden.computeIfAbsent(scan.table().id(), id -> new ArrayList<>()).addAll(met);
      try (Cursor rows = own.apply(place)) {
        shape.set(1 + place, addRows(rows, scan.types(), values));
      }
    });
    if (plans.size() > MAX_PLANS) {
      plans.clear();
    }
    return plans
        .computeIfAbsent(shape, this::prepare)
        .open(values.toArray(), new ReadView(view.snapshot(), view.before(), hidden));
  }

  /** Adds each row's values and then TRUE. Returns how many rows that makes when filled up. */
  private static int addRows(Cursor rows, List<DataType> types, List<@Nullable Object> values) {
    int count = 0;
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      for (int row = 0; row < batch.rowCount(); row++, count++) {
        for (int i = 0; i < types.size(); i++) {
          values.add(batch.column(i).box(types.get(i), batch.position(row)));
        }
        values.add(true);
      }
    }
    int size = Math.min(count, 1);
    while (size < count) {
      size *= GROWTH;
    }
    values.addAll(Collections.nCopies((size - count) * (types.size() + 1), null));
    return size;
  }

  private PreparedPlan prepare(List<Integer> shape) {
    IdentityHashMap<Plan, Plan> joined = new IdentityHashMap<>();
    int parameter = shape.get(0);
    for (int place = 0; place < scans.size(); place++) {
      Plan.Scan scan = scans.get(place);
      List<DataType> types = new ArrayList<>(scan.types());
      types.add(DataType.BOOLEAN);
      List<List<Expr>> rows = new ArrayList<>();
      while (rows.size() < shape.get(1 + place)) {
        List<Expr> row = new ArrayList<>();
        for (DataType type : types) {
          row.add(new Expr.Parameter(parameter++, type));
        }
        rows.add(row);
      }
      if (!rows.isEmpty()) {
        Plan real = new Plan.Filter(
            new Plan.Rows(types, rows), new Expr.Field(types.size() - 1, DataType.BOOLEAN));
        joined.put(scan, new Plan.Project(real, Exprs.fields(scan.types())));
      }
    }
    return store.prepare(withOwn(plan, joined));
  }

  /** A filter stays directly above its scan, where it can skip blocks. */
  private static Plan withOwn(Plan node, IdentityHashMap<Plan, Plan> own) {
    if (own.containsKey(node)) {
      return new Plan.Concat(List.of(node, own.get(node)));
    } else if (node instanceof Plan.Filter filter && own.containsKey(filter.input())) {
      return new Plan.Concat(List.of(node, filter.withInputs(List.of(own.get(filter.input())))));
    }
    return node.withInputs(
        node.inputs().stream().map(input -> withOwn(input, own)).toList());
  }
}
