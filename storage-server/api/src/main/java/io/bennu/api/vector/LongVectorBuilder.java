package io.bennu.api.vector;

import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link LongVector}. */
public final class LongVectorBuilder extends VectorBuilder {
  private long[] values;

  public LongVectorBuilder(int capacity) {
    values = new long[capacity];
  }

  private void ensure(int extra) {
    if (extra > values.length - size) {
      values = Arrays.copyOf(values, grow(values.length, size + extra));
    }
  }

  public void append(long value) {
    ensure(1);
    values[size++] = value;
  }

  @Override
  public void append(Vector source, int position) {
    if (source.isNull(position)) {
      appendNull();
    } else {
      append(((LongVector) source).values()[position]);
    }
  }

  @Override
  public void append(Vector source, int @Nullable [] positions, int count) {
    if (positions == null) {
      appendRange(source, 0, count);
      return;
    }
    ensure(count);
    long[] from = ((LongVector) source).values();
    for (int i = 0; i < count; i++) {
      values[size + i] = from[positions[i]];
    }
    boolean[] sourceNulls = source.nulls();
    for (int i = 0; sourceNulls != null && i < count; i++) {
      if (sourceNulls[positions[i]]) {
        markNull(size + i, values.length);
      }
    }
    size += count;
  }

  @Override
  public void appendRange(Vector source, int first, int count) {
    ensure(count);
    System.arraycopy(((LongVector) source).values(), first, values, size, count);
    markNulls(source, first, count, values.length);
    size += count;
  }

  @Override
  public void appendNull() {
    append(0);
    markNull(size - 1, values.length);
  }

  @Override
  public void appendValue(DataType type, @Nullable Object value) {
    if (value == null) {
      appendNull();
    } else {
      append(StoredForm.toLong(type, value));
    }
  }

  @Override
  public LongVector vector() {
    return new LongVector(values, nulls());
  }

  @Override
  public long byteSize() {
    return (Long.BYTES + 1L) * values.length;
  }
}
