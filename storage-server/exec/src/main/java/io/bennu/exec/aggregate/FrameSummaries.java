package io.bennu.exec.aggregate;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.run.Run;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Summary} of each of many frames over the same values. A frame that only grows adds to
 * the one before. Any other is put together from a segment tree over blocks of values.
 */
final class FrameSummaries {
  private static final int BLOCK = 32;

  private final Supplier<Summary> summaries;
  private final Vector values;
  private final int[] positions;
  private @Nullable SummaryTree tree;

  FrameSummaries(Supplier<Summary> summaries, Batch inputs) {
    this.summaries = summaries;
    this.values = CompiledCall.value(inputs);
    this.positions = Batches.upTo(inputs.size());
  }

  /** A group for each frame. */
  Summary of(Run run, Frames frames, LongConsumer memory) {
    Summary results = summaries.get();
    results.ensure(frames.count());
    for (int row = 0; row < frames.count(); row++) {
      if (row % Batch.MAX_ROWS == 0) {
        run.checkCancelled();
        memory.accept(results.byteSize() + (tree == null ? 0 : tree.byteSize()));
      }
      if (row > 0
          && frames.spans() == 1
          && frames.start(0, row) == frames.start(0, row - 1)
          && frames.end(0, row) >= frames.end(0, row - 1)) {
        results.combine(row, results, row - 1);
        addRun(results, row, frames.end(0, row - 1), frames.end(0, row));
      } else {
        for (int span = 0; span < frames.spans(); span++) {
          add(results, row, frames.start(span, row), frames.end(span, row));
        }
      }
    }
    return results;
  }

  private void add(Summary results, int group, int from, int to) {
    if (to - from <= 2 * BLOCK) {
      addRun(results, group, from, to);
      return;
    }
    int first = (from + BLOCK - 1) / BLOCK;
    int end = to / BLOCK;
    addRun(results, group, from, first * BLOCK);
    addRun(results, group, end * BLOCK, to);
    if (tree == null) {
      tree = new SummaryTree(
          summaries.get(),
          positions.length / BLOCK,
          (block, nodes, node) -> addRun(nodes, node, block * BLOCK, (block + 1) * BLOCK));
    }
    tree.addTo(results, group, first, end);
  }

  private void addRun(Summary summary, int group, int from, int to) {
    if (from < to) {
      summary.addRun(group, values, positions, from, to);
    }
  }
}
