package io.bennu.functions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.ValueSize;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The arguments of one call, read as what their {@link Parameter}s promise. */
final class Arguments {
  /** A third of what an element's objects take, as room is made for three copies of a value. */
  private static final int ELEMENT_BYTES = 32;

  private final @Nullable Object[] values;
  private final DataType[] types;
  private final ThreadLocal<@Nullable Prepared> lastPrepared;
  private final Allowance allowance;

  /** What was made of some arguments. */
  record Prepared(List<@Nullable Object> from, Object value) {
    private boolean isOf(@Nullable Object[] values, int start) {
      for (int i = 0; i < from.size(); i++) {
        if (!Objects.equals(from.get(i), values[start + i])) {
          return false;
        }
      }
      return true;
    }
  }

  Arguments(
      @Nullable Object[] values,
      DataType[] types,
      ThreadLocal<@Nullable Prepared> last,
      Allowance allowance) {
    this.allowance = allowance;
    this.values = values;
    this.types = types;
    this.lastPrepared = last;
  }

  int count() {
    return values.length;
  }

  /** Whether the argument is given, and is not NULL. */
  boolean has(int index) {
    return index < values.length && values[index] != null;
  }

  DataType type(int index) {
    return types[index];
  }

  @Nullable
  Object valueOrNull(int index) {
    return values[index];
  }

  Object value(int index) {
    return requireNonNull(values[index]);
  }

  String text(int index) {
    return Values.withPadding(types[index], (String) value(index));
  }

  String text(int index, String absent) {
    return has(index) ? text(index) : absent;
  }

  byte[] utf8(int index, String absent) {
    return text(index, absent).getBytes(UTF_8);
  }

  long whole(int index) {
    return (Long) value(index);
  }

  long whole(int index, long absent) {
    return has(index) ? whole(index) : absent;
  }

  double real(int index) {
    return ((Number) value(index)).doubleValue();
  }

  /** A FLOAT or DOUBLE is the shortest decimal that identifies it. */
  BigDecimal exact(int index) {
    return value(index) instanceof BigDecimal number
        ? number
        : (BigDecimal) Values.cast(DataType.DECIMAL, value(index));
  }

  byte[] bytes(int index) {
    return (byte[]) value(index);
  }

  Instant time(int index) {
    return (Instant) value(index);
  }

  /** A NULL array has no elements. */
  List<?> array(int index) {
    return has(index) ? (List<?>) value(index) : List.of();
  }

  /** The constant that a text argument names, in any letter case. */
  <E extends Enum<E>> E choice(int index, Class<E> choices) {
    String name = text(index).strip();
    try {
      return Enum.valueOf(choices, name.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw SqlError.BAD_ARGUMENT.with(
          Values.toSql(name) + " is not one of " + Arrays.toString(choices.getEnumConstants())
              + ".",
          e);
    }
  }

  /**
   * What the maker makes of the arguments from {@code from} until {@code to}. Each thread keeps its
   * own for as long as they stay the same, so it need not be thread-safe. One use to a function.
   */
  @SuppressWarnings("unchecked") // Only this function's maker stores here.
  <T> T prepared(int from, int to, Supplier<T> maker) {
    Prepared last = lastPrepared.get();
    if (last == null || !last.isOf(values, from)) {
      int end = Math.min(to, values.length);
      last = new Prepared(
          Arrays.asList(Arrays.copyOfRange(values, Math.min(from, end), end)), maker.get());
      lastPrepared.set(last);
    }
    return (T) last.value;
  }

  /** Refuses a result of this many bytes before it is made, or else reserves memory for it. */
  void makeRoom(double bytes) {
    ValueSize.checkBuilt("The result", bytes);
    allowance.makeRoomFor((long) bytes);
  }

  /** Likewise for the elements of an array or a document, each of which is an object. */
  void makeRoomForElements(double count) {
    ValueSize.checkMemory("The elements", count * ELEMENT_BYTES);
    allowance.makeRoomFor((long) (count * ELEMENT_BYTES));
  }

  void checkCancelled() {
    allowance.checkCancelled();
  }

  /** A count that cannot be negative. */
  long size(int index) {
    if (whole(index) < 0) {
      throw SqlError.BAD_ARGUMENT.with("The length " + whole(index) + " must be 0 or more.");
    }
    return whole(index);
  }
}
