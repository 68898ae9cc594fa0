package io.bennu.exec.sort;

import io.bennu.api.Bisection;
import io.bennu.api.vector.Batch;
import io.bennu.exec.spill.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts sorted runs into {@link Band bands}, in order. It holds two chunks of each run. */
final class Bands {
  /** A chunk of one row that is larger ends what is read of its run. No band has two of them. */
  static final int LONG_ROW_BYTES = 64 << 10;

  private final class Head {
    final Iterator<Batch> unread;
    final Deque<Span> read = new ArrayDeque<>(2);
    boolean endsLong;

    Head(List<Batch> run) {
      unread = run.iterator();
    }

    /** False once the run is used up. */
    boolean fill() {
      while (unread.hasNext() && (read.isEmpty() || (read.size() < 2 && !endsLong))) {
        Batch chunk = unread.next();
        endsLong = chunk.rowCount() == 1 && chunk.byteSize() > LONG_ROW_BYTES;
        read.add(new Span(chunk, 0, chunk.rowCount()));
      }
      return !read.isEmpty();
    }

    /** Moves the rows up to the last of the bound, or all without one. */
    void take(@Nullable Span bound, List<Span> out) {
      while (!read.isEmpty()) {
        Span span = read.remove();
        int end = bound == null ? span.to() : firstAfter(span, bound);
        if (end > span.from()) {
          out.add(new Span(span.rows(), span.from(), end));
        }
        if (end < span.to()) {
          read.push(new Span(span.rows(), end, span.to()));
          return;
        }
      }
    }
  }

  private final RowOrder order;
  private final List<Head> heads = new ArrayList<>();
  private long toSkip;
  private long wanted;

  /**
   * The order must tell all rows apart.
   *
   * @param runs each is a list of chunks without a selection
   * @param offset how many rows to leave out, for which whole bands are not even sorted
   * @param limit the bands end once they have had this many rows
   */
  Bands(RowOrder order, List<List<Batch>> runs, long offset, long limit) {
    this.toSkip = offset;
    this.order = order;
    this.wanted = limit;
    runs.forEach(run -> heads.add(new Head(run)));
  }

  @Nullable
  Band next() {
    Band band = cut();
    for (; band != null && band.rowCount() <= toSkip; band = cut()) {
      toSkip -= band.rowCount();
    }
    if (band == null || toSkip == 0) {
      return band;
    }
    Band rest = new Band(band.spans(), band.oneRun(), (int) toSkip);
    toSkip = 0;
    return rest;
  }

  private @Nullable Band cut() {
    heads.removeIf(head -> wanted <= 0 || !head.fill());
    if (heads.isEmpty()) {
      return null;
    }
    // No row that is still unread can come before the bound.
    Span bound = null;
    for (Head head : heads) {
      Span last = head.read.getLast();
      boolean limits = head.unread.hasNext() || head.endsLong;
      if (limits && (bound == null || !isAfter(last.rows(), last.to() - 1, bound))) {
        bound = last;
      }
    }
    List<Span> spans = new ArrayList<>();
    int runs = 0;
    for (Head head : heads) {
      int before = spans.size();
      head.take(bound, spans);
      runs += spans.size() > before ? 1 : 0;
    }
    Band band = new Band(spans, runs == 1, 0);
    wanted -= band.rowCount();
    return band;
  }

  private boolean isAfter(Batch rows, int position, Span bound) {
    return order.compare(rows, position, bound.rows(), bound.to() - 1) > 0;
  }

  private int firstAfter(Span span, Span bound) {
    return isAfter(span.rows(), span.from(), bound)
        ? span.from()
        : Bisection.first(span.from() + 1, span.to(), row -> isAfter(span.rows(), row, bound));
  }
}
