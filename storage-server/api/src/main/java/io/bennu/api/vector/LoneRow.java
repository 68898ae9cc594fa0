package io.bennu.api.vector;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;

/** The columns of a batch of one row, for {@link BatchCodec}. A get or an upsert packs nothing. */
final class LoneRow {
  private LoneRow() {}

  static void write(Vector vector, int position, ByteWriter out) {
    if (vector.isNull(position)) {
      out.putByte(BatchCodec.HAS_NULLS | (vector instanceof BytesVector ? BatchCodec.BYTES : 0));
    } else if (vector instanceof BytesVector bytes) {
      int start = bytes.start(position);
      int end = bytes.end(position);
      out.putByte(BatchCodec.BYTES);
      out.putCount(end - start);
      out.put(bytes.data(), start, end);
    } else {
      out.putByte(0);
      out.putLong(((LongVector) vector).values()[position]);
    }
  }

  static Vector read(ByteReader in) {
    int flags = in.getByte();
    return switch (flags) {
      case 0 -> new LongVector(new long[] {in.getLong()}, null);
      case BatchCodec.BYTES -> {
        int start = in.skip(in.getCount());
        yield new BytesVector(in.array(), new int[] {start, in.position()}, 1, null, null);
      }
      case BatchCodec.HAS_NULLS -> new LongVector(new long[1], new boolean[] {true});
      case BatchCodec.HAS_NULLS | BatchCodec.BYTES ->
        new BytesVector(in.array(), new int[2], 1, null, new boolean[] {true});
      default -> throw BatchCodec.unknownFlags(flags);
    };
  }
}
