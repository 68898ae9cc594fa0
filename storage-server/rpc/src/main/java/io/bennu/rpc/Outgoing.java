package io.bennu.rpc;

import io.bennu.rpc.wire.Protocol;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;

/**
 * What a {@link Mailbox} keeps until its client has it. Any thread may use it, and its monitor is
 * notified of news.
 */
final class Outgoing {
  private static final int MAX_BYTES = 512 << 10;
  private static final byte[] NOTHING = {};

  private byte[] bytes = NOTHING;
  private int length;

  /** The position of the first byte in the stream. */
  private long start;

  private boolean refused;
  private boolean ended;

  /** Takes as much as there is room for, and returns whether that was all. */
  synchronized boolean add(ByteBuf more) {
    int count = ended ? 0 : Math.min(more.readableBytes(), MAX_BYTES - length);
    if (length + count > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.min(MAX_BYTES, Math.max(length + count, 2 * length)));
    }
    more.readBytes(bytes, length, count);
    length += count;
    refused = more.isReadable();
    notifyAll();
    return !refused;
  }

  /** Drops the bytes before a position. Returns whether more were waiting for that room. */
  synchronized boolean forget(long received) {
    if (received < 0 || received > start + length) {
      throw Protocol.violation("bytes were acknowledged that were never sent");
    } else if (received <= start) {
      return false;
    }
    bytes = Arrays.copyOfRange(bytes, (int) (received - start), length);
    length = bytes.length;
    start = received;
    return refused;
  }

  /** Only a call that came late asks for bytes that are gone, and nobody reads its answer. */
  synchronized byte[] after(long received) {
    return received == start ? Arrays.copyOf(bytes, length) : NOTHING;
  }

  synchronized boolean hasNews() {
    return length > 0 || ended;
  }

  synchronized void end() {
    ended = true;
    notifyAll();
  }

  synchronized boolean hasEnded() {
    return ended;
  }
}
