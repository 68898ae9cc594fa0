package io.bennu.exec.join;

import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.batch.Vectors;
import io.bennu.exec.expr.Condition;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Run;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Joins one left row with a stream of the right rows that may match it. It holds none of them. */
final class SingleLookup {
  private final Run run;
  private final JoinSpec spec;
  private final Batch left;
  private final Batch leftKey;
  private final BatchStream partners;
  private final Kernel[] rightKeys;
  private final @Nullable Condition residual;
  private int[] selection = Buffers.NO_INTS;
  private boolean matched;
  private boolean ended;

  SingleLookup(
      Run run, JoinSpec spec, Batch left, Batch leftKey, BatchStream partners, Kernel[] rightKeys) {
    this.run = run;
    this.spec = spec;
    this.left = left;
    this.leftKey = leftKey;
    this.partners = partners;
    this.rightKeys = rightKeys;
    this.residual = spec.residual(run);
  }

  /** For partners whose keys, if there are any, are known to match. */
  static SingleLookup withAll(Run run, JoinSpec spec, Batch left, TableScan partners) {
    return new SingleLookup(
        run, spec, left, left, BatchStream.inTurn(run, partners), new Kernel[0]);
  }

  /** At least one row, or null at the end. */
  @Nullable
  Batch next() {
    while (!ended) {
      Batch rows = matched && spec.leftOnly() ? null : partners.next();
      if (rows == null) {
        ended = true;
        return alone();
      }
      Batch pairs = pair(withSameKey(rows), rows::column);
      if (residual != null && pairs.rowCount() > 0) {
        pairs = residual.filter(pairs, selection);
      }
      matched |= pairs.rowCount() > 0;
      if (pairs.rowCount() > 0 && !spec.leftOnly()) {
        return pairs;
      }
      run.checkCancelled();
    }
    return null;
  }

  private Batch withSameKey(Batch rows) {
    selection = Buffers.fit(selection, rows.rowCount());
    int own = leftKey.position(0);
    Batch kept = rows;
    for (int key = 0; key < rightKeys.length && kept.rowCount() > 0; key++) {
      Vector wanted = leftKey.column(key);
      Vector values = rightKeys[key].evaluate(kept);
      int count = 0;
      for (int row = 0; row < kept.rowCount(); row++) {
        int position = kept.position(row);
        selection[count] = position;
        count += Vectors.same(values, position, wanted, own) ? 1 : 0;
      }
      kept = Batches.keep(kept, selection, count);
    }
    return kept;
  }

  private Batch pair(Batch rows, IntFunction<Vector> rightColumns) {
    return Batches.withColumns(rows, spec.pairWidth(), column -> {
      if (column >= left.width()) {
        return rightColumns.apply(column - left.width());
      } else if (rows.size() == 1 && left.position(0) == 0) {
        return left.column(column);
      }
      int[] own = new int[rows.size()];
      Arrays.fill(own, left.position(0));
      return new Gather().pick(left.column(column), own, own.length);
    });
  }

  private @Nullable Batch alone() {
    if (spec.leftOnly()) {
      return matched == (spec.type == Plan.JoinType.SEMI) ? left : null;
    }
    return matched || !spec.padsLeft()
        ? null
        : pair(
            new Batch(new Vector[0], 1),
            column -> Gather.repeat(spec.right.types.get(column), null, 1));
  }
}
