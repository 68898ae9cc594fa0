package io.bennu.exec.join;

import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan.PieceReader;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.expr.Condition;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.hash.KeyTable;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Joins the left rows that one thread reads. For each left batch it gives out the matching pairs,
 * and then the left rows that the join type wants alone.
 */
final class JoinProbe extends Stage.Step {
  private final Run run;
  private final Plan.JoinType type;
  private final JoinTable table;
  private final Kernel[] keys;
  private final KeyTable.@Nullable Lookup lookup;
  private final @Nullable Condition residual;

  /** Shared by the threads, which only ever set its flags. */
  private final boolean @Nullable [] rightMatched;

  /** For SEMI and ANTI, which need only one match of each left row. */
  private final boolean leftOnly;

  private Gather[] gathers = {};
  private @Nullable Batch left;
  private int leftRow;

  /** By left position, the next right row to pair it with. */
  private int[] candidates = Buffers.NO_INTS;

  private boolean[] leftMatched = Buffers.NO_FLAGS;
  private int[] leftOfPair = Buffers.NO_INTS;
  private int[] rightOfPair = Buffers.NO_INTS;
  private int[] selection = Buffers.NO_INTS;

  JoinProbe(
      Run run,
      PieceReader input,
      Plan.JoinType type,
      JoinTable table,
      Kernel[] keys,
      @Nullable Condition residual,
      boolean @Nullable [] rightMatched) {
    super(input);
    this.run = run;
    this.type = type;
    this.table = table;
    this.keys = keys;
    this.lookup = table.newLookup();
    this.residual = residual;
    this.rightMatched = rightMatched;
    this.leftOnly = type == Plan.JoinType.SEMI || type == Plan.JoinType.ANTI;
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      run.checkCancelled();
      Batch rows = left;
      if (rows == null) {
        rows = input.next();
        if (rows == null) {
          return null;
        }
        begin(rows);
      }
      Batch result;
      if (leftRow < rows.rowCount()) {
        result = nextMatches(rows);
      } else {
        left = null;
        result = alone(rows);
      }
      if (result != null && result.rowCount() > 0) {
        return result;
      }
    }
  }

  private void begin(Batch rows) {
    left = rows;
    leftRow = 0;
    candidates = Buffers.fit(candidates, rows.size());
    leftMatched = Buffers.fit(leftMatched, rows.size());
    selection = Buffers.fit(selection, rows.rowCount());
    Arrays.fill(leftMatched, 0, rows.size(), false);
    if (gathers.length == 0) {
      gathers = new Gather[rows.width() + table.types().size()];
      Arrays.setAll(gathers, column -> new Gather());
    }
    if (lookup == null) {
      Arrays.fill(candidates, 0, rows.size(), table.firstRow(0));
      return;
    }
    int[] ids = lookup.ids(JoinTable.keysOf(rows, keys));
    if (table.idsAreRows()) {
      System.arraycopy(ids, 0, candidates, 0, rows.size());
      return;
    }
    int[] positions = Batches.positions(rows);
    for (int row = 0; row < rows.rowCount(); row++) {
      candidates[positions[row]] = table.firstRow(ids[positions[row]]);
    }
  }

  private @Nullable Batch nextMatches(Batch rows) {
    boolean inPlace = table.isUnique() || (leftOnly && residual == null);
    Batch pairs = inPlace ? pairInPlace(rows) : pairByChains(rows);
    if (residual != null && pairs.rowCount() > 0) {
      selection = Buffers.fit(selection, pairs.rowCount());
      pairs = residual.filter(pairs, selection);
    }
    int[] slots = Batches.positions(pairs);
    for (int i = 0; type != Plan.JoinType.INNER && i < pairs.rowCount(); i++) {
      leftMatched[inPlace ? slots[i] : leftOfPair[slots[i]]] = true;
      if (rightMatched != null) {
        rightMatched[rightOfPair[slots[i]]] = true;
      }
    }
    return leftOnly ? null : pairs;
  }

  /** With at most one partner each, the left rows keep their positions and their vectors. */
  private Batch pairInPlace(Batch rows) {
    rightOfPair = Buffers.fit(rightOfPair, rows.size());
    int[] partners = rightOfPair;
    int[] found = candidates;
    int signs = 0;
    for (int position = 0, size = rows.size(); position < size; position++) {
      signs |= found[position];
      partners[position] = found[position] & ~(found[position] >> 31);
    }
    leftRow = rows.rowCount();
    Batch paired = signs < 0 ? withPartners(rows) : rows;
    return Batches.withColumns(
        paired,
        gathers.length,
        column -> column < rows.width()
            ? rows.column(column)
            : pickRight(column, rows.width(), rows.size()));
  }

  private Batch withPartners(Batch rows) {
    int[] positions = Batches.positions(rows);
    int count = 0;
    for (int row = 0; row < rows.rowCount(); row++) {
      selection[count] = positions[row];
      count += ~candidates[positions[row]] >>> 31;
    }
    return Batches.keep(rows, selection, count);
  }

  private Batch pairByChains(Batch rows) {
    int capacity = (int) Math.min((long) rows.rowCount() * table.rowCount(), Batch.MAX_ROWS);
    leftOfPair = Buffers.fit(leftOfPair, capacity);
    rightOfPair = Buffers.fit(rightOfPair, capacity);
    int count = 0;
    while (leftRow < rows.rowCount() && count < capacity) {
      int position = rows.position(leftRow);
      int partner = leftOnly && leftMatched[position] ? JoinTable.NO_ROW : candidates[position];
      for (; partner != JoinTable.NO_ROW && count < capacity; partner = table.nextRow(partner)) {
        leftOfPair[count] = position;
        rightOfPair[count++] = partner;
      }
      candidates[position] = partner;
      leftRow += partner == JoinTable.NO_ROW ? 1 : 0;
    }
    int size = count;
    return Batch.lazy(
        gathers.length,
        size,
        column -> column < rows.width()
            ? gathers[column].pick(rows.column(column), leftOfPair, size)
            : pickRight(column, rows.width(), size));
  }

  private Vector pickRight(int column, int leftWidth, int size) {
    return gathers[column].pick(table.rows().column(column - leftWidth), rightOfPair, size);
  }

  private @Nullable Batch alone(Batch rows) {
    if (type == Plan.JoinType.INNER || type == Plan.JoinType.RIGHT) {
      return null;
    }
    int count = Batches.flagged(rows, leftMatched, type == Plan.JoinType.SEMI, selection);
    Batch kept = Batches.keep(rows, selection, count);
    return leftOnly
        ? kept
        : Batches.withColumns(
            kept,
            gathers.length,
            column -> column < rows.width()
                ? rows.column(column)
                : Gather.repeat(table.types().get(column - rows.width()), null, rows.size()));
  }
}
