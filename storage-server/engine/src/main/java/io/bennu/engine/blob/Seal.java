package io.bennu.engine.blob;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * A checksum of some bytes as a whole: their CRC32C in the high half, and their CRC32 in the low. A
 * blob ends with its seal, so it can be verified and told from another without knowing its chunks.
 */
public final class Seal {
  public static final int BYTES = Long.BYTES;

  private final CRC32C high = new CRC32C();
  private final CRC32 low = new CRC32();

  public static long of(byte[] bytes, int from, int to) {
    Seal seal = new Seal();
    seal.add(bytes, from, to);
    return seal.value();
  }

  /** Ends the bytes with their seal. */
  public static void append(ByteWriter out) {
    out.putLong(of(out.array(), 0, out.size()));
  }

  /** Whether the bytes end with the seal of those before. */
  public static boolean holds(byte[] sealed) {
    int end = sealed.length - BYTES;
    return end >= 0 && of(sealed, 0, end) == Bytes.getLong(sealed, end);
  }

  public void add(byte[] bytes, int from, int to) {
    high.update(bytes, from, to - from);
    low.update(bytes, from, to - from);
  }

  public long value() {
    return high.getValue() << Integer.SIZE | low.getValue();
  }
}
