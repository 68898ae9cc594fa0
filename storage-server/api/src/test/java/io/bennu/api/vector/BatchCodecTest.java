package io.bennu.api.vector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BatchCodecTest {
  private final long seed = System.nanoTime();
  private final Random random = new Random(seed);

  @BeforeEach
  void printSeed() {
    System.out.println("BatchCodecTest seed " + seed);
  }

  private static byte[] encode(Batch batch) {
    ByteWriter out = new ByteWriter(0);
    BatchCodec.write(batch, out);
    return out.toArray();
  }

  private static List<Object> cells(Batch batch) {
    List<Object> cells = new ArrayList<>(List.of(batch.rowCount()));
    for (int column = 0; column < batch.width(); column++) {
      Vector vector = batch.column(column);
      for (int row = 0; row < batch.rowCount(); row++) {
        cells.add(vector.box(
            vector instanceof LongVector ? DataType.BIGINT : DataType.VARCHAR,
            batch.position(row)));
      }
    }
    return cells;
  }

  private Vector randomVector(int size) {
    boolean[] nulls = random.nextBoolean() ? null : new boolean[size];
    int nullPercent = 50 * random.nextInt(3);
    for (int i = 0; nulls != null && i < size; i++) {
      nulls[i] = random.nextInt(100) < nullPercent;
    }
    if (random.nextInt(3) == 0) {
      int shift = random.nextInt(Long.SIZE);
      return new LongVector(random.longs(size).map(value -> value >> shift).toArray(), nulls);
    }
    boolean coded = random.nextBoolean();
    int entries = coded ? 1 + random.nextInt(1 << random.nextInt(10)) : size;
    BytesVectorBuilder builder = new BytesVectorBuilder(0);
    for (int i = 0; i < entries; i++) {
      builder.appendValue(DataType.VARCHAR, Integer.toString(i).repeat(random.nextInt(3)));
    }
    BytesVector plain = builder.vector();
    int[] codes = coded ? random.ints(size, 0, entries).toArray() : null;
    return new BytesVector(plain.data(), plain.offsets(), entries, codes, nulls);
  }

  private Batch randomBatch() {
    int size = random.nextInt(1 << random.nextInt(11));
    Batch batch = new Batch(
        IntStream.range(0, random.nextInt(5))
            .mapToObj(i -> randomVector(size))
            .toArray(Vector[]::new),
        size);
    if (random.nextBoolean()) {
      return batch;
    }
    List<Integer> positions = new ArrayList<>(IntStream.range(0, size).boxed().toList());
    Collections.shuffle(positions, random);
    return batch.select(positions.stream().mapToInt(i -> i).toArray(), random.nextInt(size + 1));
  }

  @Test
  void anyBatchReadsBackTheSame() {
    for (int i = 0; i < 2_000; i++) {
      Batch batch = randomBatch();
      ByteReader in = new ByteReader(encode(batch));
      assertThat(BatchCodec.memoryToRead(in))
          .isGreaterThanOrEqualTo(8L * batch.rowCount() * batch.width());
      assertThat(cells(BatchCodec.read(in, Batch.MAX_ROWS))).isEqualTo(cells(batch));
      assertThat(in.hasMore()).isFalse();
    }
  }

  @Test
  void repeatedEntriesStayCodedAndUnusedOnesStayBehind() {
    Vector vector = new BytesVector(
        "abc".getBytes(UTF_8), new int[] {0, 1, 2, 3}, 3, new int[] {2, 2, 0, 2, 0, 0, 2, 2}, null);
    byte[] bytes = encode(new Batch(new Vector[] {vector}, 8));
    assertThat(HexFormat.of().formatHex(bytes))
        .isEqualTo("080105" + "02" + "000100000000000000" + "6361" + "010000000000000000"
            + "0000010001010000");
    assertThat(((BytesVector) BatchCodec.read(new ByteReader(bytes), 8).column(0)).codes())
        .containsExactly(0, 0, 1, 0, 1, 1, 0, 0);
  }

  @Test
  void damagedBytesAreRefusedOrGiveABatchThatCanBeRead() {
    int refused = 0;
    for (int i = 0; i < 5_000; i++) {
      byte[] bytes = encode(randomBatch());
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      try {
        assertThat(cells(BatchCodec.read(new ByteReader(bytes), Batch.MAX_ROWS)))
            .isNotEmpty();
      } catch (BennuException e) {
        assertThat(e.error()).isIn(SqlError.DAMAGED_DATA, SqlError.LIMIT_EXCEEDED);
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }
}
