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
    this(capacity, capacity * Long.BYTES);
  }

  public BytesVectorBuilder(int capacity, int byteCapacity) {
    data = new ByteWriter(byteCapacity);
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
    if (positions == null) {
      appendRange(source, 0, count);
    } else {
      gather((BytesVector) source, positions, 0, count);
    }
  }

  @Override
  public void appendRange(Vector source, int first, int count) {
    BytesVector bytes = (BytesVector) source;
    if (bytes.codes() != null || bytes.nulls() != null) {
      gather(bytes, null, first, count);
      return;
    }
    ensure(count);
    int[] from = bytes.offsets();
    int shift = data.size() - from[first];
    data.put(bytes.data(), from[first], from[first + count]);
    for (int i = 1; i <= count; i++) {
      offsets[size + i] = from[first + i] + shift;
    }
    size += count;
  }

  private void gather(BytesVector bytes, int @Nullable [] positions, int first, int count) {
    ensure(count);
    byte[] source = bytes.data();
    int[] from = bytes.offsets();
    int[] codes = bytes.codes();
    boolean[] nulls = bytes.nulls();
    for (int i = first; i < first + count; i++) {
      int position = positions == null ? i : positions[i];
      if (nulls != null && nulls[position]) {
        markNull(size, offsets.length - 1);
      } else {
        int entry = codes == null ? position : codes[position];
        data.put(source, from[entry], from[entry + 1]);
      }
      offsets[++size] = data.size();
    }
  }

  private void ensure(int extra) {
    if (extra >= offsets.length - size) {
      offsets = Arrays.copyOf(offsets, grow(offsets.length - 1, size + extra) + 1);
    }
  }

  /** Where to write a value piece by piece. {@link #endValue} then appends it. */
  public ByteWriter nextValue() {
    return data;
  }

  public void endValue() {
    ensure(1);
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
