package io.bennu.exec.operator;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Recursive;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.hash.KeyTable;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Memo;
import io.bennu.exec.run.MemoryAccount;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Round;
import io.bennu.exec.run.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the seed and then the step, round after round, as its rows are taken. */
final class RecursiveNode implements Node {
  private final Node seed;
  private final Node step;
  private final Recursive plan;
  private final List<DataType> types;

  RecursiveNode(Node seed, Node step, Recursive plan) {
    this.seed = seed;
    this.step = step;
    this.plan = plan;
    this.types = plan.types();
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    Rounds rounds = new Rounds(run, seed.open(run, rowGoal, Sieve.NONE));
    run.onClose(rounds::endRound);
    return new Coalescer(rounds, types);
  }

  private final class Rounds extends BatchStream {
    private final Run run;
    private final Memo memo;
    private final MemoryAccount.Share memory;
    private final @Nullable KeyTable seen;
    private final KeyTable.@Nullable Lookup lookup;
    private BatchBuilder previous = new BatchBuilder(types, 1);
    private BatchBuilder current = new BatchBuilder(types, 1);
    private BatchStream input;
    private @Nullable Run round;
    private int number;
    private long totalBytes;
    private int[] selection = Buffers.NO_INTS;

    Rounds(Run run, TableScan seedRows) {
      Round outer = run.round();
      this.run = run;
      this.memo = outer == null ? new Memo(run) : outer.memo();
      this.memory = run.memory().new Share("A recursive query");
      this.seen = plan.distinct() ? new KeyTable(types) : null;
      this.lookup = seen == null ? null : seen.new Lookup(true);
      this.input = BatchStream.of(run, seedRows);
    }

    @Override
    public @Nullable Batch next() {
      while (true) {
        run.checkCancelled();
        Batch read = input.next();
        if (read == null && current.rowCount() == 0) {
          return null;
        } else if (read == null) {
          beginRound();
          continue;
        }
        Batch rows = unseen(read);
        if (rows.rowCount() > 0) {
          long bytes = rows.byteSize();
          long held = previous.byteSize() + current.byteSize() + bytes;
          memory.resize(held + (seen == null ? 0 : seen.byteSize()));
          current.append(rows);
          totalBytes += bytes;
          return rows;
        }
      }
    }

    private Batch unseen(Batch rows) {
      if (seen == null) {
        return rows;
      }
      int known = seen.size();
      int[] ids = requireNonNull(lookup).ids(rows);
      boolean[] taken = new boolean[seen.size() - known];
      selection = Buffers.fit(selection, rows.rowCount());
      int count = 0;
      for (int row = 0; row < rows.rowCount(); row++) {
        int fresh = ids[rows.position(row)] - known;
        if (fresh >= 0 && !taken[fresh]) {
          taken[fresh] = true;
          selection[count++] = rows.position(row);
        }
      }
      return Batches.keep(rows, selection, count);
    }

    private void beginRound() {
      endRound();
      if (++number > Recursive.MAX_ROUNDS || totalBytes > Recursive.MAX_BYTES) {
        throw SqlError.LIMIT_EXCEEDED.with(
            "A recursive query has not ended within %d rounds and %d GB of rows. Give it a condition that stops it, or use UNION if its rows form a cycle."
                .formatted(Recursive.MAX_ROUNDS, Recursive.MAX_BYTES >> 30));
      }
      BatchBuilder spare = previous;
      previous = current;
      current = spare;
      current.truncate(0);
      Run next = run.part(new Round(plan.id(), number, previous.batch(), memo, run.round()));
      round = next;
      input = BatchStream.of(next, step.open(next, ALL_ROWS, Sieve.NONE));
    }

    void endRound() {
      if (round != null) {
        round.close();
      }
    }

    @Override
    public void stop() {
      input.stop();
    }
  }
}
