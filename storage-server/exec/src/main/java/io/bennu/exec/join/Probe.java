package io.bennu.exec.join;

import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Splitter;
import io.bennu.exec.run.Stage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a join whose right side is in a {@link JoinTable}. */
final class Probe {
  private Probe() {}

  /** Only while opening the run, unless the left has one piece. */
  static TableScan of(Run run, JoinSpec spec, TableScan lefts, JoinTable table) {
    Batch rights = table.chains().rows();
    boolean[] matched = spec.keepsRight() ? new boolean[rights.rowCount()] : null;
    Candidates candidates = spec.reaches.isEmpty() ? null : new Candidates(spec.reaches, rights);
    TableScan pairs = Stage.over(lefts, true, reader -> new Stage.Step(reader) {
      private final Kernel[] keys = spec.left.keys(run);
      private final JoinTable.Finder finder = table.new Finder();
      private final Pairing pairing = new Pairing(run, spec, matched);

      @Override
      public @Nullable Batch next() {
        Batch result = pairing.next();
        while (result == null) {
          Batch rows = input.next();
          if (rows == null) {
            return null;
          }
          finder.find(Batches.computed(rows, keys), pairing.partners(rows));
          pairing.begin(
              rows, table.chains(), candidates == null ? null : candidates.search(run, rows));
          result = pairing.next();
        }
        return result;
      }
    });
    TableScan all =
        matched == null ? pairs : withUnmatched(spec, BatchStream.of(run, pairs), rights, matched);
    return Splitter.ifLong(all, table.byteSize(), table.rowsRead());
  }

  /** Only when every pair is out is it known which right rows had none. */
  private static BatchStream withUnmatched(
      JoinSpec spec, BatchStream pairs, Batch rights, boolean[] matched) {
    return new BatchStream() {
      private int next = -1;

      @Override
      public @Nullable Batch next() {
        if (next < 0) {
          Batch rows = pairs.next();
          if (rows != null) {
            return rows;
          }
          next = 0;
        }
        int[] rows = new int[Math.min(matched.length - next, Batch.MAX_ROWS)];
        int found = 0;
        for (; next < matched.length && found < rows.length; next++) {
          rows[found] = next;
          found += matched[next] ? 0 : 1;
        }
        return found == 0 ? null : alone(spec, rights, rows, found);
      }

      @Override
      public void stop() {
        pairs.stop();
      }
    };
  }

  private static Batch alone(JoinSpec spec, Batch rights, int[] rows, int count) {
    List<DataType> leftTypes = spec.left.types;
    return Batch.lazy(
        spec.pairWidth(),
        count,
        column -> column < leftTypes.size()
            ? Gather.repeat(leftTypes.get(column), null, count)
            : new Gather().pick(rights.column(column - leftTypes.size()), rows, count));
  }
}
