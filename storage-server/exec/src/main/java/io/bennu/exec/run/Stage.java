package io.bennu.exec.run;

import static java.util.Objects.requireNonNull;

import io.bennu.api.scan.TableScan;
import io.bennu.api.scan.TableScan.PieceReader;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.expr.Condition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Pieces whose readers are made by an operator.
 *
 * @param costly whether reading them takes enough work to be worth other threads and a copy
 */
public record Stage(int pieceCount, boolean costly, Supplier<PieceReader> readers)
    implements TableScan {
  /** With more positions than this for each row, loading rows one by one beats loading all. */
  private static final int POSITIONS_PER_ROW = 4;

  /** The input's pieces, with a step applied to each reader. */
  public static Stage over(TableScan input, boolean costly, UnaryOperator<PieceReader> step) {
    return new Stage(
        input.pieceCount(), costly || isCostly(input), () -> step.apply(input.newReader()));
  }

  /** The same rows without their later columns. */
  public static TableScan firstColumns(TableScan pieces, int width) {
    return over(pieces, false, reader -> new Step(reader) {
      @Override
      public @Nullable Batch next() {
        Batch rows = input.next();
        return rows == null ? null : Batches.withColumns(rows, width, rows::column);
      }
    });
  }

  /** The rows that meet a condition. */
  public static TableScan filter(Run run, TableScan pieces, Condition.Factory condition) {
    return over(pieces, true, reader -> new Step(reader) {
      private final Condition test = condition.bindLazily(run.bindings());
      private int[] selection = Buffers.NO_INTS;

      @Override
      public @Nullable Batch next() {
        for (Batch rows = input.next(); rows != null; rows = input.next()) {
          selection = Buffers.fit(selection, rows.rowCount());
          Batch matching = test.filter(rows, selection);
          if (matching.rowCount() > 0) {
            boolean sparse = matching.rowCount() * POSITIONS_PER_ROW < matching.size();
            return sparse ? input.compact(matching) : matching;
          }
          run.checkCancelled();
        }
        return null;
      }

      @Override
      public Batch compact(Batch some) {
        return input.compact(some);
      }
    });
  }

  /** The pieces of each input, one input after another. */
  public static TableScan concat(List<TableScan> inputs) {
    List<TableScan> scans = new ArrayList<>();
    int[] firstPieces = new int[inputs.size() + 1];
    for (TableScan scan : inputs) {
      if (scan.pieceCount() > 0) {
        firstPieces[scans.size() + 1] = firstPieces[scans.size()] + scan.pieceCount();
        scans.add(scan);
      }
    }
    boolean costly = scans.stream().anyMatch(scan -> scan.pieceCount() > 1 && isCostly(scan));
    return new Stage(firstPieces[scans.size()], costly, () -> new PieceReader() {
      private @Nullable PieceReader reader;
      private int reading;

      @Override
      public void open(int piece) {
        int found = Arrays.binarySearch(firstPieces, 0, scans.size(), piece);
        int scan = found >= 0 ? found : -found - 2;
        if (reader == null || scan != reading) {
          reader = scans.get(scan).newReader();
          reading = scan;
        }
        reader.open(piece - firstPieces[scan]);
      }

      @Override
      public @Nullable Batch next() {
        return requireNonNull(reader).next();
      }
    });
  }

  public static boolean isCostly(TableScan input) {
    return input instanceof Stage stage && stage.costly;
  }

  @Override
  public PieceReader newReader() {
    return readers.get();
  }

  /** A reader that works on the batches of another. */
  public abstract static class Step implements PieceReader {
    protected final PieceReader input;

    protected Step(PieceReader input) {
      this.input = input;
    }

    @Override
    public final void open(int piece) {
      input.open(piece);
    }
  }
}
