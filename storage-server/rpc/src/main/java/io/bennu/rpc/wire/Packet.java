package io.bennu.rpc.wire;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.Bytes;

/** A received message and its attachment. Batches read from it may keep its array. */
public final class Packet {
  private final byte[] bytes;
  private final int messageStart;
  private final int messageLength;

  Packet(byte[] bytes, int length) {
    int messageEnd = length - Integer.BYTES;
    this.bytes = bytes;
    messageLength = messageEnd < 0 ? -1 : Bytes.getInt(bytes, messageEnd);
    if (messageLength < 0 || messageLength > messageEnd) {
      throw Protocol.violation("a message is longer than its packet");
    }
    messageStart = messageEnd - messageLength;
  }

  public int messageLength() {
    return messageLength;
  }

  public <M> M message(Parser<M> parser) {
    try {
      return parser.parseFrom(bytes, messageStart, messageLength);
    } catch (InvalidProtocolBufferException e) {
      throw Protocol.violation("a message is malformed ");
    }
  }

  public ByteReader attachment() {
    return new ByteReader(bytes, 0, messageStart);
  }
}
