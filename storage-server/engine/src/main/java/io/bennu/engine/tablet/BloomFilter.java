package io.bennu.engine.tablet;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.engine.blob.Admission;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.blob.Part;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells, from one word of memory, that a run lacks a key; it errs for about 1 absent key in 100.
 * The high half of a key's {@link Bytes#hash} picks a part and a word, and the low half five of its
 * bits. A part that is not cached answers "perhaps", as the keys themselves are one small read
 * away.
 */
final class BloomFilter {
  private static final int KEYS_PER_WORD = 5;
  private static final int MAX_PART_WORDS = 8192;

  /** So many questions to each part. */
  private static final int LARGE_USE = 16;

  private final Blob blob;
  private final int partWords;

  /** By part, the questions since it was last loaded. Races lose one now and then. */
  private final int[] misses;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Words(byte[] bytes) implements Part {
    @Override
    public long byteSize() {
      return 32L + bytes.length;
    }
  }

  private BloomFilter(Blob blob, int partCount, int partWords) {
    this.blob = blob;
    this.partWords = partWords;
    this.misses = new int[partCount];
  }

  /** The filter of the keys with these hashes. */
  static BloomFilter create(long[] hashes, int from, int to, BlobStore blobs) {
    int words = (to - from) / KEYS_PER_WORD + 1;
    byte[][] parts = new byte[words / MAX_PART_WORDS + 1][];
    int partWords = words / parts.length;
    Arrays.setAll(parts, part -> new byte[Long.BYTES * partWords]);
    for (int i = from; i < to; i++) {
      long scaled = (hashes[i] >>> 32) * parts.length;
      byte[] part = parts[(int) (scaled >>> 32)];
      int at = wordAt(scaled, partWords);
      Bytes.setLong(part, at, Bytes.getLong(part, at) | bits(hashes[i]));
    }
    Blob blob = blobs.create(List.of(parts));
    for (int part = 0; part < parts.length && blobs.cache().hasRoom(); part++) {
      blob.cache(part, new Words(parts[part]));
    }
    return new BloomFilter(blob, parts.length, partWords);
  }

  static BloomFilter read(ByteReader in, BlobStore blobs) {
    Blob blob = blobs.open(in);
    return new BloomFilter(blob, in.getCountUpTo(blob.partCount()), in.getCount());
  }

  void write(ByteWriter out) {
    blob.writeReference(out);
    out.putCount(misses.length);
    out.putCount(partWords);
  }

  Blob blob() {
    return blob;
  }

  boolean mayContain(long hash) {
    long scaled = (hash >>> 32) * misses.length;
    return passes(wordsIfHot((int) (scaled >>> 32), false), scaled, hash);
  }

  /** Sets a bit beside each hash that passes. It asks the cache for each part once. */
  void mark(long[] hashes, int[] marks, int bit) {
    byte[][] parts = new byte[misses.length][];
    boolean largeUse = hashes.length >= LARGE_USE * parts.length;
    for (int i = 0; i < hashes.length; i++) {
      long scaled = (hashes[i] >>> 32) * parts.length;
      int part = (int) (scaled >>> 32);
      if (parts[part] == null) {
        parts[part] = wordsIfHot(part, largeUse);
      }
      marks[i] |= (passes(parts[part], scaled, hashes[i]) ? 1 : 0) << bit;
    }
  }

  private byte @Nullable [] wordsIfHot(int part, boolean largeUse) {
    if (blob.cached(part, largeUse) instanceof Words words) {
      return words.bytes;
    } else if (!Admission.ALWAYS.admitsAfter(
        ++misses[part], Long.BYTES * partWords, blob.cache())) {
      return null;
    }
    misses[part] = 0;
    return blob.get(part, Words::new).bytes;
  }

  private boolean passes(byte @Nullable [] words, long scaled, long hash) {
    long bits = bits(hash);
    return words == null || (Bytes.getLong(words, wordAt(scaled, partWords)) & bits) == bits;
  }

  private static int wordAt(long scaled, int partWords) {
    return Long.BYTES * (int) (((scaled & 0xFFFF_FFFFL) * partWords) >>> 32);
  }

  private static long bits(long hash) {
    return 1L << hash
        | 1L << (hash >>> 6)
        | 1L << (hash >>> 12)
        | 1L << (hash >>> 18)
        | 1L << (hash >>> 24);
  }
}
