package io.bennu.exec;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.error.BennuException;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Types, and values that often collide or lie on an edge. */
final class RandomValues {
  static final List<DataType> TYPES = Stream.concat(
          Stream.of(TypeKind.values())
              .filter(kind -> !EnumSet.of(
                      TypeKind.CHAR, TypeKind.BINARY, TypeKind.ARRAY, TypeKind.JSON, TypeKind.UUID)
                  .contains(kind))
              .map(DataType::of),
          Stream.of(
              new DataType(TypeKind.CHAR, 3, 0),
              new DataType(TypeKind.VARCHAR, 2, 0),
              new DataType(TypeKind.BINARY, 2, 0),
              new DataType(TypeKind.DECIMAL, 4, 2),
              new DataType(TypeKind.DECIMAL, 9, 0),
              new DataType(TypeKind.DECIMAL, 18, 3),
              new DataType(TypeKind.DECIMAL, 30, 4),
              DataType.BIGINT,
              DataType.VARCHAR,
              DataType.VARCHAR))
      .toList();

  private static final List<Object> EDGE_NUMBERS = List.of(
      127L,
      -128L,
      255L,
      256L,
      32767L,
      (long) Integer.MAX_VALUE,
      (long) Integer.MIN_VALUE,
      Long.MAX_VALUE,
      Long.MIN_VALUE,
      (1L << 53) + 1,
      (1L << 24) + 1,
      0x1p53,
      0x1p63,
      0.1,
      -1.5,
      -0.0,
      1e300,
      Double.NaN,
      Double.POSITIVE_INFINITY,
      Double.NEGATIVE_INFINITY,
      new BigDecimal("0.1"),
      new BigDecimal("99.99"),
      new BigDecimal("-0.005"),
      new BigDecimal("1e25"),
      new BigDecimal("999999999999999.999"),
      new BigDecimal("9223372036854775807.5"));
  private static final List<String> LETTERS = List.of(
      "a",
      "a",
      "a",
      "b",
      "b",
      " ",
      "\0",
      "\t",
      "%",
      "_",
      "\\",
      "é",
      "\uFFFD",
      "😀",
      "abababababababab");
  private static final List<Instant> EDGE_TIMES = List.of(
      Instant.ofEpochMilli(255),
      Instant.ofEpochMilli(256),
      Instant.ofEpochSecond(0, 255),
      Instant.ofEpochMilli(Long.MAX_VALUE),
      Instant.ofEpochMilli(Long.MIN_VALUE),
      Instant.MIN,
      Instant.MAX);

  private final Random random;

  RandomValues(Random random) {
    this.random = random;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  static boolean sameFamily(DataType a, DataType b) {
    return a.category() == b.category() || (a.kind().isNumeric() && b.kind().isNumeric());
  }

  DataType relative(DataType type) {
    return pick(TYPES.stream().filter(other -> sameFamily(type, other)).toList());
  }

  /** A value of the type's family, which need not fit the type. */
  Object near(DataType type) {
    boolean edge = random.nextInt(6) == 0;
    return switch (type.category()) {
      case BOOLEAN -> random.nextBoolean();
      case INTEGER, FLOATING, DECIMAL ->
        edge
            ? pick(EDGE_NUMBERS)
            : pick(List.<Object>of(
                random.nextLong(-2, 4),
                random.nextLong(-2, 4),
                random.nextInt(-4, 8) / 2.0,
                BigDecimal.valueOf(random.nextInt(-4, 8) * 5L, 1)));
      case TEXT ->
        Stream.generate(() -> pick(edge ? LETTERS : LETTERS.subList(0, 6)))
            .limit(random.nextInt(edge ? 5 : 3))
            .collect(Collectors.joining());
      case BINARY -> {
        byte[] bytes = new byte[random.nextInt(4)];
        for (int i = 0; i < bytes.length; i++) {
          bytes[i] = (byte) random.nextInt(-1, 2);
        }
        yield bytes;
      }
      case TEMPORAL ->
        edge
            ? pick(EDGE_TIMES)
            : Instant.ofEpochMilli(random.nextInt(-2, 4)).plusNanos(random.nextInt(3) / 2 * 500L);
      default -> throw new IllegalArgumentException("no values are made for " + type);
    };
  }

  Object of(DataType type) {
    try {
      return Values.assign(type, near(type));
    } catch (BennuException doesNotFit) {
      return of(type);
    }
  }

  /** A table with up to four key parts of any type, direction and nullability. */
  MemoryTable table(int valueColumns, int rowCount) {
    List<Column> columns = new ArrayList<>();
    List<KeyPart> key = new ArrayList<>();
    for (int parts = 1 + random.nextInt(4); parts > 0; parts--) {
      int id = columns.size();
      columns.add(new Column(id, "", "K" + id, pick(TYPES), random.nextInt(3) == 0, null));
      key.add(new KeyPart(columns.get(id), random.nextBoolean()));
    }
    for (int i = 0; i < valueColumns; i++) {
      columns.add(Build.value(columns.size(), "V" + i, pick(TYPES)));
    }
    List<List<Object>> rows = new ArrayList<>();
    while (rows.size() < rowCount) {
      List<Object> row = columns.stream()
          .map(column -> column.nullable() && random.nextInt(8) == 0 ? null : of(column.type()))
          .toList();
      if (row.subList(0, key.size()).stream().anyMatch(Objects::nonNull)) {
        rows.add(row);
      }
    }
    return new MemoryTable(
        Build.table(columns, key), rows, pick(List.of(1, 7, 40, 200)), 1 + random.nextInt(3));
  }
}
