package io.bennu.api.io;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Writes the records of one type apart from what holds them, as a length and bytes, and remembers
 * the latest. So one that comes again and again, as a table's schema does in its plans, is taken
 * apart and put together only once. Any thread may use it.
 */
final class Recurring {
  private static final int SLOTS = 64;
  private static final int MOST_BYTES = 64 << 10;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Known(Object value, byte[] bytes) {}

  final Class<?> type;
  private final AtomicReferenceArray<@Nullable Known> written = new AtomicReferenceArray<>(SLOTS);
  private final AtomicReferenceArray<@Nullable Known> read = new AtomicReferenceArray<>(SLOTS);

  Recurring(Class<?> type) {
    this.type = type;
  }

  @SuppressWarnings("ReferenceEquality") // Comparing would take as long as writing.
  void write(RecordShape shape, Object value, Shape.Writing to) {
    int slot = System.identityHashCode(value) & (SLOTS - 1);
    Known known = written.get(slot);
    if (known == null || known.value != value) {
      Shape.Writing apart = new Shape.Writing(new ByteWriter(256), null);
      apart.depth = to.depth;
      shape.writeContents(value, apart);
      known = keep(written, slot, new Known(value, apart.out.toArray()));
    }
    to.out.putBytes(known.bytes);
  }

  Object read(RecordShape shape, Shape.Reading from) {
    byte[] bytes = from.in.getBytes();
    int slot = (int) Bytes.hash(bytes, 0, bytes.length) & (SLOTS - 1);
    Known known = read.get(slot);
    if (known == null || !Arrays.equals(known.bytes, bytes)) {
      Shape.Reading apart = new Shape.Reading(new ByteReader(bytes), null, from.foreign);
      apart.depth = from.depth;
      known = keep(read, slot, new Known(shape.readContents(apart), bytes));
    }
    return known.value;
  }

  private static Known keep(AtomicReferenceArray<@Nullable Known> slots, int slot, Known known) {
    if (known.bytes.length <= MOST_BYTES) {
      slots.set(slot, known);
    }
    return known;
  }
}
