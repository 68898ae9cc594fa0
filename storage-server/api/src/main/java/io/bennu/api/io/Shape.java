package io.bennu.api.io;

import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the values of one declared type are written, in the format of {@link RecordCodec}. */
interface Shape {
  int NULL = 0;
  int FOLLOWS = 1;
  int FIRST_SHARED = 2;

  void write(@Nullable Object value, Writing to);

  @Nullable
  Object read(Reading from);

  /** The state of writing one root value. */
  final class Writing {
    final ByteWriter out;
    final @Nullable Recurring recurring;
    private final IdentityHashMap<Object, Integer> shared = new IdentityHashMap<>();
    int depth;

    Writing(ByteWriter out, @Nullable Recurring recurring) {
      this.out = out;
      this.recurring = recurring;
    }

    /** Starts a thing that may be shared, and returns whether its contents must follow. */
    boolean isNew(@Nullable Object value) {
      Integer number = shared.get(value);
      out.putCount(value == null ? NULL : number == null ? FOLLOWS : FIRST_SHARED + number);
      return value != null && number == null;
    }

    void share(Object value) {
      shared.put(value, shared.size());
    }
  }

  /** The state of reading one root value. */
  final class Reading {
    final ByteReader in;
    final @Nullable Recurring recurring;

    /** See {@link RecordCodec#foreign}. */
    final boolean foreign;

    private final List<Object> shared = new ArrayList<>();
    int depth;

    Reading(ByteReader in, @Nullable Recurring recurring, boolean foreign) {
      this.foreign = foreign;
      this.in = in;
      this.recurring = recurring;
    }

    /** The thing that a count other than {@link #FOLLOWS} stands for. */
    <T> @Nullable T earlier(int count, Class<T> type) {
      if (count == NULL) {
        return null;
      }
      int number = count - FIRST_SHARED;
      if (number >= shared.size() || !type.isInstance(shared.get(number))) {
        throw SqlError.DAMAGED_DATA.with("A record refers to a part that it does not have.");
      }
      return type.cast(shared.get(number));
    }

    <T> T share(T value) {
      shared.add(value);
      return value;
    }
  }
}
