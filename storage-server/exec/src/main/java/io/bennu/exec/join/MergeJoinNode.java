package io.bennu.exec.join;

import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.RowBuffer;
import io.bennu.exec.run.Run;
import io.bennu.exec.sort.RowOrder;
import io.bennu.exec.spill.MemoryAccount;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Walks two inputs that are in the order of their keys. It holds only the partners of some rows of
 * one left batch, and reads those of a key with too many from disk for each left row. Not for RIGHT
 * and FULL joins.
 */
public final class MergeJoinNode implements Node {
  /** No further key's partners are taken once this many rows are held. */
  private static final int ENOUGH_ROWS = 4 * Batch.MAX_ROWS;

  private final Node left;
  private final Node right;
  private final JoinSpec spec;
  private final RowOrder order;

  /** Each key of the order names one of the join's keys. */
  public MergeJoinNode(Node left, Node right, Plan.Join plan, List<Plan.SortKey> order) {
    this.left = left;
    this.right = right;
    this.spec = new JoinSpec(plan);
    this.order = new RowOrder(order);
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    return new Merge(
        run,
        BatchStream.of(run, left.open(run, rowGoal, spec.onLeft(sieve))),
        BatchStream.of(run, right.open(run, rowGoal, spec.onRight(sieve))));
  }

  private record Crowd(Batch key, RowBuffer partners) {}

  /** One input, and the row that it has come to. */
  private static final class Head {
    final BatchStream input;
    final Kernel[] kernels;
    Batch rows = new Batch(new Vector[0], 0);
    Batch keys = rows;
    int row;
    boolean ended;

    Head(BatchStream input, Kernel[] kernels) {
      this.input = input;
      this.kernels = kernels;
    }

    /** Moves to the next batch if this one is done. False at the end. */
    boolean hasRow(Run run) {
      if (row == rows.rowCount() && !ended) {
        run.checkCancelled();
        Batch next = input.next();
        ended = next == null;
        if (next != null) {
          rows = next;
          keys = Batches.computed(next, kernels);
          row = 0;
        }
      }
      return !ended;
    }
  }

  private final class Merge extends BatchStream {
    private final Run run;
    private final Head lefts;
    private final Head rights;
    private final Pairing pairing;
    private final MemoryAccount.Share memory;
    private BatchBuilder held = new BatchBuilder(spec.right.types, 0);
    private int[] nextRows = new int[1];

    /** The latest left key, whose partners are the last chain, and where that starts. */
    private @Nullable Batch lastKey;

    private int lastChain = Chains.END;

    /** Set while the left is at a key whose partners are on disk. */
    private @Nullable Crowd crowd;

    private @Nullable SingleLookup single;

    Merge(Run run, BatchStream left, BatchStream right) {
      this.run = run;
      this.lefts = new Head(left, spec.left.keys(run));
      this.rights = new Head(right, spec.right.keys(run));
      this.pairing = new Pairing(run, spec, null);
      this.memory = run.memory().new Share(JoinSpec.USER);
    }

    @Override
    public @Nullable Batch next() {
      while (true) {
        Batch result = single == null ? pairing.next() : single.next();
        if (result != null) {
          return result;
        }
        single = null;
        boolean exhausted =
            rights.ended && lastChain < 0 && crowd == null && spec.dropsUnmatchedLeft();
        if (exhausted || !lefts.hasRow(run)) {
          stop();
          return null;
        } else if (crowd == null) {
          matchChunk();
        } else {
          matchCrowd(crowd);
        }
      }
    }

    private void matchCrowd(Crowd current) {
      if (order.compare(current.key, 0, lefts.keys, lefts.keys.position(lefts.row)) != 0) {
        current.partners.release();
        crowd = null;
        return;
      }
      Batch row = Batches.slice(lefts.rows, lefts.row, ++lefts.row);
      single = SingleLookup.withAll(run, spec, row, current.partners.scan());
    }

