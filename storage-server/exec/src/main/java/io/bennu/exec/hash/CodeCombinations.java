package io.bennu.exec.hash;

import static java.util.Objects.requireNonNull;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds one row for each combination of dictionary codes in a batch, where there can be only a few,
 * so that a key of several coded columns is looked up once for each.
 */
final class CodeCombinations {
  private static final int ROWS_PER_COMBINATION = 4;

  /** By position. */
  private int[] combinations = Buffers.NO_INTS;

  /** By combination, the position of a row that has it, or -1. Later, its number. */
  private int[] examples = Buffers.NO_INTS;

  private int[] heads = Buffers.NO_INTS;
  private int found;

  /** Those rows, or null if some column has no codes or NULLs, or the combinations are many. */
  @Nullable
  Batch examples(Batch keys) {
    long possible = 1;
    for (int column = 0; column < keys.width(); column++) {
      if (!(keys.column(column) instanceof BytesVector vector)
          || vector.codes() == null
          || vector.nulls() != null) {
        return null;
      }
      possible *= vector.entryCount();
      if (possible * ROWS_PER_COMBINATION > keys.rowCount()) {
        return null;
      }
    }
    combine(keys);
    examples = Buffers.fit(examples, (int) possible);
    heads = Buffers.fit(heads, (int) possible);
    Arrays.fill(examples, 0, (int) possible, -1);
    noteExamples(Batches.positions(keys), keys.rowCount());
    found = 0;
    for (int combination = 0; combination < possible; combination++) {
      heads[found] = examples[combination];
      found += ~examples[combination] >>> 31;
    }
    return keys.select(heads, found);
  }

  private void noteExamples(int[] positions, int count) {
    int[] noted = examples;
    int[] combined = combinations;
    for (int row = 0; row < count; row++) {
      noted[combined[positions[row]]] = positions[row];
    }
  }

  private void combine(Batch keys) {
    int size = keys.size();
    combinations = Buffers.fit(combinations, size);
    int[] combined = combinations;
    Arrays.fill(combined, 0, size, 0);
    for (int column = 0; column < keys.width(); column++) {
      BytesVector vector = (BytesVector) keys.column(column);
      int[] codes = requireNonNull(vector.codes());
      int entries = vector.entryCount();
      for (int position = 0; position < size; position++) {
        combined[position] = combined[position] * entries + codes[position];
      }
    }
  }

  /** Copies the number at each example's position to the other rows of its combination. */
  void spread(Batch keys, int[] byPosition) {
    for (int i = 0; i < found; i++) {
      examples[combinations[heads[i]]] = byPosition[heads[i]];
    }
    Batches.translate(combinations, examples, Batches.inOrder(), keys.size(), byPosition);
  }
}
