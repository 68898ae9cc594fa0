package io.bennu.engine.tablet;

import io.bennu.api.io.Bytes;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.blob.Part;
import java.util.List;

/**
 * Tells, from one word of memory, that a run lacks a key; it errs for about 1 absent key in 200.
 * The high half of a key's {@link Bytes#hash} picks a word, and the low half five of its bits.
 */
public final class BloomFilter implements Part {
  private static final int KEYS_PER_WORD = 4;

  private final byte[] words;

  BloomFilter(byte[] words) {
    this.words = words;
  }

  /** A blob of one part: the filter of the keys with these hashes. */
  static Blob create(long[] hashes, int from, int to, BlobStore blobs) {
    BloomFilter filter = new BloomFilter(new byte[Long.BYTES * ((to - from) / KEYS_PER_WORD + 1)]);
    for (int i = from; i < to; i++) {
      int at = filter.wordAt(hashes[i]);
      Bytes.setLong(filter.words, at, Bytes.getLong(filter.words, at) | bits(hashes[i]));
    }
    Blob blob = blobs.create(List.of(filter.words));
    blob.cache(0, filter);
    return blob;
  }

  boolean mayContain(long hash) {
    long bits = bits(hash);
    return (Bytes.getLong(words, wordAt(hash)) & bits) == bits;
  }

  private int wordAt(long hash) {
    return Long.BYTES * (int) (((hash >>> 32) * (words.length / Long.BYTES)) >>> 32);
  }

  private static long bits(long hash) {
    return 1L << hash
        | 1L << (hash >>> 6)
        | 1L << (hash >>> 12)
        | 1L << (hash >>> 18)
        | 1L << (hash >>> 24);
  }

  @Override
  public long byteSize() {
    return 64L + words.length;
  }
}
