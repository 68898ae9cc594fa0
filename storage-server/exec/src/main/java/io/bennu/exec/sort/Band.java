package io.bennu.exec.sort;

import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.spill.Span;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The rows of some sorted runs that lie between two bounds. Sorting a band afresh merges them: it
 * fits the processor's cache, and no rows are compared whole.
 *
 * @param oneRun whether the spans are all of one run, and so in order already
 * @param skipped how many of its first rows are not wanted
 */
record Band(List<Span> spans, boolean oneRun, int skipped) {
  int rowCount() {
    return spans.stream().mapToInt(Span::size).sum();
  }

  /** The first columns of the rows, in order. A batch is valid until the next one is taken. */
  Iterator<Batch> inOrder(RowOrder order, int width) {
    if (oneRun && skipped == 0) {
      return spans.stream()
          .map(span -> Batches.withColumns(
              Batches.slice(span.rows(), span.from(), span.to()), width, span.rows()::column))
          .iterator();
    }
    Batch all = Span.join(spans);
    int[] sorted = order.sort(all);
    Gather[] gathers = new Gather[width];
    Arrays.setAll(gathers, column -> new Gather());
    return IntStream.iterate(skipped, from -> from < sorted.length, from -> from + Batch.MAX_ROWS)
        .mapToObj(from -> {
          int[] some =
              Arrays.copyOfRange(sorted, from, Math.min(sorted.length, from + Batch.MAX_ROWS));
          return Batch.lazy(
              width,
              some.length,
              column -> gathers[column].pick(all.column(column), some, some.length));
        })
        .iterator();
  }
}
