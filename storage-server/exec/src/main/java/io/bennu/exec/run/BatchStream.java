package io.bennu.exec.run;

import io.bennu.api.scan.TableScan;
import io.bennu.api.scan.TableScan.PieceReader;
import io.bennu.api.vector.Batch;
import org.jspecify.annotations.Nullable;

/** Rows in order, for one thread at a time. To the next operator it is a scan of one piece. */
public abstract class BatchStream implements TableScan, PieceReader {
  /** Reads the pieces in their order. Only while opening the run. */
  public static BatchStream of(Run run, TableScan input) {
    if (input instanceof BatchStream stream) {
      return stream;
    }
    return input.pieceCount() > 1 && Stage.isCostly(input) && !run.hasDelegates()
        ? new LookAhead(run, Splitter.over(input))
        : inTurn(run, input);
  }

  /** Reads the pieces in their order on the caller's thread alone. At any time. */
  public static BatchStream inTurn(Run run, TableScan input) {
    return inTurn(run::checkCancelled, input);
  }

  /** Likewise outside any run. The check is made before each piece. */
  public static BatchStream inTurn(Runnable checkCancelled, TableScan input) {
    return new InTurn(checkCancelled, input);
  }

  /** Says that no more rows are wanted, so that work done ahead can stop. */
  public void stop() {}

  @Override
  public final int pieceCount() {
    return 1;
  }

  @Override
  public final PieceReader newReader() {
    return this;
  }

  @Override
  public final void open(int piece) {}

  private static final class InTurn extends BatchStream {
    private final Runnable checkCancelled;
    private final TableScan input;
    private @Nullable PieceReader reader;
    private int nextPiece;
    private boolean reading;

    InTurn(Runnable checkCancelled, TableScan input) {
      this.checkCancelled = checkCancelled;
      this.input = input;
    }

    @Override
    public @Nullable Batch next() {
      while (reading || nextPiece < input.pieceCount()) {
        if (reader == null) {
          reader = input.newReader();
        }
        if (!reading) {
          checkCancelled.run();
          reader.open(nextPiece++);
        }
        Batch rows = reader.next();
        reading = rows != null;
        if (reading) {
          return rows;
        }
      }
      return null;
    }
  }
}
