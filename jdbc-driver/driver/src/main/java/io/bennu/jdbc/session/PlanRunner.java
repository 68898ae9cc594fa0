package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Cursor;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableReader;
import io.bennu.api.vector.Batch;
import io.bennu.exec.CompiledPlan;
import io.bennu.exec.KeyFilters;
import io.bennu.jdbc.buffer.OverlayCursor;
import io.bennu.jdbc.buffer.PendingRows;
import io.bennu.jdbc.buffer.TableWrites;
import io.bennu.jdbc.buffer.WriteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one plan for one session: whole in the store if it can be, and else in the driver, over the
 * largest subtrees that the store can run. It cannot run a scan that meets uncommitted writes.
 */
final class PlanRunner {
  private static final int MAX_SPLITS = 16;

  private static final TableReader NO_TABLES = (request, keys, rowGoal, blocks) -> {
    throw new IllegalStateException("Every scan is delegated");
  };

  private final Plan plan;
  private final Store store;
  private final List<Plan.Scan> scans;
  private final @Nullable PreparedPlan whole;

  /** By the scans that are overlaid. */
  private final Map<BitSet, Split> splits = new HashMap<>();

  private record Split(CompiledPlan top, List<Input> inputs) {}

  /** A subtree that is delegated. The overlays are by index in {@link #scans}. */
  private interface Input {
    Cursor open(
        @Nullable Object[] arguments,
        ReadView view,
        @Nullable PendingRows[] overlays,
        BooleanSupplier cancelled);
  }

  PlanRunner(Plan plan, Store store) {
    this.plan = plan;
    this.store = store;
    this.scans = Plans.scans(plan);
    this.whole = plan.portable() ? store.prepare(plan) : null;
  }

  /** Opens the plan, with the given writes, if any, laid over what the store holds. */
  Cursor open(
      @Nullable Object[] arguments,
      ReadView view,
      @Nullable WriteBuffer own,
      BooleanSupplier cancelled) {
    if (whole != null && own == null) {
      return whole.open(arguments, view);
    }
    @Nullable PendingRows[] overlays = new PendingRows[scans.size()];
    BitSet overlaid = new BitSet();
    for (int i = 0; own != null && i < overlays.length; i++) {
      overlays[i] = pendingRows(scans.get(i), arguments, own);
      overlaid.set(i, overlays[i] != null);
    }
    if (whole != null && overlaid.isEmpty()) {
      return whole.open(arguments, view);
    }
    if (splits.size() > MAX_SPLITS) {
      splits.clear();
    }
    Split split = splits.computeIfAbsent(overlaid, this::split);
    if (view.snapshot() != null || split.inputs.size() < 2) {
      return open(split, arguments, view, overlays, cancelled);
    }
    try (Snapshot snapshot = store.snapshot()) {
      return open(split, arguments, new ReadView(snapshot, view.before()), overlays, cancelled);
    }
  }

  private static @Nullable PendingRows pendingRows(
      Plan.Scan scan, @Nullable Object[] arguments, WriteBuffer own) {
    TableWrites writes = own.find(scan.table().id());
    if (writes == null || writes.isEmpty()) {
      return null;
    }
    KeySelection keys = scan.keyFilter() == null
        ? KeySelection.ALL
        : KeyFilters.select(scan.table(), scan.keyFilter(), arguments);
    PendingRows rows = writes.select(keys, scan.direction() == Plan.Direction.REVERSE);
    return rows.hasRow() ? rows : null;
  }

  /** Inputs are opened at once, so that a stale one fails before any row is returned. */
  private static Cursor open(
      Split split,
      @Nullable Object[] arguments,
      ReadView view,
      @Nullable PendingRows[] overlays,
      BooleanSupplier cancelled) {
    List<Cursor> inputs = new ArrayList<>();
    try {
      for (Input input : split.inputs) {
        inputs.add(input.open(arguments, view, overlays, cancelled));
      }
      return open(split.top, arguments, inputs, cancelled);
    } catch (RuntimeException | Error e) {
      inputs.forEach(Cursor::close);
      throw e;
    }
  }

  private static Cursor open(
      CompiledPlan top,
      @Nullable Object[] arguments,
      List<Cursor> inputs,
      BooleanSupplier cancelled) {
    Cursor rows = top.open(arguments, NO_TABLES, cancelled, inputs::get);
    return new Cursor() {
      @Override
      public @Nullable Batch next() {
        return rows.next();
      }

      @Override
      public void close() {
        rows.close();
        inputs.forEach(Cursor::close);
      }
    };
  }

  private Split split(BitSet overlaid) {
    // One Scan object may stand in several places, and each needs its own walk of the writes.
    IdentityHashMap<Plan, Deque<Integer>> places = new IdentityHashMap<>();
    overlaid.stream()
        .forEach(i ->
            places.computeIfAbsent(scans.get(i), unused -> new ArrayDeque<>()).add(i));
    CompiledPlan top = CompiledPlan.of(plan, node -> {
      List<Plan.Scan> beneath = Plans.scans(node);
      return node instanceof Plan.Scan
          || (!beneath.isEmpty()
              && beneath.stream().noneMatch(places::containsKey)
              && node.portable());
    });
    List<Input> inputs = new ArrayList<>();
    for (Plan delegated : top.delegatedPlans()) {
      Deque<Integer> place = places.get(delegated);
      if (place != null) {
        inputs.add(overlay(place.remove()));
      } else {
        PreparedPlan stored = store.prepare(delegated);
        inputs.add((arguments, view, overlays, cancelled) -> stored.open(arguments, view));
      }
    }
    return new Split(top, inputs);
  }

  /**
   * Reads the key too, to merge by. The key filter is applied again, since the selection that finds
   * the uncommitted rows may be wider than it.
   */
  private Input overlay(int place) {
    Plan.Scan scan = scans.get(place);
    List<Column> columns = Stream.concat(
            scan.table().key().stream().map(KeyPart::column),
            scan.columns().stream().filter(column -> !column.isKey()))
        .toList();
    List<Integer> ids = columns.stream().map(Column::id).toList();
    Plan.Direction direction =
        scan.direction() == Plan.Direction.ANY ? Plan.Direction.FORWARD : scan.direction();
    Plan.Scan keyed = new Plan.Scan(scan.table(), columns, scan.keyFilter(), direction);
    Plan projected = new Plan.Project(
        scan.keyFilter() == null ? keyed : new Plan.Filter(keyed, scan.keyFilter()),
        scan.columns().stream()
            .<Expr>map(column -> new Expr.Field(ids.indexOf(column.id()), column.type()))
            .toList());
    CompiledPlan top = CompiledPlan.of(projected, Plan.Scan.class::isInstance);
    PreparedPlan stored = store.prepare(keyed);
    return (arguments, view, overlays, cancelled) -> {
      Cursor merged =
          new OverlayCursor(keyed, stored.open(arguments, view), requireNonNull(overlays[place]));
      try {
        return open(top, arguments, List.of(merged), cancelled);
      } catch (RuntimeException | Error e) {
        merged.close();
        throw e;
      }
    };
  }
}
