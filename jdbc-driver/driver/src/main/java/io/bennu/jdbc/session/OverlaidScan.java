package io.bennu.jdbc.session;

import io.bennu.api.Cursor;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.keys.KeySelector;
import io.bennu.jdbc.buffer.OverlayCursor;
import io.bennu.jdbc.buffer.OwnWrites;
import io.bennu.jdbc.buffer.PendingRows;
import io.bennu.jdbc.buffer.RowLayout;
import io.bennu.jdbc.buffer.RowReader;
import io.bennu.planner.expr.Exprs;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One scan of a plan, ready to run with a transaction's own writes laid over it. */
final class OverlaidScan {
  private final Plan.Scan scan;
  private final Function<Plan, PlanRunner> runners;
  private final KeySelector selector;

  /** The terms of the filter above the scan that the store may test its rows by. */
  private final List<Expr> tests;

  private @Nullable Merge ofAll;
  private @Nullable Merge ofTested;
  private @Nullable Merge ofOwn;

  /**
   * The uncommitted rows that one run meets.
   *
   * @param exact whether all of them are known to match the key filter
   * @param ranged whether the scan is not of whole keys
   * @param tested whether the store tests the rows, which may take further reads later on
   */
  record Meeting(
      OwnWrites.Layer layer, PendingRows rows, boolean exact, boolean ranged, boolean tested) {}

  /** {@code condition} is one that the scan's reader goes on to test, if there is one. */
  OverlaidScan(Plan.Scan scan, @Nullable Expr condition, Function<Plan, PlanRunner> runners) {
    this.scan = scan;
    this.runners = runners;
    this.selector = new KeySelector(scan.table(), scan.keyFilter());
    this.tests = condition == null
        ? List.of()
        : Exprs.conjuncts(condition).stream().filter(OverlaidScan::cannotFail).toList();
  }

  /** A stored value that the transaction has replaced must not fail the statement. */
  private static boolean cannotFail(Expr expr) {
    if (expr instanceof Expr.Call call) {
      boolean safe = switch (call.operator()) {
        case AND, OR, NOT, IN, IS_NULL, IS_NOT_NULL -> true;
        case LIKE -> call.operands().stream().skip(1).allMatch(Exprs::isConstant);
        default -> call.operator().isComparison();
      };
      return safe && call.operands().stream().allMatch(OverlaidScan::cannotFail);
    }
    return expr instanceof Expr.Field
        || expr instanceof Expr.Literal
        || expr instanceof Expr.Parameter;
  }

  /** Null if the scan meets none of the writes. Any stored entry of an index may be outdated. */
  @Nullable
  Meeting meet(OwnWrites.Layer writes, @Nullable Object[] arguments) {
    KeySelector.Selected selected = selector.select(new Bindings(arguments));
    PendingRows rows = writes.select(selected.keys(), scan.direction() == Plan.Direction.REVERSE);
    boolean ranged = selected.keys() instanceof KeySelection.Ranges;
    return rows.hasRow() || writes.owner() != null
        ? new Meeting(writes, rows, selected.exact(), ranged, ranged && !tests.isEmpty())
        : null;
  }

  Cursor open(Meeting meeting, @Nullable Object[] arguments, Reading reading) {
    Merge merge = meeting.tested ? ofTested : ofAll;
    if (merge == null) {
      merge = new Merge(meeting, true);
      if (meeting.tested) {
        ofTested = merge;
      } else {
        ofAll = merge;
      }
    }
    return merge.open(meeting, arguments, reading);
  }

  /** The scan's rows that the transaction has written, and no others. */
  Cursor openOwn(Meeting meeting, @Nullable Object[] arguments, Reading reading) {
    Meeting tested = new Meeting(meeting.layer, meeting.rows, meeting.exact, meeting.ranged, true);
    ofOwn = ofOwn == null ? new Merge(tested, false) : ofOwn;
    return ofOwn.open(tested, arguments, reading);
  }

  /** Reads the key too, to merge by, and drops it again. */
  private final class Merge {
    private final List<Column> columns;
    private final List<DataType> types;
    private final KeyCodec codec = new KeyCodec(scan.table());
    private final @Nullable PlanRunner stored;
    private final @Nullable KeyLookup beneath;
    private final DriverPlan unfiltered;
    private final DriverPlan filtered;

    Merge(Meeting meeting, boolean readsStored) {
      boolean ofIndex = meeting.layer.owner() != null;
      columns = ofIndex
          ? scan.table().columns()
          : Stream.concat(
                  scan.table().key().stream().map(KeyPart::column),
                  scan.columns().stream().filter(column -> !column.isKey()).distinct())
              .toList();
      List<Integer> ids = columns.stream().map(Column::id).toList();
      List<Expr> fields = scan.columns().stream()
          .<Expr>map(column -> new Expr.Field(ids.indexOf(column.id()), column.type()))
          .toList();
      Plan.Direction direction =
          scan.direction() == Plan.Direction.ANY ? Plan.Direction.FORWARD : scan.direction();
      Plan.Scan keyed = scan.withColumns(columns).withDirection(direction);
      types = keyed.types();
      stored = !readsStored
          ? null
          : runners.apply(
              meeting.tested
                  ? new Plan.Filter(keyed, Exprs.substitute(Exprs.and(tests), fields))
                  : keyed);
      beneath = meeting.tested && !ofIndex
          ? new KeyLookup(
              new RowLayout(scan.table(), columns, scan.via(), List.of()), columns, runners)
          : null;
      unfiltered = pick(keyed, fields);
      filtered = scan.keyFilter() == null
          ? unfiltered
          : pick(new Plan.Filter(keyed, scan.keyFilter()), fields);
    }

    private static DriverPlan pick(Plan input, List<Expr> fields) {
      return new DriverPlan(new Plan.Project(input, fields), Plan.Scan.class::isInstance);
    }

    Cursor open(Meeting meeting, @Nullable Object[] arguments, Reading reading) {
      Reading committed = reading.over(null);
      KeyLookup lookup = beneath;
      RowReader reader = lookup == null ? null : (keys, out) -> lookup.find(keys, committed, out);
      IntFunction<Cursor> merged = unused -> new OverlayCursor(
          columns,
          types,
          codec,
          stored == null ? HeldRows.cursor(List.of()) : stored.open(arguments, committed),
          reader,
          meeting.layer,
          meeting.rows);
      return (meeting.exact ? unfiltered : filtered).open(arguments, merged, reading.cancelled());
    }
  }
}
