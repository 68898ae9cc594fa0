package io.bennu.rpc.wire;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Joins bytes into packets as they arrive. Its memory follows the bytes that came, and never a
 * length that was claimed. Without a gate, it may be a few megabytes ahead of them.
 */
public final class PacketReader {
  private static final byte[] NOTHING = {};
  private static final int GROWTH = 4;

  /** A packet gets its whole array once one such part of it has come, so little is copied. */
  private static final int PARTS = 32;

  private static final int UNGATED_BYTES = 4 << 20;

  /** Decides whether there is memory for a packet. */
  public interface Gate {
    /** Asked before {@code bytes} more are held. After a refusal, the packet is skipped. */
    boolean admit(long bytes);

    /** The last byte of a refused packet has been skipped. */
    void skipped();
  }

  private final @Nullable Gate gate;
  private int limit = Protocol.MAX_GREETING;
  private int length;
  private int lengthBytes;
  private byte[] bytes = NOTHING;
  private int filled;
  private boolean skipping;

  /** Without a gate, every packet is admitted. */
  public PacketReader(@Nullable Gate gate) {
    this.gate = gate;
  }

  /** Returns the next packet, or null once the bytes are used up. The first must be a greeting. */
  public @Nullable Packet read(ByteBuffer in) {
    while (readLength(in) && readBody(in)) {
      byte[] whole = bytes;
      bytes = NOTHING;
      filled = 0;
      length = 0;
      lengthBytes = 0;
      limit = Protocol.MAX_PACKET;
      if (!skipping || gate == null) {
        return new Packet(whole);
      }
      skipping = false;
      gate.skipped();
    }
    return null;
  }

  /** How many bytes of the packet that was begun {@link #readDirectly} can take. */
  public int room() {
    return skipping ? 0 : bytes.length - filled;
  }

  /** Reads once, into the packet's own array. Returns false at the end of the stream. */
  public boolean readDirectly(InputStream in) throws IOException {
    int count = in.read(bytes, filled, room());
    filled += Math.max(0, count);
    return count >= 0;
  }

  private boolean readLength(ByteBuffer in) {
    for (; lengthBytes < Integer.BYTES; lengthBytes++) {
      if (!in.hasRemaining()) {
        return false;
      }
      length |= (in.get() & 0xFF) << (Byte.SIZE * lengthBytes);
    }
    if (length < 0 || length > limit) {
      throw Protocol.violation("a packet claims %d bytes, and may have no more than %d bytes"
          .formatted(Integer.toUnsignedLong(length), limit));
    }
    return true;
  }

  private boolean readBody(ByteBuffer in) {
    int count = Math.min(length - filled, in.remaining());
    if (!skipping && filled + count > bytes.length) {
      grow(filled + count);
    }
    if (skipping) {
      in.position(in.position() + count);
    } else {
      in.get(bytes, filled, count);
    }
    filled += count;
    return filled == length;
  }

  private void grow(int arrived) {
    boolean whole = arrived >= length / PARTS || (gate == null && length <= UNGATED_BYTES);
    int capacity = whole ? length : GROWTH * arrived;
    if (gate == null || gate.admit(capacity - bytes.length)) {
      bytes = Arrays.copyOf(bytes, capacity);
    } else {
      skipping = true;
      bytes = NOTHING;
    }
  }
}
