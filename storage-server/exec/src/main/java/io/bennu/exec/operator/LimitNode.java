package io.bennu.exec.operator;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.expr.RowExpr;
import io.bennu.exec.measure.Meters;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Slices;
import io.bennu.exec.sort.SortNode;
import org.jspecify.annotations.Nullable;

/** Skips some rows and passes on the next few. It asks for no batch that it does not need. */
final class LimitNode implements Node {
  private final Node input;
  private final @Nullable RowExpr offset;
  private final @Nullable RowExpr fetch;
  private final boolean skips;

  /** Unless it {@code skips}, it passes the rows of the offset on too. */
  LimitNode(Node input, Plan.Limit limit, boolean skips) {
    this.skips = skips;
    this.input = input;
    this.offset = compile(limit.offset());
    this.fetch = compile(limit.fetch());
  }

  private static @Nullable RowExpr compile(@Nullable Expr count) {
    return count == null ? null : RowExpr.of(Exprs.cast(count, DataType.BIGINT));
  }

  private static long count(String clause, @Nullable RowExpr expr, Run run, long absent) {
    long count =
        expr != null && expr.evaluate(run.bindings()) instanceof Long given ? given : absent;
    if (count < 0) {
      throw SqlError.BAD_ARGUMENT.with(clause + " is " + count + ". It must be 0 or more.");
    }
    return count;
  }

  private static long saturatedSum(long a, long b) {
    return a + b < 0 ? ALL_ROWS : a + b;
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    long skipped = count("OFFSET", offset, run, 0);
    long wanted = count("LIMIT", fetch, run, ALL_ROWS);
    if (wanted == 0) {
      return Slices.NONE;
    } else if (!skips) {
      wanted = saturatedSum(skipped, wanted);
      skipped = 0;
    }
    if (Meters.inside(input) instanceof SortNode sort) {
      TableScan rows = sort.openTop(run, skipped, saturatedSum(skipped, wanted), Sieve.NONE);
      return new Counted(run, BatchStream.of(run, rows), 0, wanted);
    }
    TableScan rows = input.open(run, saturatedSum(skipped, Math.min(wanted, rowGoal)), Sieve.NONE);
    return new Counted(run, BatchStream.of(run, rows), skipped, wanted);
  }

  private static final class Counted extends BatchStream {
    private final Run run;
    private final BatchStream input;
    private long toSkip;
    private long toPass;

    Counted(Run run, BatchStream input, long toSkip, long toPass) {
      this.run = run;
      this.input = input;
      this.toSkip = toSkip;
      this.toPass = toPass;
    }

    @Override
    public @Nullable Batch next() {
      Batch rows = toPass == 0 ? null : input.next();
      for (; rows != null && toSkip >= rows.rowCount(); rows = input.next()) {
        toSkip -= rows.rowCount();
        run.checkCancelled();
      }
      if (rows == null) {
        return null;
      }
      int from = (int) toSkip;
      int count = (int) Math.min(rows.rowCount() - from, toPass);
      toSkip = 0;
      toPass -= count;
      if (toPass == 0) {
        stop();
      }
      return Batches.slice(rows, from, from + count);
    }

    @Override
    public void stop() {
      input.stop();
    }
  }
}
