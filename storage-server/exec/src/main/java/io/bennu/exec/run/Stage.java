package io.bennu.exec.run;

import io.bennu.api.scan.TableScan;
import io.bennu.api.scan.TableScan.PieceReader;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Pieces whose readers are made by an operator.
 *
 * @param costly whether reading them takes enough work to be worth other threads and a copy
 */
public record Stage(int pieceCount, boolean costly, Supplier<PieceReader> readers)
    implements TableScan {
  /** The input's pieces, with a step applied to each reader. */
  public static Stage over(TableScan input, boolean costly, UnaryOperator<PieceReader> step) {
    return new Stage(
        input.pieceCount(), costly || isCostly(input), () -> step.apply(input.newReader()));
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
