package io.bennu.exec.join;

import static java.util.Objects.requireNonNull;

import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.hash.KeyTable;
import io.bennu.exec.narrow.KeySet;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.RowBuffer;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Slices;
import io.bennu.exec.spill.Footprint;
import io.bennu.exec.spill.MemoryAccount;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds the right input in a hash table, and probes it from each piece of the left. If the right
 * does not fit, it goes on as a {@link SpilledJoin}.
 */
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

  /** The right input, in exactly one of the two forms. */
  private record Built(@Nullable JoinTable table, @Nullable SpilledJoin spilled) {}

  private final Node left;
  private final Node right;
  private final Plan.Join plan;
  private final JoinSpec spec;
  private final Start start;
  private final Function<Run, Built> wholeRight;

  /** The keys must be portable, since those of rows that spill are computed again. */
  public HashJoinNode(Node left, Node right, Plan.Join plan, Start start) {
    this.left = left;
    this.right = right;
    this.plan = plan;
    this.spec = new JoinSpec(plan);
    this.start = start;
    this.wholeRight = run -> build(run, Sieve.NONE);
  }

  private Built build(Run run, Sieve sieve) {
    MemoryAccount memory = run.memory();
    return run.consume(part -> {
      JoinTable table = new JoinTable(spec, spec.right.keys(run), memory.new Share(JoinSpec.USER));
      BatchStream stream = BatchStream.of(part, right.open(part, ALL_ROWS, sieve));
      for (Batch rows = stream.next(); rows != null; rows = stream.next()) {
        run.checkCancelled();
        if (plan.keys().isEmpty() && spec.needsOnlyKeys()) {
          table.add(rows);
          break;
        } else if (!table.tryAdd(rows)) {
          SpilledJoin spilled = new SpilledJoin(plan, spec, memory, table.byteSize());
          spilled.takeRight(run, table, rows, stream);
          return new Built(null, spilled);
        }
      }
      table.finish();
      return new Built(table, null);
    });
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    if (start == Start.LEFT) {
      return openLeftFirst(run, sieve);
    }
    Built built = start == Start.RIGHT
        ? build(run, spec.onRight(sieve))
        : requireNonNull(run.round()).memo().once(wholeRight);
    Sieve onLeft = spec.onLeft(sieve);
    JoinTable table = built.table;
    if (table == null) {
      return requireNonNull(built.spilled).open(run, part -> left.open(part, rowGoal, onLeft));
    } else if (table.matchesNothing() && spec.dropsUnmatchedLeft() && !spec.keepsRight()) {
      return Slices.NONE;
    }
    boolean narrows = spec.dropsUnmatchedLeft() && start == Start.RIGHT;
    return Probe.of(
        run, spec, left.open(run, rowGoal, narrows ? table.narrow(onLeft) : onLeft), table);
  }

  private TableScan openLeftFirst(Run run, Sieve sieve) {
    RowBuffer held = new RowBuffer(run.memory(), JoinSpec.USER, spec.left.types);
    TableScan lefts =
        run.consume(part -> held.addAll(part, left.open(part, ALL_ROWS, spec.onLeft(sieve))));
    if (held.rowCount() == 0) {
      return Slices.NONE;
    }
    MemoryAccount.Share memory = run.memory().new Share(JoinSpec.USER);
    Built built = build(run, narrowed(run, spec.onRight(sieve), lefts, memory));
    memory.resize(0);
    return built.table == null
        ? requireNonNull(built.spilled).open(run, part -> lefts)
        : Probe.of(run, spec, lefts, built.table);
  }

  /** Adds the left's keys to a sieve on the right, if they fit. */
  private Sieve narrowed(Run run, Sieve onRight, TableScan lefts, MemoryAccount.Share memory) {
    KeyTable keys = new KeyTable(spec.left.keyTypes);
    KeyTable.Lookup adder = keys.new Lookup(true);
    Kernel[] kernels = spec.left.keys(run);
    BatchStream stream = BatchStream.inTurn(run, lefts);
    for (Batch rows = stream.next(); rows != null; rows = stream.next()) {
      adder.ids(spec.matchable(Batches.computed(rows, kernels)));
      if (!memory.tryResize(Footprint.growing(keys))) {
        memory.resize(0);
        return onRight;
      }
    }
    return onRight.and(KeySet.of(spec.left.keyTypes, keys, spec.right.keyColumns));
  }
}
