package io.bennu.avatica.stock;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import io.bennu.api.io.ByteWriter;

/**
 * Writes Protocol Buffers in one pass. The library must know a message's length first, and building
 * its objects for that costs ten times what the query does. Field numbers must be below 16.
 */
final class ProtobufWriter {
  final ByteWriter out;

  ProtobufWriter(int capacity) {
    out = new ByteWriter(capacity);
  }

  private void tag(int field, int wireType) {
    out.putByte(field << 3 | wireType);
  }

  void unsigned(int field, long value) {
    tag(field, WireFormat.WIRETYPE_VARINT);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      out.putByte((int) rest | 0x80);
    }
    out.putByte((int) rest);
  }

  void signed(int field, long value) {
    unsigned(field, CodedOutputStream.encodeZigZag64(value));
  }

  void floating(int field, double value) {
    tag(field, WireFormat.WIRETYPE_FIXED64);
    out.putLong(Double.doubleToRawLongBits(value));
  }

  void bytes(int field, byte[] data, int from, int to) {
    tag(field, WireFormat.WIRETYPE_LENGTH_DELIMITED);
    out.putCount(to - from);
    out.put(data, from, to);
  }

  void bytes(int field, byte[] data) {
    bytes(field, data, 0, data.length);
  }

  /** Begins a message within this one. Give the result to {@link #end}. */
  int begin(int field) {
    tag(field, WireFormat.WIRETYPE_LENGTH_DELIMITED);
    return out.reserve(1) + 1;
  }

  void end(int start) {
    int length = out.size() - start;
    int at = start - 1;
    if (length > 0x7F) {
      int more = CodedOutputStream.computeUInt32SizeNoTag(length) - 1;
      out.reserve(more);
      System.arraycopy(out.array(), start, out.array(), start + more, length);
      for (; length > 0x7F; length >>>= 7) {
        out.array()[at++] = (byte) (length | 0x80);
      }
    }
    out.array()[at] = (byte) length;
  }
}
