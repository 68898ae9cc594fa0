package io.bennu.rpc;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.rpc.proto.SessionProto.Reply;
import io.bennu.rpc.wire.Messages;
import io.bennu.rpc.wire.PacketWriter;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** Sends a connection's packets. Only its event loop may use it. */
final class Outbox {
  /** A client waits for each reply, so only one that never reads lets this many pile up. */
  private static final int MAX_UNSENT_PACKETS = 8;

  private final Channel channel;
  private final PacketWriter writer = new PacketWriter();
  private final PacketWriter.Sink<RuntimeException> sink = this::writeAndFlush;
  private final SpareBuffer spare = new SpareBuffer();
  private @Nullable ChannelFuture lastWrite;
  private int unsentPackets;

  Outbox(Channel channel) {
    this.channel = channel;
  }

  /** See {@link PacketWriter#start}. */
  ByteWriter start(int expectedBytes) {
    return writer.start(expectedBytes);
  }

  /** Sends the packet that was started. If that fails part way, the connection is closed. */
  void finish(Reply reply) {
    writer.finish(reply);
    unsentPackets = unfinishedWrite() == null ? 1 : unsentPackets + 1;
    if (unsentPackets > MAX_UNSENT_PACKETS) {
      var unused = channel.close();
      return;
    }
    try {
      writer.send(sink);
    } catch (RuntimeException | OutOfMemoryError e) {
      StorageServer.LOG.log(Level.ERROR, "Cannot send a reply", e);
      var unused = channel.close();
    }
  }

  void send(Reply reply) {
    start(0);
    finish(reply);
  }

  void sendError(Throwable failure) {
    send(withError(Reply.newBuilder(), failure).build());
  }

  void write(byte[] bytes, int from, int length) {
    lastWrite = channel.write(spare.take(channel.alloc(), length).writeBytes(bytes, from, length));
  }

  /** The client starts on a large packet at once, and each piece reuses the last one's buffer. */
  private void writeAndFlush(byte[] bytes, int from, int length) {
    write(bytes, from, length);
    channel.flush();
  }

  /** Null if the socket has taken everything. */
  @Nullable
  ChannelFuture unfinishedWrite() {
    return lastWrite == null || lastWrite.isDone() ? null : lastWrite;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
  void closeWhenSent() {
    channel.flush();
    ChannelFuture unfinished = unfinishedWrite();
    if (unfinished == null) {
      channel.close();
    } else {
      unfinished.addListener(ChannelFutureListener.CLOSE);
    }
  }

  /** The channel has closed. */
  void close() {
    spare.close();
  }

  static Reply.Builder withError(Reply.Builder reply, Throwable failure) {
    return reply.setError(Messages.encodeError(forUsers(failure)));
  }

  private static BennuException forUsers(Throwable failure) {
    if (failure instanceof BennuException known) {
      return known;
    }
    if (failure instanceof OutOfMemoryError) {
      return SqlError.OUT_OF_MEMORY.with(
          "The server ran out of memory. Ask for less at a time, or give it a larger heap (-Xmx).");
    }
    if (failure instanceof StackOverflowError) {
      return SqlError.LIMIT_EXCEEDED.with(
          "The statement is nested too deeply for the server's stack. Simplify it, or raise -Xss.");
    }
    StorageServer.LOG.log(Level.ERROR, "A request failed unexpectedly", failure);
    return SqlError.INTERNAL.with(
        "The server failed with " + failure + ". Its log has the details.");
  }
}
