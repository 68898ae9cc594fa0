package io.bennu.rpc.wire;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Builds one packet at a time, in a buffer that it reuses while packets are small. */
public final class PacketWriter {
  private static final int FIRST_CAPACITY = 1 << 10;
  private static final int KEPT_CAPACITY = 64 << 10;

  /** Takes frames. It must be done with the bytes when it returns. */
  public interface Sink<E extends Exception> {
    void write(byte[] bytes, int from, int length) throws E;
  }

  private ByteWriter out = new ByteWriter(FIRST_CAPACITY);

  /** Starts a packet, dropping any that was not sent, and returns where its attachment goes. */
  public ByteWriter start(int expectedBytes) {
    if (expectedBytes > out.array().length) {
      out = new ByteWriter(expectedBytes);
    }
    out.truncate(0);
    out.reserve(Integer.BYTES);
    return out;
  }

  /** Completes the packet that was started. */
  public void finish(MessageLite message) {
    int length = message.getSerializedSize();
    if (length < 0 || (long) out.size() + length > Protocol.MAX_PACKET) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "A statement or a row takes more than %d MB to send. Make it smaller."
              .formatted(Protocol.MAX_PACKET >> 20));
    }
    int at = out.reserve(length + Integer.BYTES);
    try {
      message.writeTo(CodedOutputStream.newInstance(out.array(), at, length));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Bytes.setInt(out.array(), at + length, length);
  }

  /** Hands the finished packet over, frame by frame. */
  public <E extends Exception> void send(Sink<E> sink) throws E {
    byte[] bytes = out.array();
    int end = out.size();
    if (bytes.length > KEPT_CAPACITY) {
      out = new ByteWriter(FIRST_CAPACITY);
    }
    for (int from = Integer.BYTES; from < end; from += Protocol.MAX_FRAME) {
      int length = Math.min(Protocol.MAX_FRAME, end - from);
      // Each header overwrites the end of the frame before it, which has been sent.
      int header = from - Integer.BYTES;
      Bytes.setInt(bytes, header, from + length < end ? length | Protocol.MORE_FRAMES : length);
      sink.write(bytes, header, Integer.BYTES + length);
    }
  }
}
