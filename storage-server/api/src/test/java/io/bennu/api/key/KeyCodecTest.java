package io.bennu.api.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.VectorBuilder;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeyCodecTest {
  private static final List<DataType> TYPES = Stream.concat(
          Stream.of(TypeKind.values())
              .filter(kind -> kind != TypeKind.ARRAY && kind != TypeKind.JSON)
              .map(DataType::of),
          Stream.of(
              new DataType(TypeKind.DECIMAL, 2, 1),
              new DataType(TypeKind.DECIMAL, 9, 2),
              new DataType(TypeKind.DECIMAL, 18, 0),
              new DataType(TypeKind.DECIMAL, 38, 10),
              DataType.arrayOf(DataType.BIGINT),
              DataType.arrayOf(DataType.VARCHAR),
              DataType.arrayOf(DataType.VARBINARY),
              DataType.arrayOf(DataType.DECIMAL),
              new DataType(TypeKind.CHAR, 3, 0),
              new DataType(TypeKind.BINARY, 3, 0)))
      .toList();

  private static TableSchema table(List<DataType> types, IntPredicate descending, int saltBuckets) {
    List<Ddl.ColumnDefinition> columns = new ArrayList<>();
    List<Ddl.KeyDefinition> key = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      columns.add(
          new Ddl.ColumnDefinition(new Ddl.ColumnName("", "K" + i), types.get(i), false, null));
      key.add(new Ddl.KeyDefinition("K" + i, descending.test(i)));
    }
    TableOptions options = new TableOptions(saltBuckets, "0", true, Retention.DEFAULT);
    return SchemaRules.create(
        new Ddl.CreateTable(new TableName("", "T"), false, columns, key, options, List.of()), 1, 0);
  }

  private static Batch row(TableSchema table, List<Object> values) {
    BatchBuilder row =
        new BatchBuilder(table.columns().stream().map(Column::type).toList(), 1);
    for (int i = 0; i < values.size(); i++) {
      row.column(i).appendValue(table.columns().get(i).type(), values.get(i));
    }
    row.endRow();
    return row.batch();
  }

  private static byte[] encode(TableSchema table, List<Object> values) {
    ByteWriter out = new ByteWriter(0);
    new KeyCodec(table).encode(row(table, values), 0, out);
    return out.toArray();
  }

  static IntStream seeds() {
    return IntStream.range(0, 4 * TYPES.size());
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void keysSortAsTheirValuesDo(int seed) {
    Random random = new Random(seed);
    List<DataType> types =
        List.of(TYPES.get(seed / 4), TYPES.get(random.nextInt(TYPES.size())), DataType.INTEGER);
    TableSchema table = table(types, part -> (seed >> part & 1) == 1, 0);
    for (int pair = 0; pair < 150; pair++) {
      List<Object> a = new ArrayList<>();
      List<Object> b = new ArrayList<>();
      int expected = 0;
      for (KeyPart part : table.key()) {
        Object left = randomValue(part.column(), random);
        Object right = random.nextInt(3) == 0 ? left : randomValue(part.column(), random);
        a.add(left);
        b.add(right);
        expected = expected != 0 ? expected : compare(left, right, part.descending());
      }
      byte[] key = encode(table, a);
      assertThat(Integer.signum(Key.wrap(key).compareTo(Key.wrap(encode(table, b)))))
          .as("%s and %s as %s", a, b, table.key())
          .isEqualTo(Integer.signum(expected));
      KeyCodec codec = new KeyCodec(table);
      assertThat(codec.partEnd(2, key, codec.partEnd(1, key, codec.partEnd(0, key, 0))))
          .isEqualTo(key.length);
      assertThat(KeyText.of(table, Arrays.copyOf(key, random.nextInt(key.length))))
          .endsWith(")");
      assertThat(KeyText.of(table, key)).isEqualTo(codec.describe(row(table, a), 0));
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void storedValuesComeBackEqual(int seed) {
    Random random = new Random(seed);
    Column column = new Column(0, "0", "V", TYPES.get(seed / 4), true, null);
    VectorBuilder vector = VectorBuilder.of(column.type(), 0);
    for (int i = 0; i < 200; i++) {
      Object value = randomValue(column, random);
      vector.appendValue(column.type(), value);
      assertThat(compare(vector.vector().box(column.type(), i), value, false))
          .as("%s as %s", value, column.type())
          .isZero();
    }
  }

  private static int compare(Object a, Object b, boolean descending) {
    if (a == null || b == null) {
      return Boolean.compare(a != null, b != null);
    } else if (descending) {
      return compare(b, a, false);
    } else if (a instanceof String text) {
      return Arrays.compare(
          text.codePoints().toArray(), ((String) b).codePoints().toArray());
    } else if (a instanceof byte[] bytes) {
      return Arrays.compareUnsigned(bytes, (byte[]) b);
    } else if (a instanceof UUID) {
      return a.toString().compareTo(b.toString());
    } else if (a instanceof List<?> elements) {
      return Arrays.compare(
          elements.toArray(), ((List<?>) b).toArray(), (x, y) -> compare(x, y, false));
    } else if (a instanceof Double number) {
      return Double.compare(number + 0.0, (Double) b + 0.0);
    }
    @SuppressWarnings("unchecked") // Both are of the column's one class.
    Comparable<Object> comparable = (Comparable<Object>) a;
    return comparable.compareTo(b);
  }

  private static Object randomValue(Column column, Random random) {
    while (true) {
      try {
        return column.assign(
            new TableName("", "T"),
            random.nextInt(10) == 0 ? null : candidate(column.type(), random));
      } catch (BennuException e) {
        assertThat(e.error().sqlState()).matches("22...|23502");
      }
    }
  }

  private static Object candidate(DataType type, Random random) {
    long number = random.nextLong() >> random.nextInt(64);
    return switch (type.category()) {
      case BOOLEAN -> random.nextBoolean();
      case INTEGER ->
        random.nextInt(4) > 0 ? number : random.nextBoolean() ? type.minLong() : type.maxLong();
      case FLOATING ->
        random.nextBoolean()
            ? number / 8.0
            : List.of(-0.0, 0.0, Double.NaN, Double.MIN_VALUE, -Double.MAX_VALUE, 1 / 0.0, -1 / 0.0)
                .get(random.nextInt(7));
      case DECIMAL ->
        BigDecimal.valueOf(
            number % (random.nextBoolean() ? 120 : Long.MAX_VALUE), random.nextInt(24) - 12);
      case TEMPORAL -> Instant.ofEpochMilli(number).plusNanos(random.nextInt(3) * 499_999L);
      case TEXT ->
        random
            .ints(random.nextInt(4), 0, 7)
            .mapToObj(i -> Character.toString(new int[] {0, 1, ' ', 'a', 0xFF, 0xFFFD, 0x1F600}[i]))
            .collect(Collectors.joining());
      case BINARY -> {
        byte[] bytes = new byte[random.nextInt(4)];
        for (int i = 0; i < bytes.length; i++) {
          bytes[i] = (byte) (random.nextInt(4) - 2);
        }
        yield bytes;
      }
      case UUID -> new UUID(number, random.nextLong());
      case ARRAY ->
        Stream.generate(() -> random.nextInt(5) == 0 ? null : candidate(type.elementType(), random))
            .limit(random.nextInt(4))
            .toList();
    };
  }

  @Test
  void keepsTheBytesThatAreOnDisk() {
    TableSchema table = table(
        List.of(DataType.VARCHAR, DataType.INTEGER, DataType.DECIMAL, DataType.TIMESTAMP),
        part -> part == 1,
        16);
    byte[] key = encode(
        table, List.of("a\0", 1L, new BigDecimal("-1.5"), Instant.ofEpochSecond(0, 2_000_003)));

    assertThat(HexFormat.of().formatHex(key))
        .isEqualTo("016100ff0001" + "7ffffffe" + "01017ffeefff0001" + "800000000000000200000003");
    assertThat(Bytes.hash(key, 0, key.length))
        .as("the hash behind salt buckets and Bloom filters")
        .isEqualTo(-4687882904210517719L);
  }

  @Test
  void spreadsConsecutiveKeysOverTheSaltBuckets() {
    TableSchema table = table(List.of(DataType.BIGINT), part -> false, 8);
    int[] counts = new int[8];
    for (long id = 0; id < 8000; id++) {
      byte[] key = encode(table, List.of(id));
      counts[new KeyCodec(table).bucket(key, 0, key.length)]++;
    }
    assertThat(Arrays.stream(counts).boxed()).allMatch(count -> count > 880 && count < 1120);
  }

  @Test
  void refusesAKeyThatIsTooLongOrAllNull() {
    TableSchema table = table(List.of(DataType.VARCHAR, DataType.VARCHAR), part -> false, 0);

    assertThat(encode(table, Arrays.asList("x".repeat(65_000), null))).hasSize(65_004);
    assertThatThrownBy(() -> encode(table, Arrays.asList("x".repeat(65_536), null)))
        .hasMessageContaining("64 KB");
    assertThatThrownBy(() -> encode(table, Arrays.asList(null, null)))
        .hasMessageContaining("T.K0 is NULL");
  }
}
