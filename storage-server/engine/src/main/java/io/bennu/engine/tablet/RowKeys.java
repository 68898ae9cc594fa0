package io.bennu.engine.tablet;

import io.bennu.api.catalog.KeyClock;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table's keys as they are stored: behind their bucket's number if the table is salted. */
public final class RowKeys {
  private static final int GUESSED_KEY_BYTES = 64;
  private static final int MAX_GUESSED_BYTES = 1 << 20;

  private final KeyCodec codec;
  private final int saltBuckets;
  private final int timestampPart;
  private final @Nullable KeyClock clock;

  public RowKeys(TableSchema schema) {
    this.codec = new KeyCodec(schema);
    this.saltBuckets = schema.options().saltBuckets();
    this.timestampPart = RowTimestamps.keyIndex(schema);
    this.clock = timestampPart == RowTimestamps.NONE
        ? null
        : KeyClock.of(schema.key().get(timestampPart).column());
  }

  /** How the key dates its row; null if it does not. */
  public @Nullable KeyClock clock() {
    return clock;
  }

  /** The place in the key of the part that dates its row, or {@link RowTimestamps#NONE}. */
  public int timestampPart() {
    return timestampPart;
  }

  public KeyCodec codec() {
    return codec;
  }

  /** 1 or 0. */
  public int saltBytes() {
    return saltBuckets == 0 ? 0 : 1;
  }

  /** An unsalted table counts as one bucket. */
  public int bucketCount() {
    return Math.max(1, saltBuckets);
  }

  BytesVector encode(Batch rows) {
    BytesVectorBuilder keys = new BytesVectorBuilder(
        rows.size(), (int) Math.min(MAX_GUESSED_BYTES, (rows.size() + 1L) * GUESSED_KEY_BYTES));
    ByteWriter out = keys.nextValue();
    for (int row = 0; row < rows.size(); row++) {
      int start = out.reserve(saltBytes());
      codec.encode(rows, row, out);
      if (saltBuckets > 0) {
        out.array()[start] = (byte) codec.bucket(out.array(), start + 1, out.size());
      }
      keys.endValue();
    }
    return keys.vector();
  }

  /** The stored form of a whole key. */
  public Key stored(Key key) {
    return saltBuckets == 0 ? key : inBucket(codec.bucket(key.bytes(), 0, key.bytes().length), key);
  }

  /** Where a key or bound lies in one bucket. */
  public Key inBucket(int bucket, Key key) {
    if (saltBuckets == 0) {
      return key;
    }
    byte[] bytes = new byte[1 + key.bytes().length];
    bytes[0] = (byte) bucket;
    System.arraycopy(key.bytes(), 0, bytes, 1, key.bytes().length);
    return key.isMax() ? Key.wrap(bytes).afterPrefix() : Key.wrap(bytes);
  }

  public List<KeyRange> inBucket(int bucket, List<KeyRange> ranges) {
    if (saltBuckets == 0) {
      return ranges;
    }
    KeyRange[] salted = new KeyRange[ranges.size()];
    for (int index = 0; index < salted.length; index++) {
      KeyRange range = ranges.get(index);
      salted[index] = new KeyRange(inBucket(bucket, range.start()), inBucket(bucket, range.end()));
    }
    return List.of(salted);
  }

  /** For each bucket that may have some of the keys, their stored ranges. */
  public List<List<KeyRange>> storedRanges(KeySelection keys) {
    if (keys instanceof KeySelection.Points points) {
      Map<Integer, List<KeyRange>> buckets = new TreeMap<>();
      for (Key key : points.keys()) {
        Key stored = stored(key);
        buckets
            .computeIfAbsent(
                saltBuckets == 0 ? 0 : Byte.toUnsignedInt(stored.bytes()[0]),
                bucket -> new ArrayList<>())
            .add(KeyRange.only(stored));
      }
      return List.copyOf(buckets.values());
    }
    List<KeyRange> ranges = ((KeySelection.Ranges) keys).ranges();
    return IntStream.range(0, ranges.isEmpty() ? 0 : bucketCount())
        .mapToObj(bucket -> inBucket(bucket, ranges))
        .toList();
  }

  /** Where a range lies in all buckets, ascending. */
  public List<KeyRange> inAllBuckets(KeyRange range) {
    return IntStream.range(0, bucketCount())
        .mapToObj(bucket -> inBucket(bucket, List.of(range)).get(0))
        .toList();
  }

  /** What to show people in front of a stored key; empty without salt. */
  public String bucketText(Key stored) {
    return saltBuckets == 0 ? "" : "bucket " + Byte.toUnsignedInt(stored.bytes()[0]) + " ";
  }

  /** A stored key without its salt. */
  public Key unsalted(Key stored) {
    return saltBuckets == 0 ? stored : Key.copyOf(stored.bytes(), 1, stored.bytes().length);
  }
}
