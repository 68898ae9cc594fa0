package io.bennu.api.vector;

import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import org.jspecify.annotations.Nullable;

/**
 * Values stored as bytes. Entry {@code e} is {@code data[offsets[e] .. offsets[e + 1])}. The value
 * at position {@code p} is entry {@code codes[p]}, or entry {@code p} if there are no codes.
 *
 * <p>With codes, a kernel can work once per entry. Entries need not be distinct or used. Every
 * position, a NULL one too, has an entry in bounds, though a NULL's need not be valid for the type.
 */
public final class BytesVector extends Vector {
  private static final int ENTRIES_PER_POSITION = 3;

  private final byte[] data;
  private final int[] offsets;
  private final int entryCount;
  private final int @Nullable [] codes;

  public BytesVector(
      byte[] data,
      int[] offsets,
      int entryCount,
      int @Nullable [] codes,
      boolean @Nullable [] nulls) {
    super(nulls);
    this.data = data;
    this.offsets = offsets;
    this.entryCount = entryCount;
    this.codes = codes;
  }

  public byte[] data() {
    return data;
  }

  public int[] offsets() {
    return offsets;
  }

  public int entryCount() {
    return entryCount;
  }

  /** Whether a quick pass over all of the entries beats visiting so many positions. */
  public boolean hasFewEntriesFor(int positions) {
    return entryCount <= ENTRIES_PER_POSITION * positions;
  }

  public int @Nullable [] codes() {
    return codes;
  }

  public int entry(int position) {
    return codes == null ? position : codes[position];
  }

  public int start(int position) {
    return offsets[entry(position)];
  }

  public int end(int position) {
    return offsets[entry(position) + 1];
  }

  @Override
  public @Nullable Object box(DataType type, int position) {
    return isNull(position) ? null : StoredForm.box(type, data, start(position), end(position));
  }
}
