package io.bennu.exec.operator;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Recursive;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Memo;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Round;
import io.bennu.exec.run.RowBuffer;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Slices;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the seed and then the step, round after round, as its rows are taken. */
final class RecursiveNode implements Node {
  static final String USER = "A recursive query";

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
    private final @Nullable SeenRows seen;
    private RowBuffer previous;
    private RowBuffer current;
    private BatchStream input;

    /** Set while the input is the rest of the round's rows, which are known to be new. */
    private @Nullable RowBuffer settled;

    private @Nullable Run round;
    private int number;
    private long totalBytes;

    Rounds(Run run, TableScan seedRows) {
      Round outer = run.round();
      this.run = run;
      this.memo = outer == null ? new Memo(run) : outer.memo();
      this.seen = plan.distinct() ? new SeenRows(run.memory(), types) : null;
      this.previous = new RowBuffer(run.memory(), USER, types);
      this.current = new RowBuffer(run.memory(), USER, types);
      this.input = BatchStream.of(run, seedRows);
    }

    @Override
    public @Nullable Batch next() {
      while (true) {
        run.checkCancelled();
        Batch read = input.next();
        if (read != null) {
          Batch rows = seen == null || settled != null ? read : seen.unseen(read);
          if (rows.rowCount() > 0) {
            totalBytes += current.add(rows);
            return rows;
          }
          continue;
        } else if (settled != null) {
          settled.release();
        }
        settled = seen == null ? null : seen.settle();
        if (settled != null) {
          input = BatchStream.inTurn(run, settled.scan());
        } else if (current.rowCount() > 0) {
          beginRound();
        } else {
          input = BatchStream.inTurn(run, Slices.NONE);
          return null;
        }
      }
    }

    private void beginRound() {
      endRound();
      if (++number > Recursive.MAX_ROUNDS || totalBytes > Recursive.MAX_BYTES) {
        throw SqlError.LIMIT_EXCEEDED.with(
            "A recursive query has not ended within %d rounds and %d GB of rows. Give it a condition that stops it, or use UNION if its rows form a cycle."
                .formatted(Recursive.MAX_ROUNDS, Recursive.MAX_BYTES >> 30));
      }
      RowBuffer spare = previous;
      previous = current;
      current = spare;
      current.clear();
      Run next = run.part(new Round(plan.id(), number, previous.scan(), memo, run.round()));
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
