package io.bennu.exec.spill;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The positions from {@code from} up to {@code to} of a batch without a selection. */
public record Span(Batch rows, int from, int to) {
  public int size() {
    return to - from;
  }

  /** The rows of some spans, at least one, in one batch whose columns are copied when asked for. */
  public static Batch join(List<Span> spans) {
    int size = spans.stream().mapToInt(Span::size).sum();
    Batch first = spans.get(0).rows;
    return Batch.lazy(
        first.width(),
        size,
        column -> first.column(column) instanceof BytesVector
            ? joinBytes(spans, column, size)
            : joinLongs(spans, column, size));
  }

  private static Vector joinLongs(List<Span> spans, int column, int size) {
    long[] values = new long[size];
    int at = 0;
    for (Span span : spans) {
      long[] source = ((LongVector) span.rows.column(column)).values();
      System.arraycopy(source, span.from, values, at, span.size());
      at += span.size();
    }
    return new LongVector(values, joinNulls(spans, column, size));
  }

  private static Vector joinBytes(List<Span> spans, int column, int size) {
    int[] offsets = new int[size + 1];
    int at = 0;
    for (Span span : spans) {
      BytesVector source = (BytesVector) span.rows.column(column);
      for (int position = span.from; position < span.to; position++, at++) {
        offsets[at + 1] = offsets[at] + source.end(position) - source.start(position);
      }
    }
    byte[] data = new byte[offsets[size]];
    at = 0;
    for (Span span : spans) {
      BytesVector source = (BytesVector) span.rows.column(column);
      int together = source.codes() == null ? span.size() : 1;
      for (int position = span.from; position < span.to; position += together, at += together) {
        int length = offsets[at + together] - offsets[at];
        System.arraycopy(source.data(), source.start(position), data, offsets[at], length);
      }
    }
    return new BytesVector(data, offsets, size, null, joinNulls(spans, column, size));
  }

  private static boolean @Nullable [] joinNulls(List<Span> spans, int column, int size) {
    boolean[] nulls = null;
    int at = 0;
    for (Span span : spans) {
      boolean[] source = span.rows.column(column).nulls();
      if (source != null) {
        nulls = nulls == null ? new boolean[size] : nulls;
        System.arraycopy(source, span.from, nulls, at, span.size());
      }
      at += span.size();
    }
    return nulls;
  }
}
