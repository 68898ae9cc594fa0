package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Cursor;
import io.bennu.api.Lists;
import io.bennu.api.PreparedPlan;
import io.bennu.api.Store;
import io.bennu.api.cell.Cells;
import io.bennu.api.key.Key;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.WorkTable;
import io.bennu.exec.measure.Meters;
import io.bennu.jdbc.buffer.OwnWrites;
import io.bennu.jdbc.session.OverlaidScan.Meeting;
import io.bennu.planner.write.Returning;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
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
  private final Sequences sequences;
  private final Meters meters;
  private final Function<Plan, PreparedPlan> inStore;
  private final List<Plan.Scan> scans;
  private final boolean runsWhole;
  private @Nullable PreparedPlan whole;

  /** By place in {@link #scans}. Each is made when its table is first read after a write. */
  private final @Nullable OverlaidScan[] overlays;

  /** By the places of the scans that are overlaid. */
  private final Map<BitSet, Split> splits = new HashMap<>();

  private @Nullable ShippedRows shipped;

  /** @param ships whether {@link ShippedRows} may run it instead */
  private record Split(DriverPlan top, List<Input> inputs, boolean readsOnce, boolean ships) {}

  /** A subtree whose rows the driver's operators are given. */
  private interface Input {
    Cursor open(@Nullable Object[] arguments, Reading reading, @Nullable Meeting[] meetings);
  }

  PlanRunner(Plan plan, Store store, Sequences sequences) {
    this(plan, store, sequences, Meters.NONE, store::prepare);
  }

  /** @param inStore prepares the plan, or a subtree of it, in the store */
  PlanRunner(
      Plan plan,
      Store store,
      Sequences sequences,
      Meters meters,
      Function<Plan, PreparedPlan> inStore) {
    this.meters = meters;
    this.inStore = inStore;
    this.store = store;
    this.sequences = sequences;
    boolean portable = plan.portable();
    Plan bound = portable ? plan : bound(plan);
    List<Plan.Scan> written = Plans.scans(bound);
    this.plan = written.size() < 2 ? bound : bound.withDistinctScans();
    meters.share(plan, this.plan);
    this.scans = written.size() < 2 ? written : Plans.scans(this.plan);
    this.runsWhole = portable && !Plans.needsWorkTable(plan);
    this.overlays = new OverlaidScan[scans.size()];
  }

  private Plan bound(Plan node) {
    return DrawingProject.fits(node)
        ? node
        : node.withInputs(Lists.map(node.inputs(), this::bound)).mapExpressions(sequences::bind);
  }

  Cursor open(@Nullable Object[] arguments, Reading reading) {
    OwnWrites own = reading.own();
    if (runsWhole && own == null) {
      return whole().open(arguments, reading.view());
    }
    @Nullable Meeting[] meetings = new Meeting[scans.size()];
    BitSet overlaid = new BitSet();
    boolean readsLater = false;
    for (int place = 0; own != null && place < meetings.length; place++) {
      UserSight.requireUnwritten(scans.get(place).table(), own, store);
      OwnWrites.Layer writes = own.find(scans.get(place).table().id());
      if (writes != null
          && scans.get(place).extent().isPresent()
          && !Cells.isCells(scans.get(place).table())) {
        Meeting meeting = overlay(place).meet(writes, arguments);
        meetings[place] = meeting;
        overlaid.set(place, meeting != null);
        readsLater |= meeting != null && meeting.tested();
      }
    }
    if (runsWhole && overlaid.isEmpty()) {
      return whole().open(arguments, reading.view());
    }
    if (splits.size() > MAX_SPLITS) {
      splits.clear();
    }
    Split split = splits.computeIfAbsent(overlaid, this::split);
    Map<Integer, List<Key>> few = split.ships ? shipped().keys(meetings) : null;
    if (few != null) {
      return ClosingCursor.atSnapshot(
          store,
          reading,
          at -> shipped()
              .open(
                  arguments,
                  at.view(),
                  few,
                  place -> overlay(place).openOwn(requireNonNull(meetings[place]), arguments, at)));
    }
    return split.readsOnce && !readsLater
        ? open(split, arguments, reading, meetings)
        : ClosingCursor.atSnapshot(store, reading, at -> open(split, arguments, at, meetings));
  }

  private ShippedRows shipped() {
    if (shipped == null) {
      shipped = new ShippedRows(plan, scans, store);
    }
    return shipped;
  }

  private PlanRunner runner(Plan part) {
    return new PlanRunner(part, store, sequences);
  }

  private PreparedPlan whole() {
    if (whole == null) {
      whole = inStore.apply(plan);
    }
    return whole;
  }

  private static Cursor open(
      Split split, @Nullable Object[] arguments, Reading reading, @Nullable Meeting[] meetings) {
    return split.top.open(
        arguments,
        index -> split.inputs.get(index).open(arguments, reading, meetings),
        reading.cancelled());
  }

  private OverlaidScan overlay(int place) {
    OverlaidScan overlay = overlays[place];
    if (overlay == null) {
      Plan.Scan scan = scans.get(place);
      overlay = new OverlaidScan(scan, Plans.conditionOn(scan, plan), this::runner);
      overlays[place] = overlay;
    }
    return overlay;
  }

  private Split split(BitSet overlaid) {
    IdentityHashMap<Plan, Integer> places = new IdentityHashMap<>();
    overlaid.stream().forEach(place -> places.put(scans.get(place), place));
    DriverPlan top = new DriverPlan(
        plan,
        node -> {
          if (node instanceof Plan.Scan || isWrittenRows(node)) {
            return true;
          } else if (DrawingProject.fits(node)) {
            return !Plans.needsWorkTable(node);
          }
          List<Plan.Scan> beneath = Plans.scans(node);
          return Lists.any(beneath, places::containsKey)
              ? DriverLookup.fits(node)
              : !beneath.isEmpty() && node.portable() && !Plans.needsWorkTable(node);
        },
        meters);
    List<Plan> parts = top.inputs();
    return new Split(
        top,
        Lists.map(parts, part -> input(part, places)),
        parts.size() < 2 && !Lists.any(parts, part -> isLookup(part, places)),
        runsWhole && meters.equals(Meters.NONE) && shipped().fits(overlaid));
  }

  private static boolean isLookup(Plan input, IdentityHashMap<Plan, Integer> places) {
    return input instanceof Plan.Join && Lists.any(Plans.scans(input), places::containsKey);
  }

  private static boolean isWrittenRows(Plan node) {
    return node instanceof WorkTable rows && rows.id() == Returning.ROWS;
  }

  private Input input(Plan node, IdentityHashMap<Plan, Integer> places) {
    Integer place = places.get(node);
    if (place != null) {
      return (arguments, reading, meetings) ->
          overlay(place).open(requireNonNull(meetings[place]), arguments, reading);
    } else if (isLookup(node, places)) {
      DriverLookup lookup = new DriverLookup((Plan.Join) node, this::runner);
      return (arguments, reading, meetings) -> lookup.open(arguments, reading);
    } else if (isWrittenRows(node)) {
      return (arguments, reading, meetings) -> requireNonNull(reading.written()).cursor();
    } else if (DrawingProject.fits(node)) {
      DrawingProject project = new DrawingProject((Plan.Project) node, store, sequences);
      return (arguments, reading, meetings) -> project.open(arguments, reading);
    }
    PreparedPlan stored = inStore.apply(node);
    return (arguments, reading, meetings) -> stored.open(arguments, reading.view());
  }
}
