package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Cursor;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.plan.Plan;
import io.bennu.jdbc.buffer.TableWrites;
import io.bennu.jdbc.buffer.WriteBuffer;
import io.bennu.jdbc.session.OverlaidScan.Meeting;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs one plan for one session: whole in the store if it can be, and else in the driver, over the
 * largest subtrees that the store can run. The store cannot run a scan that meets uncommitted
 * writes.
 */
final class PlanRunner {
  private static final int MAX_SPLITS = 16;

  private final Plan plan;
  private final Store store;
  private final List<Plan.Scan> scans;
  private final @Nullable PreparedPlan whole;

  /** By place in {@link #scans}. Each is made when its table is first read after a write. */
  private final @Nullable OverlaidScan[] overlays;

  /** By the places of the scans that are overlaid. */
  private final Map<BitSet, Split> splits = new HashMap<>();

  private record Split(DriverPlan top, List<Input> inputs) {}

  /** A subtree that the store runs, or else the overlaid scan at a place. */
  private record Input(@Nullable PreparedPlan stored, int place) {}

  PlanRunner(Plan plan, Store store) {
    this.plan = plan;
    this.store = store;
    this.scans = Plans.scans(plan);
    this.whole = plan.portable() ? store.prepare(plan) : null;
    this.overlays = new OverlaidScan[scans.size()];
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
    @Nullable Meeting[] meetings = new Meeting[scans.size()];
    BitSet overlaid = new BitSet();
    for (int place = 0; own != null && place < meetings.length; place++) {
      TableWrites writes = own.find(scans.get(place).table().id());
      if (writes != null && !writes.isEmpty()) {
        meetings[place] = overlay(place).meet(writes, arguments);
        overlaid.set(place, meetings[place] != null);
      }
    }
    if (whole != null && overlaid.isEmpty()) {
      return whole.open(arguments, view);
    }
    if (splits.size() > MAX_SPLITS) {
      splits.clear();
    }
    Split split = splits.computeIfAbsent(overlaid, this::split);
    if (view.snapshot() != null || split.inputs.size() < 2) {
      return open(split, arguments, view, meetings, cancelled);
    }
    try (Snapshot snapshot = store.snapshot()) {
      return open(split, arguments, new ReadView(snapshot, view.before()), meetings, cancelled);
    }
  }

  private Cursor open(
      Split split,
      @Nullable Object[] arguments,
      ReadView view,
      @Nullable Meeting[] meetings,
      BooleanSupplier cancelled) {
    IntFunction<Cursor> opener = index -> {
      Input input = split.inputs.get(index);
      return input.stored != null
          ? input.stored.open(arguments, view)
          : overlay(input.place)
              .open(requireNonNull(meetings[input.place]), arguments, view, cancelled);
    };
    return split.top.open(arguments, opener, cancelled);
  }

  private OverlaidScan overlay(int place) {
    OverlaidScan overlay = overlays[place];
    if (overlay == null) {
      overlay = new OverlaidScan(scans.get(place), store);
      overlays[place] = overlay;
    }
    return overlay;
  }

  private Split split(BitSet overlaid) {
    // One Scan object may stand in several places, and each needs its own walk of the writes.
    IdentityHashMap<Plan, Deque<Integer>> places = new IdentityHashMap<>();
    overlaid.stream()
        .forEach(i ->
            places.computeIfAbsent(scans.get(i), unused -> new ArrayDeque<>()).add(i));
    DriverPlan top = new DriverPlan(plan, node -> {
      List<Plan.Scan> beneath = Plans.scans(node);
      return node instanceof Plan.Scan
          || (!beneath.isEmpty()
              && beneath.stream().noneMatch(places::containsKey)
              && node.portable()
              && !Plans.needsRecursion(node));
    });
    List<Input> inputs = new ArrayList<>();
    for (Plan input : top.inputs()) {
      Deque<Integer> place = places.get(input);
      inputs.add(
          place == null ? new Input(store.prepare(input), -1) : new Input(null, place.remove()));
    }
    return new Split(top, inputs);
  }
}
