package io.bennu.engine.block;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.catalog.Column;
import io.bennu.api.key.Key;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.blob.PartCache;
import io.bennu.engine.disk.EntryKind;
import io.bennu.engine.disk.MemoryStore;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A group gives back what it was given, from the disk and from the cache alike. */
class GroupTest {
  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("bennu.seeds", RandomGroup.SEEDS));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void readsAnyRowsOfAnyColumn(long seed) {
    Random random = new Random(seed);
    RandomGroup given = new RandomGroup(seed);
    for (Admission admission : List.of(Admission.NEVER, Admission.ALWAYS)) {
      Rows all = Rows.all(given.reopen(1 << 26), ChangeList.EMPTY);
      for (int round = 0; round < 12; round++) {
        int from = random.nextInt(all.count());
        int[] listed = random
            .ints(1 + random.nextInt(Math.min(20, all.count())), 0, all.count())
            .toArray();
        Rows rows = switch (round % 4) {
          case 0 -> all.slice(from, from + 1);
          case 1 -> all.slice(from, from + 1 + random.nextInt(all.count() - from));
          case 2 -> all.with(listed, listed.length);
          default -> round == 7 ? all : all.slice(0, 1);
        };
        ColumnBuffer buffer = new ColumnBuffer(admission);
        for (Column column : given.columns) {
          Vector read = all.block().read(column, rows, buffer);
          Vector wanted = given.values.column(column.id());
          int wrong = IntStream.range(0, rows.count())
              .filter(index -> !isSame(read, index, wanted, rows.row(index)))
              .findFirst()
              .orElse(-1);
          assertThat(wrong).as("round %d, %s", round, column).isEqualTo(-1);
        }
      }
    }
  }

  @Test
  void packsTypicalColumnsIntoFewBytes() {
    Random random = new Random(1);
    List<String> words =
        List.of("the ", "disk ", "is ", "slow ", "again ", "on ", "host ", "nine ");
    assertThat(bytesPerRow(DataType.BIGINT, row -> 60_000L * row)).isLessThan(0.2);
    assertThat(bytesPerRow(DataType.DOUBLE, row -> random.nextInt(10_000) / 100.0))
        .isLessThan(2);
    assertThat(bytesPerRow(DataType.BIGINT, row -> row % 50 == 0 ? random.nextLong() : null))
        .isLessThan(0.6);
    assertThat(bytesPerRow(DataType.VARCHAR, row -> words.get(random.nextInt(8))))
        .isLessThan(0.6);
    assertThat(bytesPerRow(
            DataType.VARCHAR,
            row -> random.ints(10, 0, 8).mapToObj(words::get).collect(Collectors.joining())))
        .as("of 45")
        .isLessThan(13);
  }

  /** What a column adds to a full group. */
  private static double bytesPerRow(DataType type, IntFunction<Object> values) {
    return (double) (storedBytes(type, values) - storedBytes(type, row -> null)) / Batch.MAX_ROWS;
  }

  private static long storedBytes(DataType type, IntFunction<Object> values) {
    MemoryStore entries = new MemoryStore();
    GroupBuilder builder = new GroupBuilder(
        List.of(new Column(0, "F", "C", type, true, null)),
        1 << 20,
        new Shedding.Builder(0, 0),
        new BlobStore(entries, new PartCache(1)));
    BytesVectorBuilder keys = new BytesVectorBuilder(Batch.MAX_ROWS);
    VectorBuilder column = VectorBuilder.of(type, Batch.MAX_ROWS);
    for (int row = 0; row < Batch.MAX_ROWS; row++) {
      keys.append(new byte[] {(byte) (row >> 8), (byte) row}, 0, 2);
      builder.addRow(keys.vector(), row, 0, 0, new int[] {0});
      column.appendValue(type, values.apply(row));
    }
    builder.addValues(new Batch(new Vector[] {column.vector()}, Batch.MAX_ROWS));
    builder.build();
    AtomicLong bytes = new AtomicLong();
    entries.forEach(EntryKind.PART.prefix(), (key, value) -> bytes.addAndGet(value.length));
    return bytes.get();
  }

  private static boolean isSame(Vector left, int index, Vector right, int row) {
    if (left.isNull(index) || right.isNull(row)) {
      return left.isNull(index) == right.isNull(row);
    }
    return (left instanceof BytesVector bytes && right instanceof BytesVector other)
        ? Arrays.equals(
            bytes.data(),
            bytes.start(index),
            bytes.end(index),
            other.data(),
            other.start(row),
            other.end(row))
        : ((LongVector) left).values()[index] == ((LongVector) right).values()[row];
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void findsKeysAndVersions(long seed) {
    Random random = new Random(seed);
    RandomGroup given = new RandomGroup(seed);
    int count = given.keys.entryCount();
    for (int round = 0; round < 60; round++) {
      Group group = given.reopen(1 << 26);
      int row = random.nextInt(count);
      Key key = KeySearch.keyAt(given.keys, row);
      byte[] near = Arrays.copyOf(key.bytes(), key.bytes().length + random.nextInt(3) - 1);
      if (near.length > 0) {
        near[random.nextInt(near.length)] += (byte) (random.nextInt(3) - 1);
      }
      assertThat(group.find(key.bytes(), 0, key.bytes().length, 0)).isEqualTo(row);
      assertThat(Rows.all(group, ChangeList.EMPTY).search(Key.wrap(near), 0))
          .isEqualTo(KeySearch.lowerBound(given.keys, count, near, 0, near.length));
      assertThat(KeySearch.keyAt(given.reopen(1 << 26).keys(row, row + 1), row)).isEqualTo(key);
      Block.Versions versions = group.versions();
      for (int each : new int[] {row, Math.max(0, row - 1), round % 20 == 0 ? count - 1 : row}) {
        assertThat(versions.timestamp(each)).isEqualTo(given.timestamps[each]);
        assertThat(versions.commit(each)).isEqualTo(given.commits[each]);
        assertThat(versions.columnsSet(each)).containsExactly(each % 3);
      }
    }
  }
}
