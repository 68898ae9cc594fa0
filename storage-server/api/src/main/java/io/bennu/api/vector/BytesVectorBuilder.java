package io.bennu.api.vector;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link BytesVector} with one entry per position. */
public final class BytesVectorBuilder extends VectorBuilder {
  private final ByteWriter data;
  private int[] offsets;

  public BytesVectorBuilder(int capacity) {
    data = new ByteWriter(capacity * Long.BYTES);
    offsets = new int[capacity + 1];
  }

  public void append(byte[] source, int from, int to) {
    data.put(source, from, to);
    endValue();
  }

  @Override
  public void append(Vector source, int position) {
    if (source.isNull(position)) {
      appendNull();
    } else {
      BytesVector bytes = (BytesVector) source;
      append(bytes.data(), bytes.start(position), bytes.end(position));
    }
  }

  @Override
  public void append(Vector source, int @Nullable [] positions, int count) {
    for (int i = 0; i < count; i++) {
      append(source, positions == null ? i : positions[i]);
    }
  }

  /** Where to write a value piece by piece. {@link #endValue} then appends it. */
  public ByteWriter nextValue() {
    return data;
  }

  public void endValue() {
    if (size + 1 == offsets.length) {
      offsets = Arrays.copyOf(offsets, grow(size, size + 1) + 1);
    }
    offsets[++size] = data.size();
  }

  @Override
  public void appendNull() {
    endValue();
    markNull(size - 1, offsets.length - 1);
  }

  @Override
  public void appendValue(DataType type, @Nullable Object value) {
    if (value == null) {
      appendNull();
    } else {
      byte[] bytes = StoredForm.toBytes(type, value);
      append(bytes, 0, bytes.length);
    }
  }

  @Override
  public void truncate(int newSize) {
    super.truncate(newSize);
    data.truncate(offsets[newSize]);
  }

  @Override
  public BytesVector vector() {
    return new BytesVector(data.array(), offsets, size, null, nulls());
  }

  @Override
  public long byteSize() {
    return data.array().length + (Integer.BYTES + 1L) * offsets.length;
  }
}
