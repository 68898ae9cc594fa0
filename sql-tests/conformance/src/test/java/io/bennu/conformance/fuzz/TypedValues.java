package io.bennu.conformance.fuzz;

import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.type.DataType;
import io.bennu.api.type.PhoenixBytes;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Takes types and their values from an input. Past its end, every byte is zero. */
final class TypedValues {
  static final List<DataType> TYPES = Stream.concat(
          Stream.of(TypeKind.values())
              .filter(kind -> kind != TypeKind.ARRAY)
              .map(kind ->
                  new DataType(kind, kind == TypeKind.CHAR || kind == TypeKind.BINARY ? 3 : 0, 0)),
          Stream.of(
              new DataType(TypeKind.DECIMAL, 9, 2),
              new DataType(TypeKind.DECIMAL, 38, 10),
              DataType.arrayOf(DataType.BIGINT),
              DataType.arrayOf(DataType.VARCHAR)))
      .toList();

  private final byte[] input;
  private int at;

  TypedValues(byte[] input) {
    this.input = input;
  }

  boolean hasMore() {
    return at < input.length;
  }

  /** From 0 to 255. */
  int nextByte() {
    return hasMore() ? Byte.toUnsignedInt(input[at++]) : 0;
  }

  DataType nextType() {
    return TYPES.get(nextByte() % TYPES.size());
  }

  byte[] nextBytes(int count) {
    byte[] bytes = new byte[count];
    for (int i = 0; i < count; i++) {
      bytes[i] = (byte) nextByte();
    }
    return bytes;
  }

  /** Null if the bytes are no value of the type. */
  Object nextValue(DataType type) {
    int width = PhoenixBytes.width(type);
    byte[] bytes = nextBytes(width == PhoenixBytes.VARIABLE ? nextByte() % 32 : width);
    try {
      return PhoenixBytes.decode(type, bytes);
    } catch (BennuException e) {
      if (!e.error().sqlState().startsWith("22")) {
        throw e;
      }
      return null;
    }
  }

  /** For each type, an input that names it and goes on with the start and then two values. */
  static List<byte[]> seeds(int... start) {
    return TYPES.stream()
        .map(type -> {
          ByteWriter out = new ByteWriter(32);
          out.putByte(TYPES.indexOf(type));
          for (int each : start) {
            out.putByte(each);
          }
          for (int number = 1; number <= 2; number++) {
            byte[] bytes = PhoenixBytes.of(type, Values.assign(type, example(type, number)));
            if (PhoenixBytes.width(type) == PhoenixBytes.VARIABLE) {
              out.putByte(bytes.length);
            }
            out.put(bytes, 0, bytes.length);
          }
          return out.toArray();
        })
        .toList();
  }

  private static Object example(DataType type, int number) {
    return switch (type.category()) {
      case BOOLEAN -> Boolean.valueOf(number == 1);
      case INTEGER, FLOATING, DECIMAL -> BigDecimal.valueOf(number);
      case TEXT -> "[" + number + "]";
      case BINARY -> new byte[] {1, 2, (byte) number};
      case TEMPORAL -> Instant.ofEpochSecond(number);
      case UUID -> new UUID(1, number);
      case ARRAY -> List.of(example(type.elementType(), number));
    };
  }
}
