package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.blob.PartCache;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.MemoryStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** A stored group whose columns have the shapes that each way of packing is for, and others. */
public final class RandomGroup {
  public static final int SEEDS = 25;

  private static final int[] ROW_COUNTS = {1, 2, 257, 700, Batch.MAX_ROWS};
  private static final String[] WORDS = {"the ", "disk ", "is ", "slow", "", "é", "\0", "warning: "
  };

  private static final double[] EDGES = {
    0.1 + 0.2,
    Math.nextUp(1.0),
    -0.0,
    1e-10,
    1e-11,
    0x1p53 + 2,
    0x1p63,
    -0x1p63,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    Float.MIN_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };

  final List<Column> columns = new ArrayList<>();
  final BytesVector keys;
  final Batch values;
  final long[] timestamps;
  final long[] commits;

  private final Random random;
  private final int rowCount;
  private final List<Vector> vectors = new ArrayList<>();
  private final MemoryStore entries = new MemoryStore();
  private final ByteWriter manifest = new ByteWriter(64);

  public RandomGroup(long seed) {
    this.random = new Random(seed);
    this.rowCount = ROW_COUNTS[(int) (seed % ROW_COUNTS.length)];
    keys = keys();
    BytesVectorBuilder slices = new BytesVectorBuilder(rowCount);
    for (int row = 0; row < rowCount; row++) {
      slices.append(keys.data(), Math.min(keys.end(row), keys.start(row) + row % 2), keys.end(row));
    }
    add(DataType.VARBINARY, "", slices.vector());
    for (int each = 0; each < 4; each++) {
      addColumn(DataType.BIGINT, longs());
      addColumn(DataType.DOUBLE, doubles());
      addColumn(DataType.VARCHAR, texts());
      IntToLongFunction millis = numbers();
      addBytes(DataType.TIMESTAMP, row -> {
        byte[] bytes = new byte[StoredForm.TIMESTAMP_BYTES];
        StoredForm.setTimestamp(bytes, 0, millis.applyAsLong(row), row / 900 * 1000);
        return bytes;
      });
    }
    addColumn(
        DataType.VARCHAR, row -> "the disk is slow again on host number " + random.nextInt(700));
    addColumn(DataType.DOUBLE, edgesOfDoubles());
    int longest = rowCount <= 2 ? 1 << 21 : 3;
    addBytes(DataType.VARBINARY, row -> {
      byte[] bytes = new byte[random.nextInt(longest)];
      random.nextBytes(bytes);
      return bytes;
    });
    addColumn(DataType.VARCHAR, row -> null);
    columns.add(
        new Column(columns.size(), "F0", "NULL_DESPITE_DEFAULT", DataType.BIGINT, true, 7L));
    vectors.add(new ColumnBuffer()
        .defaults(new Column(0, "F0", "", DataType.BIGINT, true, null), rowCount));
    values = new Batch(vectors.toArray(Vector[]::new), rowCount);
    timestamps = IntStream.range(0, rowCount).mapToLong(numbers()).toArray();
    commits = IntStream.range(0, rowCount).mapToLong(numbers()).toArray();
    GroupBuilder builder = new GroupBuilder(
        columns, 1 << 20, new Shedding.Builder(0, 0), new BlobStore(entries, new PartCache(1)));
    for (int row = 0; row < rowCount; row++) {
      builder.addRow(keys, row, timestamps[row], commits[row], new int[] {row % 3});
    }
    builder.addValues(values);
    Group group = builder.build();
    group.write(manifest);
    Edits edits = new Edits();
    BlobStore blobs = new BlobStore(new MemoryStore(), new PartCache(1));
    group.blobs().forEach(blob -> blobs.attach(blob, edits));
    entries.write(edits, true);
  }

  /** With nothing cached. */
  Group reopen(long cacheBytes) {
    return Group.read(
        new ByteReader(manifest.toArray()), new BlobStore(entries, new PartCache(cacheBytes)));
  }

  /** The stored directory. */
  public byte[] directory() {
    return new BlobStore(entries, new PartCache(1))
        .open(new ByteReader(manifest.toArray()))
        .read(0);
  }

