package io.bennu.exec.operator;

import static java.util.Objects.requireNonNull;

import io.bennu.api.scan.TableScan;
import io.bennu.api.scan.TableScan.PieceReader;
import io.bennu.api.vector.Batch;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pieces of each input, one input after another. */
final class ConcatNode implements Node {
  private final List<Node> inputs;

  ConcatNode(List<Node> inputs) {
    this.inputs = inputs;
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    List<TableScan> scans = new ArrayList<>();
    int[] firstPieces = new int[inputs.size() + 1];
    for (Node input : inputs) {
      TableScan scan = input.open(run, rowGoal, sieve);
      if (scan.pieceCount() > 0) {
        firstPieces[scans.size() + 1] = firstPieces[scans.size()] + scan.pieceCount();
        scans.add(scan);
      }
    }
    boolean costly = scans.stream().anyMatch(scan -> scan.pieceCount() > 1 && Stage.isCostly(scan));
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
}
