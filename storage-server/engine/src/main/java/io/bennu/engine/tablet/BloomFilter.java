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

/**
 * Tells, from one word of memory, that a run lacks a key; it errs for about 1 absent key in 100.
 * The high half of a key's {@link Bytes#hash} picks a part and a word, and the low half five of its
 * bits. A part that is not cached answers "perhaps", as the keys themselves are one small read away.
 */
final class BloomFilter {
  private static final int KEYS_PER_WORD = 5;
  private static final int MAX_PART_WORDS = 8192;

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
    return new BloomFilter(blobs.open(in), in.getCount(), in.getCount());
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
    int part = (int) (scaled >>> 32);
    Words words = (Words) blob.cached(part, false);
    if (words == null) {
      if (!Admission.ALWAYS.admitsAfter(++misses[part], Long.BYTES * partWords, blob.cache())) {
        return true;
      }
      misses[part] = 0;
      words = blob.get(part, Words::new);
    }
    long bits = bits(hash);
    return (Bytes.getLong(words.bytes, wordAt(scaled, partWords)) & bits) == bits;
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
