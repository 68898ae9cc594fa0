package io.bennu.jdbc.session;

import io.bennu.api.Cursor;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.keys.KeySelector;
import io.bennu.jdbc.buffer.OverlayCursor;
import io.bennu.jdbc.buffer.OwnWrites;
import io.bennu.jdbc.buffer.PendingRows;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One scan of a plan, ready to run with a transaction's own writes laid over it. */
final class OverlaidScan {
  private final Plan.Scan scan;
  private final Store store;
  private final KeySelector selector;
  private @Nullable Merge merge;

  /**
   * The uncommitted rows that one run meets.
   *
   * @param exact whether all of them are known to match the key filter
   */
  record Meeting(OwnWrites.Layer layer, PendingRows rows, boolean exact) {}

  OverlaidScan(Plan.Scan scan, Store store) {
    this.scan = scan;
    this.store = store;
    this.selector = new KeySelector(scan.table(), scan.keyFilter());
  }

  /** Null if the scan meets none of the writes. Any stored entry of an index may be outdated. */
  @Nullable
  Meeting meet(OwnWrites.Layer writes, @Nullable Object[] arguments) {
    KeySelector.Selected selected = selector.select(new Bindings(arguments));
    PendingRows rows = writes.select(selected.keys(), scan.direction() == Plan.Direction.REVERSE);
    return rows.hasRow() || writes.owner() != null ? new Meeting(writes, rows, selected.exact()) : null;
  }

  Cursor open(
      Meeting meeting, @Nullable Object[] arguments, ReadView view, BooleanSupplier cancelled) {
    if (merge == null) {
      merge = new Merge(scan, meeting.layer.owner() != null, store);
    }
    return merge.open(meeting, arguments, view, cancelled);
  }

  /** Reads the key too, to merge by, and drops it again. */
  private static final class Merge {
    private final List<Column> columns;
    private final List<DataType> types;
    private final KeyCodec codec;
    private final PreparedPlan stored;
    private final DriverPlan unfiltered;
    private final DriverPlan filtered;

    Merge(Plan.Scan scan, boolean ofIndex, Store store) {
      columns = ofIndex ? scan.table().columns() : Stream.concat(
              scan.table().key().stream().map(KeyPart::column),
              scan.columns().stream().filter(column -> !column.isKey()))
          .toList();
      Plan.Direction direction =
          scan.direction() == Plan.Direction.ANY ? Plan.Direction.FORWARD : scan.direction();
      Plan.Scan keyed = scan.withColumns(columns).withDirection(direction);
      types = keyed.types();
      codec = new KeyCodec(scan.table());
      stored = store.prepare(keyed);
      unfiltered = pick(scan.columns(), keyed);
      filtered = scan.keyFilter() == null
          ? unfiltered
          : pick(scan.columns(), new Plan.Filter(keyed, scan.keyFilter()));
    }

    private DriverPlan pick(List<Column> wanted, Plan input) {
      List<Integer> ids = columns.stream().map(Column::id).toList();
      List<Expr> fields = wanted.stream()
          .<Expr>map(column -> new Expr.Field(ids.indexOf(column.id()), column.type()))
          .toList();
      return new DriverPlan(new Plan.Project(input, fields), Plan.Scan.class::isInstance);
    }

    Cursor open(
        Meeting meeting, @Nullable Object[] arguments, ReadView view, BooleanSupplier cancelled) {
      IntFunction<Cursor> merged = unused ->
          new OverlayCursor(columns, types, codec, stored.open(arguments, view), meeting.layer, meeting.rows);
      return (meeting.exact ? unfiltered : filtered).open(arguments, merged, cancelled);
    }
  }
}