    private void matchChunk() {
      keepLastChain();
      int[] partners = pairing.partners(lefts.rows);
      int from = lefts.row;
      Batch keys = Batches.slice(lefts.keys, from, lefts.rows.rowCount());
      Batch usable = spec.matchable(keys);
      Batch latest = lastKey;
      int carried = held.rowCount();
      int row = 0;
      for (int seen = 0, at = 0; row < keys.rowCount(); row++) {
        int position = keys.position(row);
        if (seen == usable.rowCount() || usable.position(seen) != position) {
          partners[position] = Chains.END;
          continue;
        }
        if (latest == null || order.compare(latest, at, keys, position) != 0) {
          if (held.rowCount() - carried >= ENOUGH_ROWS) {
            break;
          }
          lastChain = takePartners(keys, position);
          if (crowd != null) {
            break;
          }
        }
        partners[position] = lastChain;
        latest = keys;
        at = position;
        if (++seen == usable.rowCount()) {
          lastKey = Gather.copy(keys.select(new int[] {position}, 1));
        }
      }
      lefts.row = from + row;
      if (row < keys.rowCount()) {
        lastKey = null;
        lastChain = Chains.END;
      }
      if (row > 0) {
        pairing.begin(
            Batches.slice(lefts.rows, from, lefts.row), new Chains(held.batch(), nextRows, false));
      }
    }

    /** The next left batch may go on with the same key. */
    private void keepLastChain() {
      if (lastChain < 0 && !memory.tryResize(2 * held.byteSize())) {
        held = new BatchBuilder(spec.right.types, 0);
        nextRows = new int[1];
        memory.resize(0);
      } else if (lastChain < 0) {
        held.truncate(0);
      } else if (lastChain > 0) {
        Batch chain = Gather.range(held.batch(), lastChain, held.rowCount());
        Batch copy = Gather.copy(chain.select(Batches.upTo(chain.size()), chain.size()));
        held.truncate(0);
        held.append(copy);
        lastChain = link(0);
      }
    }

    /** Holds the right rows that have a left key, and returns the first. */
    private int takePartners(Batch keys, int position) {
      int start = held.rowCount();
      while (rights.hasRow(run)) {
        int at = rights.rows.position(rights.row);
        int side = order.compare(rights.keys, at, keys, position);
        if (side > 0) {
          break;
        } else if (side == 0 && !(spec.needsOnlyKeys() && held.rowCount() > start)) {
          for (int column = 0; column < rights.rows.width(); column++) {
            held.column(column).append(rights.rows.column(column), at);
          }
          held.endRow();
          if (!memory.tryResize(2 * held.byteSize() + (long) Long.BYTES * held.rowCount())) {
            rights.row++;
            spillPartners(Gather.copy(keys.select(new int[] {position}, 1)), start);
          }
        }
        if (crowd != null) {
          return Chains.END;
        }
        rights.row++;
      }
      return link(start);
    }

    /** Moves a key's held rows to disk, and the rest of its partners too. */
    private void spillPartners(Batch key, int start) {
      RowBuffer partners = new RowBuffer(run.memory(), JoinSpec.USER, spec.right.types);
      Batch all = held.batch();
      partners
          .spill()
          .append(all.select(IntStream.range(start, all.size()).toArray(), all.size() - start));
      held.truncate(start);
      while (rights.hasRow(run)) {
        int from = rights.row;
        while (rights.row < rights.rows.rowCount()
            && order.compare(rights.keys, rights.keys.position(rights.row), key, 0) == 0) {
          rights.row++;
        }
        if (rights.row == from) {
          break;
        }
        partners.add(Batches.slice(rights.rows, from, rights.row));
      }
      crowd = new Crowd(key, partners);
    }

    private int link(int start) {
      int end = held.rowCount();
      if (end > nextRows.length) {
        nextRows = Arrays.copyOf(nextRows, end + end / 2);
      }
      for (int row = start; row < end; row++) {
        nextRows[row] = row + 1 < end ? row + 1 : Chains.END;
      }
      return start < end ? start : Chains.END;
    }

    @Override
    public void stop() {
      lefts.input.stop();
      rights.input.stop();
    }
  }
}
