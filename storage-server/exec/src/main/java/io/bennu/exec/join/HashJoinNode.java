package io.bennu.exec.join;

import static java.util.Objects.requireNonNull;

import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.hash.KeyTable;
import io.bennu.exec.narrow.KeySet;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.RowBuffer;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Slices;
import io.bennu.exec.run.Stage;
import io.bennu.exec.spill.MemoryAccount;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds the right input in a hash table, and probes it from each piece of the left. */
public final class HashJoinNode implements Node {
  /** Which input is read first. */
  public enum Start {
    /** The right, whose keys narrow the left. */
    RIGHT,
    /** The right, and only once for all rounds of the recursion that the join is in. */
    RIGHT_ONCE,
    /** The left, which is held while its keys narrow the right. Not for RIGHT and FULL joins. */
    LEFT
  }

  private final Node left;
  private final Node right;
  private final JoinSpec spec;
  private final Start start;
  private final Function<Run, JoinTable> wholeRight;

  public HashJoinNode(Node left, Node right, Plan.Join plan, Start start) {
    this.left = left;
    this.right = right;
    this.spec = new JoinSpec(plan);
    this.start = start;
    this.wholeRight = run -> build(run, Sieve.NONE);
  }

  private JoinTable build(Run run, Sieve sieve) {
    return JoinTable.of(run, spec, right.open(run, ALL_ROWS, sieve));
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    if (start == Start.LEFT) {
      return openLeftFirst(run, sieve);
    }
    JoinTable table = start == Start.RIGHT
        ? build(run, spec.onRight(sieve))
        : requireNonNull(run.round()).memo().once(wholeRight);
    if (table.matchesNothing() && spec.dropsUnmatchedLeft() && !spec.keepsRight()) {
      return Slices.NONE;
    }
    Sieve onLeft = spec.onLeft(sieve);
    boolean narrows = spec.dropsUnmatchedLeft() && start == Start.RIGHT;
    return probe(run, left.open(run, rowGoal, narrows ? table.narrow(onLeft) : onLeft), table);
  }

  private TableScan openLeftFirst(Run run, Sieve sieve) {
    TableScan read = left.open(run, ALL_ROWS, spec.onLeft(sieve));
    RowBuffer held = RowBuffer.of(run, "A join", read, spec.left.types);
    if (held.rowCount() == 0) {
      return Slices.NONE;
    }
    MemoryAccount.Share memory = run.memory().new Share("A join");
    KeyTable keys = new KeyTable(spec.left.keyTypes);
    KeyTable.Lookup adder = keys.new Lookup(true);
    Kernel[] kernels = spec.left.keys(run);
    BatchStream stream = BatchStream.inTurn(run, held.scan());
    for (Batch rows = stream.next(); rows != null; rows = stream.next()) {
      adder.ids(spec.matchable(Batches.computed(rows, kernels)));
      memory.resize(keys.byteSize());
    }
    KeySet wanted = KeySet.of(spec.left.keyTypes, keys, spec.right.keyColumns);
    return probe(run, held.scan(), build(run, spec.onRight(sieve).and(wanted)));
  }

  private TableScan probe(Run run, TableScan lefts, JoinTable table) {
    Batch rights = table.chains().rows();
    boolean[] matched = spec.keepsRight() ? new boolean[rights.rowCount()] : null;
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
          pairing.begin(rows, table.chains());
          result = pairing.next();
        }
        return result;
      }
    });
    return matched == null ? pairs : withUnmatched(BatchStream.of(run, pairs), rights, matched);
  }

  /** Only when every pair is out is it known which right rows had none. */
  private BatchStream withUnmatched(BatchStream pairs, Batch rights, boolean[] matched) {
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
        return found == 0 ? null : alone(rights, rows, found);
      }

      @Override
      public void stop() {
        pairs.stop();
      }
    };
  }

  private Batch alone(Batch rights, int[] rows, int count) {
    List<DataType> leftTypes = spec.left.types;
    return Batch.lazy(
        spec.pairWidth(),
        count,
        column -> column < leftTypes.size()
            ? Gather.repeat(leftTypes.get(column), null, count)
            : new Gather().pick(rights.column(column - leftTypes.size()), rows, count));
  }
}
