package io.bennu.rpc.wire;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins bytes into packets as they arrive. With a gate, its memory follows the bytes that came and
 * never a length that was claimed. Without one, it is at most a frame ahead of them.
 */
public final class PacketReader {
  private static final byte[] NOTHING = {};
  private static final int GROWTH = 4;

  /** Decides whether there is memory for a packet. */
  public interface Gate {
    /** Asked before {@code bytes} more are held. After a refusal, the packet is skipped. */
    boolean admit(long bytes);

    /** The last byte of a refused packet has been skipped. */
    void skipped();
  }

  private final @Nullable Gate gate;
  private final List<byte[]> earlierFrames = new ArrayList<>();
  private int limit = Protocol.MAX_GREETING;
  private int header;
  private int headerBytes;
  private byte[] frame = NOTHING;
  private int filled;
  private int packetBytes;
  private boolean skipping;

  /** Without a gate, every packet is admitted. */
  public PacketReader(@Nullable Gate gate) {
    this.gate = gate;
  }

  /** Returns the next packet, or null once the bytes are used up. The first must be a greeting. */
  public @Nullable Packet read(ByteBuffer in) {
    while (readHeader(in) && readFrame(in)) {
      Packet packet = endFrame();
      if (packet != null) {
        return packet;
      }
    }
    return null;
  }

  private int frameLength() {
    return header & ~Protocol.MORE_FRAMES;
  }

  private boolean isLastFrame() {
    return (header & Protocol.MORE_FRAMES) == 0;
  }

  private boolean readHeader(ByteBuffer in) {
    if (headerBytes == Integer.BYTES) {
      return true;
    }
    for (; headerBytes < Integer.BYTES; headerBytes++) {
      if (!in.hasRemaining()) {
        return false;
      }
      header |= (in.get() & 0xFF) << (Byte.SIZE * headerBytes);
    }
    int length = frameLength();
    if (length > Protocol.MAX_FRAME || (length < Protocol.MAX_FRAME && !isLastFrame())) {
      throw Protocol.violation("a frame claims " + length + " bytes");
    }
    packetBytes += length;
    if (packetBytes > limit) {
      throw Protocol.violation("a packet has more than " + limit + " bytes");
    }
    return true;
  }

  private boolean readFrame(ByteBuffer in) {
    int count = Math.min(frameLength() - filled, in.remaining());
    if (!skipping && filled + count > frame.length) {
      grow(gate == null ? frameLength() : Math.min(frameLength(), GROWTH * (filled + count)));
    }
    if (skipping) {
      in.position(in.position() + count);
    } else {
      in.get(frame, filled, count);
    }
    filled += count;
    return filled == frameLength();
  }

  private void grow(int capacity) {
    if (gate == null || gate.admit(capacity - frame.length)) {
      frame = Arrays.copyOf(frame, capacity);
    } else {
      skipping = true;
      frame = NOTHING;
      earlierFrames.clear();
    }
  }

  private @Nullable Packet endFrame() {
    byte[] ended = frame;
    boolean last = isLastFrame();
    frame = NOTHING;
    filled = 0;
    header = 0;
    headerBytes = 0;
    if (last) {
      return endPacket(ended);
    }
    if (!skipping) {
      earlierFrames.add(ended);
    }
    return null;
  }

  private @Nullable Packet endPacket(byte[] lastFrame) {
    int length = packetBytes;
    packetBytes = 0;
    limit = Protocol.MAX_PACKET;
    if (skipping && gate != null) {
      skipping = false;
      gate.skipped();
      return null;
    }
    if (earlierFrames.isEmpty()) {
      return new Packet(lastFrame);
    }
    ByteBuffer whole = ByteBuffer.wrap(new byte[length]);
    earlierFrames.forEach(whole::put);
    earlierFrames.clear();
    return new Packet(whole.put(lastFrame).array());
  }
}
