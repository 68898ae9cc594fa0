package io.bennu.rpc.wire;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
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

  /** Smaller arrays are cheap to make. */
  private static final int REUSED_BYTES = 16 << 10;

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
  private WeakReference<byte @Nullable []> spare = new WeakReference<>(null);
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
      int size = length;
      bytes = NOTHING;
      filled = 0;
      length = 0;
      lengthBytes = 0;
      limit = Protocol.MAX_PACKET;
      if (!skipping || gate == null) {
        return new Packet(whole, size);
      }
      skipping = false;
      gate.skipped();
    }
    return null;
  }

  /** How many bytes of the packet that was begun {@link #readDirectly} can take. */
  public int room() {
    return skipping ? 0 : Math.min(length, bytes.length) - filled;
  }

  /** Reads once, into the packet's own array. Returns false at the end of the stream. */
  public boolean readDirectly(InputStream in) throws IOException {
    int count = in.read(bytes, filled, room());
    filled += Math.max(0, count);
    return count >= 0;
  }

  /** Offers the array of a packet that nothing reads any more, for a later one. */
  public void reuse(byte[] array) {
    if (array.length >= REUSED_BYTES) {
      spare = new WeakReference<>(array);
    }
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
    if (gate == null && filled == 0 && length >= REUSED_BYTES && length <= UNGATED_BYTES) {
      byte[] used = spare.get();
      spare.clear();
      // The next packet may be a little longer, and should fit too.
      bytes = used != null && used.length >= length ? used : new byte[length + length / 16];
      return;
    }
    int capacity = arrived >= length / PARTS ? length : GROWTH * arrived;
    if (gate == null || gate.admit(capacity - bytes.length)) {
      bytes = Arrays.copyOf(bytes, capacity);
    } else {
      skipping = true;
      bytes = NOTHING;
    }
  }
}
