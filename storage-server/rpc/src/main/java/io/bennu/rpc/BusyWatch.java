package io.bennu.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * Notices that a client has gone while its event loop is busy in the store. The watchdog then reads
 * the socket in the loop's place, only to reach its end. The bytes on the way are kept unopened,
 * and enter the pipeline in their turn. It must be the first handler.
 */
final class BusyWatch extends ChannelInboundHandlerAdapter {
  private static final int READ_BYTES = 4 << 10;
  private static final int MAX_KEPT_BYTES = 256 << 10;

  private final @Nullable SocketChannel socket;
  private @Nullable ByteBuf kept;
  private boolean busy;
  private boolean seenBusy;

  /** Without a socket, it notices nothing. */
  BusyWatch(@Nullable SocketChannel socket) {
    this.socket = socket;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    run(context, () -> context.fireChannelRead(bytes));
  }

  /** Does work that may block, on the event loop. The context must be this handler's. */
  void run(ChannelHandlerContext context, Runnable work) {
    enter();
    try {
      work.run();
    } finally {
      for (ByteBuf bytes = takeKeptOrLeave(); bytes != null; bytes = takeKeptOrLeave()) {
        context.fireChannelRead(bytes);
      }
    }
  }

  private synchronized void enter() {
    busy = true;
    seenBusy = false;
  }

  private synchronized @Nullable ByteBuf takeKeptOrLeave() {
    ByteBuf bytes = kept;
    kept = null;
    busy = bytes != null;
    return bytes;
  }

  /** For the watchdog. It looks only if the same work was already running at its last call. */
  synchronized boolean clientIsGone() {
    if (socket == null || !busy || !seenBusy) {
      seenBusy = true;
      return false;
    }
    if (kept == null) {
      kept = Unpooled.buffer(READ_BYTES);
    }
    try {
      int count = 1;
      while (count > 0 && kept.readableBytes() < MAX_KEPT_BYTES) {
        count = kept.writeBytes(socket, READ_BYTES);
      }
      return count < 0;
    } catch (IOException e) {
      return true;
    }
  }
}
