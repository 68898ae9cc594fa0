package io.bennu.planner.bind;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Frame;
import io.bennu.api.plan.Frame.Side;
import io.bennu.api.plan.Frame.Unit;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.type.DataType;
import io.bennu.parser.SqlText;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A window as it was written, with what it takes from the named window that it builds on. */
final class WindowSpec {
  private static final int UNIT_OPERAND = 4;

  private final SqlText text;
  private final List<SqlNode> partition;
  private final List<SortItem> order;
  private final SqlWindow written;

  private WindowSpec(
      SqlText text, List<SqlNode> partition, List<SortItem> order, SqlWindow written) {
    this.text = text;
    this.partition = partition;
    this.order = order;
    this.written = written;
  }

  /** Reads a window's name or its definition. */
  static WindowSpec of(SqlNode window, Scope scope, SqlText text) {
    if (window instanceof SqlIdentifier name) {
      return scope.window(name);
    }
    SqlWindow own = (SqlWindow) window;
    List<SqlNode> partition = own.getPartitionList();
    List<SortItem> order = SortItem.allOf(own.getOrderList());
    SqlIdentifier baseName = own.getRefName();
    if (baseName != null) {
      WindowSpec base = scope.window(baseName);
      if (!partition.isEmpty() || (!order.isEmpty() && !base.order.isEmpty()) || base.hasFrame()) {
        throw SqlError.INVALID_SQL.with("The window" + text.at(own) + " builds on " + baseName
            + ", so it can add only an ORDER BY that " + baseName + " lacks, and a frame. "
            + baseName + " must have no frame.");
      }
      partition = base.partition;
      order = order.isEmpty() ? base.order : order;
    }
    WindowSpec spec = new WindowSpec(text, partition, order, own);
    spec.checkFrame();
    return spec;
  }

  /** Equal for the windows that are the same if their operands are. */
  List<Object> identity() {
    return List.of(
        partition.size(),
        order.stream().map(SortItem::direction).toList(),
        frame(Collections.nCopies(2, Exprs.TRUE).iterator()));
  }

  /** The partition, the values of the order, and the offsets of the frame. */
  List<SqlNode> operands() {
    List<SqlNode> operands = new ArrayList<>(partition);
    order.forEach(item -> operands.add(item.value()));
    for (SqlNode bound : bounds()) {
      if (bound instanceof SqlCall offset) {
        operands.add(unit() == Unit.RANGE ? limit(offset) : offset.operand(0));
      }
    }
    return operands;
  }

  List<Expr> partition(List<Expr> operands) {
    return List.copyOf(operands.subList(0, partition.size()));
  }

  List<OrderKey> order(List<Expr> operands) {
    return SortItem.keys(order, operands.subList(partition.size(), operands.size()));
  }

  Frame frame(List<Expr> operands) {
    String use = "The frame" + text.at(written);
    return frame(operands.stream()
        .skip(partition.size() + (long) order.size())
        .map(offset -> unit() == Unit.RANGE ? offset : Types.require(offset, DataType.BIGINT, use))
        .iterator());
  }

  private Frame frame(Iterator<Expr> offsets) {
    if (!hasFrame()) {
      return Frame.DEFAULT;
    }
    List<Frame.Bound> bounds = new ArrayList<>();
    for (SqlNode bound : bounds()) {
      bounds.add(new Frame.Bound(side(bound), bound instanceof SqlCall ? offsets.next() : null));
    }
    return new Frame(unit(), bounds.get(0), bounds.get(1), exclusion());
  }

  /** The value of the order's key at which a RANGE ends. */
  private SqlNode limit(SqlCall offset) {
    SortItem key = order.get(0);
    boolean adds = (side(offset) == Side.FOLLOWING) != key.descending();
    return Trees.call(
        adds ? SqlStdOperatorTable.PLUS : SqlStdOperatorTable.MINUS,
        key.value(),
        offset.operand(0));
  }

  private void checkFrame() {
    if (!hasFrame()) {
      return;
    }
    SqlNode start = bounds().get(0);
    SqlNode end = bounds().get(1);
    boolean hasOffset = start instanceof SqlCall || end instanceof SqlCall;
    if (SqlWindow.isUnboundedFollowing(start)
        || SqlWindow.isUnboundedPreceding(end)
        || side(start).compareTo(side(end)) > 0) {
      throw invalid("must not start after its end");
    } else if (unit() == Unit.RANGE && hasOffset && order.size() != 1) {
      throw invalid("is a RANGE with a distance, so it needs an ORDER BY of one value");
    } else if (unit() == Unit.GROUPS && order.isEmpty()) {
      throw invalid("counts GROUPS, so it needs an ORDER BY");
    }
  }

  private boolean hasFrame() {
    return written.getLowerBound() != null;
  }

  private List<SqlNode> bounds() {
    SqlNode start = written.getLowerBound();
    SqlNode end = written.getUpperBound();
    return start == null
        ? List.of()
        : List.of(start, end == null ? SqlWindow.createCurrentRow(SqlParserPos.ZERO) : end);
  }

  private Unit unit() {
    return Unit.valueOf(text.label(written.operand(UNIT_OPERAND)));
  }

  private Frame.Exclusion exclusion() {
    SqlLiteral excluded = written.getExclude();
    if (SqlWindow.isExcludeCurrentRow(excluded)) {
      return Frame.Exclusion.CURRENT_ROW;
    } else if (SqlWindow.isExcludeGroup(excluded)) {
      return Frame.Exclusion.GROUP;
    }
    return SqlWindow.isExcludeTies(excluded) ? Frame.Exclusion.TIES : Frame.Exclusion.NO_OTHERS;
  }

  private static Side side(SqlNode bound) {
    if (SqlWindow.isCurrentRow(bound)) {
      return Side.CURRENT_ROW;
    }
    return SqlWindow.isUnboundedPreceding(bound) || bound.getKind() == SqlKind.PRECEDING
        ? Side.PRECEDING
        : Side.FOLLOWING;
  }

  private BennuException invalid(String problem) {
    return SqlError.INVALID_SQL.with(
        "The frame of the window" + text.at(written) + " " + problem + ".");
  }
}
