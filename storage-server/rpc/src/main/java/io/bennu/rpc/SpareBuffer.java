package io.bennu.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.channel.MaxMessagesRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import org.jspecify.annotations.Nullable;

/**
 * A small buffer that a connection uses over and over, so that a short request does not go to the
 * shared pool. Only the connection's event loop may use it.
 */
final class SpareBuffer {
  private static final int BYTES = 8 << 10;
  private static final int LARGE_READ_BYTES = 128 << 10;

  private @Nullable ByteBuf spare;
  private boolean closed;

  /** An empty buffer of at least this size, for the caller to release as usual. */
  ByteBuf take(ByteBufAllocator allocator, int bytes) {
    if (bytes > BYTES || closed || (spare != null && spare.refCnt() > 1)) {
      return allocator.buffer(bytes);
    } else if (spare == null) {
      spare = allocator.buffer(BYTES, BYTES);
    }
    return spare.clear().retain();
  }

  /** Reads into this buffer, and into large ones for as long as reads fill them. */
  MaxMessagesRecvByteBufAllocator forReads() {
    return new DefaultMaxMessagesRecvByteBufAllocator() {
      @Override
      public RecvByteBufAllocator.ExtendedHandle newHandle() {
        return new MaxMessageHandle() {
          @Override
          public int guess() {
            return lastBytesRead() < BYTES ? BYTES : LARGE_READ_BYTES;
          }

          @Override
          public ByteBuf allocate(ByteBufAllocator allocator) {
            return take(allocator, guess());
          }
        };
      }
    };
  }

  void close() {
    closed = true;
    if (spare != null) {
      spare.release();
      spare = null;
    }
  }
}
