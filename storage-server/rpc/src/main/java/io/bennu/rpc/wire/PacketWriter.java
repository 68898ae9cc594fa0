package io.bennu.rpc.wire;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Builds one packet at a time, in a buffer that it reuses. Between packets a large buffer is held
 * weakly, so that the garbage collector can take it.
 */
public final class PacketWriter {
  private static final int FIRST_CAPACITY = 1 << 10;
  private static final int KEPT_CAPACITY = 64 << 10;

  /** The sink gets a large packet in pieces that stay in the processor's cache. */
  private static final int PIECE_BYTES = 128 << 10;

  /** Takes a packet's pieces. It must be done with the bytes when it returns. */
  public interface Sink<E extends Exception> {
    void write(byte[] bytes, int from, int length) throws E;
  }

  private @Nullable ByteWriter out;
  private WeakReference<@Nullable ByteWriter> large = new WeakReference<>(null);

  /** Starts a packet, dropping any that was not sent, and returns where its attachment goes. */
  public ByteWriter start(int expectedBytes) {
    ByteWriter buffer = out == null ? large.get() : out;
    if (buffer == null || expectedBytes > buffer.array().length) {
      buffer = new ByteWriter(Math.max(FIRST_CAPACITY, expectedBytes));
    }
    out = buffer;
    buffer.truncate(0);
    buffer.reserve(Integer.BYTES);
    return buffer;
  }

  /** Completes the packet that was started. */
  public void finish(MessageLite message) {
    ByteWriter out = requireNonNull(this.out);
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

  /** Hands the finished packet over. */
  public <E extends Exception> void send(Sink<E> sink) throws E {
    ByteWriter buffer = requireNonNull(out);
    byte[] bytes = buffer.array();
    int end = buffer.size();
    if (bytes.length > KEPT_CAPACITY) {
      out = null;
      if (!large.refersTo(buffer)) {
        large = new WeakReference<>(buffer);
      }
    }
    Bytes.setInt(bytes, 0, end - Integer.BYTES);
    for (int from = 0; from < end; from += PIECE_BYTES) {
      sink.write(bytes, from, Math.min(PIECE_BYTES, end - from));
    }
  }
}