  private BytesVector keys() {
    TreeSet<byte[]> sorted = new TreeSet<>(Arrays::compareUnsigned);
    int shared = rowCount <= 2 && random.nextBoolean() ? 1 << 16 : random.nextInt(3) * 20;
    int letters = random.nextBoolean() ? 3 : 256;
    while (sorted.size() < rowCount) {
      byte[] key = new byte[shared + 1 + random.nextInt(30)];
      for (int at = shared; at < key.length; at++) {
        key[at] = (byte) (random.nextInt(letters) - 1);
      }
      sorted.add(key);
    }
    BytesVectorBuilder all = new BytesVectorBuilder(rowCount);
    sorted.forEach(key -> all.append(key, 0, key.length));
    return all.vector();
  }

  private IntToLongFunction numbers() {
    long base = random.nextLong() >> random.nextInt(Long.SIZE);
    long step = random.nextBoolean() ? 1 : random.nextLong() >> random.nextInt(Long.SIZE);
    int shift = random.nextInt(Long.SIZE);
    int run = 1 + random.nextInt(400);
    return switch (random.nextInt(6)) {
      case 0 -> row -> base + step * (random.nextLong() >> shift);
      case 1 -> row -> base + step * row;
      case 2 -> row -> base + step * (row / run);
      case 3 -> row -> base + step * (row % run);
      case 4 -> row -> base + 1000L * row + random.nextInt(run);
      default -> row -> random.nextInt(run) == 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    };
  }

  private IntFunction<Object> longs() {
    return numbers()::applyAsLong;
  }

  private IntFunction<Object> doubles() {
    double scale = Math.pow(10, random.nextInt(12));
    return switch (random.nextInt(4)) {
      case 0 -> row -> random.nextGaussian();
      case 1 -> row -> (double) (float) random.nextGaussian();
      case 2 -> row -> row % 500 == 7 ? Double.NaN : row % 500 == 9 ? 1e300 : row / 4.0;
      default -> row -> (random.nextInt(2_000_000) - 1_000_000) / scale;
    };
  }

  /** Short decimals, and among them one that only just is, or is not. */
  private IntFunction<Object> edgesOfDoubles() {
    double edge = EDGES[random.nextInt(EDGES.length)];
    int edgeRow = random.nextInt(rowCount);
    return row -> row == edgeRow ? edge : row / 4.0;
  }

  private IntFunction<Object> texts() {
    int distinct = 1 << random.nextInt(14);
    int words = random.nextInt(5) == 0 && rowCount < 300 ? 2000 : 1 + random.nextInt(30);
    boolean noise = random.nextInt(4) == 0;
    return row -> {
      Random ofValue = new Random(Bytes.mix(random.nextInt(distinct)));
      StringBuilder text = new StringBuilder();
      for (int left = ofValue.nextInt(words); left > 0; left--) {
        text.append(
            noise
                ? Character.toString(ofValue.nextInt(0x800))
                : WORDS[ofValue.nextInt(WORDS.length)]);
      }
      return text.toString();
    };
  }

  private void addColumn(DataType type, IntFunction<Object> values) {
    VectorBuilder builder = VectorBuilder.of(type, rowCount);
    IntPredicate isNull = nulls();
    for (int row = 0; row < rowCount; row++) {
      builder.appendValue(type, isNull.test(row) ? null : values.apply(row));
    }
    add(type, "F" + random.nextInt(2), builder.vector());
  }

  private void addBytes(DataType type, IntFunction<byte[]> values) {
    BytesVectorBuilder builder = new BytesVectorBuilder(rowCount);
    IntPredicate isNull = nulls();
    for (int row = 0; row < rowCount; row++) {
      if (isNull.test(row)) {
        builder.appendNull();
      } else {
        byte[] bytes = values.apply(row);
        builder.append(bytes, 0, bytes.length);
      }
    }
    add(type, "F0", builder.vector());
  }

  private IntPredicate nulls() {
    int run = 1 + random.nextInt(600);
    return switch (random.nextInt(6)) {
      case 0 -> row -> random.nextBoolean();
      case 1 -> row -> random.nextInt(run) > 0;
      case 2 -> row -> row / run % 2 == 0;
      default -> row -> false;
    };
  }

  private void add(DataType type, String family, Vector vector) {
    columns.add(new Column(columns.size(), family, "C" + columns.size(), type, true, null));
    vectors.add(vector);
  }
}
