package io.bennu.exec.window;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.WindowCall;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The functions of a row's place in its partition. */
final class Ranking implements WindowColumn {
  private final WindowCall.Kind kind;
  private final @Nullable Argument tiles;

  Ranking(WindowCall.Function call) {
    kind = call.kind();
    tiles =
        call.arguments().isEmpty() ? null : new Argument(call.arguments().get(0), DataType.BIGINT);
  }

  @Override
  public Vector compute(Partitions partitions, LongConsumer memory) {
    long[] results = new long[partitions.size()];
    LongVector counts = tiles == null ? null : (LongVector) tiles.values(partitions.withStart());
    boolean[] nulls = counts == null ? null : new boolean[results.length];
    partitions.forEach((start, end, from, to) -> {
      if (counts != null && counts.isNull(from)) {
        Arrays.fill(requireNonNull(nulls), from, to, true);
        return;
      }
      int firstGroup = partitions.group(start);
      for (int row = from; row < to; row++) {
        results[row] = switch (kind) {
          case ROW_NUMBER -> row - start + 1L;
          case RANK -> partitions.firstPeer(row) - start + 1L;
          case DENSE_RANK -> partitions.group(row) - firstGroup + 1L;
          case PERCENT_RANK ->
            share(partitions.firstPeer(row) - start, Math.max(1, end - start - 1));
          case CUME_DIST -> share(partitions.afterPeers(row) - start, end - start);
          default -> tile(row - start, end - start, requireNonNull(counts).values()[from]);
        };
      }
    });
    return new LongVector(results, nulls);
  }

  private static long share(int part, int whole) {
    return StoredForm.fromDouble((double) part / whole);
  }

  /** The first tiles have one row more than the others. */
  private static long tile(int row, int rows, long tiles) {
    if (tiles <= 0) {
      throw SqlError.BAD_ARGUMENT.with(
          "The argument of NTILE is " + tiles + ". It must be 1 or more.");
    }
    long small = rows / tiles;
    long larger = rows % tiles;
    return 1 + (row < larger * (small + 1) ? row / (small + 1) : (row - larger) / small);
  }
}
