package io.bennu.exec.join;

import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.api.scan.TableScan.PieceReader;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.narrow.KeySet;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Slices;
import io.bennu.exec.run.Stage;
import io.bennu.exec.spill.MemoryAccount;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes the left rows in chunks, and reads only the right rows that have a chunk's keys. A chunk
 * with too many partners to hold is tried again smaller, down to one row, whose partners stream.
 */
public final class LookupJoinNode implements Node {
  private static final int GROWTH = 4;
  private static final int MAX_HELD_ROWS = 32 * Batch.MAX_ROWS;
  private static final long MAX_HELD_BYTES = 16L * Batches.MAX_BYTES;

  /** Past this many partners for a left row, seeking it alone wastes little. */
  private static final int PARTNERS_PER_ROW = 64;

  /** After a chunk was too large, this many stay small. */
  private static final int CAUTIOUS_CHUNKS = 256;

  private final Node left;
  private final Node right;
  private final JoinSpec spec;

  /** The right is one that {@link JoinMethod#canSeek}, which any thread can open at any time. */
  public LookupJoinNode(Node left, Node right, Plan.Join plan) {
    this.left = left;
    this.right = right;
    this.spec = new JoinSpec(plan);
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    MemoryAccount memory = run.memory();
    boolean nested = !sieve.keySets().isEmpty() && sieve.keySets().get(0).mustSeek();
    return Stage.over(
        left.open(run, rowGoal, spec.onLeft(sieve)),
        true,
        reader -> new Reader(run, reader, rowGoal, memory.new Share(JoinSpec.USER), nested));
  }

  private final class Reader extends Stage.Step {
    private final Run run;
    private final long rowGoal;
    private final MemoryAccount.Share memory;

    /** Another lookup opens it for each chunk, and may drop it half read, so it keeps no share. */
    private final boolean nested;

    private final Kernel[] leftKeys;
    private final Kernel[] rightKeys;
    private @Nullable Pairing pairing;
    private @Nullable SingleLookup single;
    private @Nullable Batch rows;
    private int nextRow;
    private int chunkRows;
    private int cautious;

    Reader(Run run, PieceReader input, long rowGoal, MemoryAccount.Share memory, boolean nested) {
      super(input);
      this.run = run;
      this.rowGoal = rowGoal;
      this.memory = memory;
      this.nested = nested;
      this.leftKeys = spec.left.keys(run);
      this.rightKeys = spec.right.keys(run);
      this.chunkRows = (int) Math.max(1, Math.min(rowGoal, Batch.MAX_ROWS));
    }

    @Override
    public @Nullable Batch next() {
      while (true) {
        Batch result = single != null ? single.next() : pairing != null ? pairing.next() : null;
        if (result != null) {
          return result;
        }
        single = null;
        if (rows == null || nextRow == rows.rowCount()) {
          rows = input.next();
          nextRow = 0;
          if (rows == null) {
            return null;
          }
        }
        run.checkCancelled();
        Batch chunk = Batches.slice(rows, nextRow, Math.min(rows.rowCount(), nextRow + chunkRows));
        boolean begun = begin(chunk);
        if (nested) {
          memory.resize(0);
        }
        if (begun) {
          nextRow += chunk.rowCount();
          cautious = Math.max(0, cautious - 1);
          chunkRows = cautious > 0 ? chunkRows : Math.min(Batch.MAX_ROWS, chunkRows * GROWTH);
        } else {
          cautious = CAUTIOUS_CHUNKS;
          chunkRows = Math.max(1, chunk.rowCount() / (GROWTH * GROWTH));
        }
      }
    }

    /** False if the chunk has too many partners. */
    private boolean begin(Batch chunk) {
      Batch keys = Batches.computed(chunk, leftKeys);
      if (chunk.rowCount() == 1) {
        BatchStream partners = seek(keys, spec.leftOnly() ? 1 : rowGoal);
        single = new SingleLookup(run, spec, chunk, keys, partners, rightKeys);
        return true;
      }
      long most = Math.min(MAX_HELD_ROWS, (long) PARTNERS_PER_ROW * chunk.rowCount());
      JoinTable table = new JoinTable(spec, rightKeys, memory);
      BatchStream partners = seek(keys, most + 1);
      for (Batch found = partners.next(); found != null; found = partners.next()) {
        if (table.rowsRead() + found.rowCount() > most
            || table.byteSize() > MAX_HELD_BYTES
            || !table.tryAdd(found)) {
          return false;
        }
      }
      table.finish();
      if (pairing == null) {
        pairing = new Pairing(run, spec, null);
      }
      table.new Finder().find(keys, pairing.partners(chunk));
      pairing.begin(chunk, table.chains());
      return true;
    }

    private BatchStream seek(Batch keys, long goal) {
      Batch usable = spec.matchable(keys);
      if (usable.rowCount() == 0) {
        return BatchStream.inTurn(run, Slices.NONE);
      }
      KeySet wanted = KeySet.toSeek(spec.left.keyTypes, usable, spec.right.keyColumns);
      return BatchStream.inTurn(run, right.open(run, goal, new Sieve(null, List.of(wanted))));
    }
  }
}
