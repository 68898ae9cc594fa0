package io.bennu.engine.blob;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import java.util.Objects;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;

/**
 * Bytes that are compressed if that saves enough: their length, the compressed length or else 0,
 * and what is stored.
 */
public final class Lz4 {
  /** A byte of an LZ4 block stands for fewer than so many. */
  public static final int MOST_EXPANSION = 256;

  private static final int MIN_BYTES = 128;

  /** Compression must save this fraction, to be worth each later expansion. */
  private static final int SAVED_FRACTION = 5;

  private Lz4() {}

  /** Returns whether it compressed. */
  public static boolean write(byte[] data, int from, int to, ByteWriter out) {
    int length = to - from;
    if (length >= MIN_BYTES) {
      LZ4Compressor compressor = LZ4Factory.safeInstance().fastCompressor();
      byte[] packed = new byte[compressor.maxCompressedLength(length)];
      int size = compressor.compress(data, from, length, packed, 0);
      if (size < length - length / SAVED_FRACTION) {
        out.putCount(length);
        out.putCount(size);
        out.put(packed, 0, size);
        return true;
      }
    }
    writePlain(data, from, to, out);
    return false;
  }

  public static void writePlain(byte[] data, int from, int to, ByteWriter out) {
    out.putCount(to - from);
    out.putCount(0);
    out.put(data, from, to);
  }

  static byte[] readAll(ByteReader in) {
    int length = getLength(new ByteReader(in.array(), in.position(), in.array().length));
    ByteWriter out = new ByteWriter(length);
    read(in, 0, length, out);
    return out.array();
  }

  /** Appends a stretch of the original bytes. */
  public static void read(ByteReader in, int from, int to, ByteWriter out) {
    int length = getLength(in);
    int size = in.getCount();
    Objects.checkFromToIndex(from, to, length);
    if (size == 0) {
      int start = in.skip(length);
      out.put(in.array(), start + from, start + to);
    } else if (to - from == length) {
      int at = out.reserve(length);
      expand(in, size, out.array(), at, length);
    } else {
      byte[] all = new byte[length];
      expand(in, size, all, 0, length);
      out.put(all, from, to);
    }
  }

  private static int getLength(ByteReader in) {
    int length = in.getCount();
    in.require(length / MOST_EXPANSION);
    return length;
  }

  private static void expand(ByteReader in, int size, byte[] target, int at, int length) {
    LZ4Factory.safeInstance()
        .safeDecompressor()
        .decompress(in.array(), in.skip(size), size, target, at, length);
  }
}
