package io.bennu.rpc.client;

import io.bennu.api.Cursor;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchCodec;
import io.bennu.rpc.client.Link.Received;
import io.bennu.rpc.proto.SessionProto.Fetch;
import io.bennu.rpc.proto.SessionProto.Reply;
import io.bennu.rpc.proto.SessionProto.Request;
import io.bennu.rpc.wire.Messages;
import io.bennu.rpc.wire.Protocol;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Rows from the server. Starting on a packet earns the server credit for more, so it works ahead of
 * the reader by a few packets and no further.
 */
final class RemoteCursor implements Cursor {
  /** The most packets that are on their way or unread. */
  private static final int WINDOW = 4;

  /** How long closing waits before it takes the server to be stuck in this cursor's work. */
  private static final Duration PATIENCE = Duration.ofMillis(25);

  private final Conversation conversation;
  private final long id;
  private final Queue<Received> unread = new ArrayDeque<>(WINDOW);
  private @Nullable Received current;
  private Reply lastRead = Reply.getDefaultInstance();
  private int window = 1;
  private boolean closed;

  RemoteCursor(Conversation conversation, long id) {
    this.conversation = conversation;
    this.id = id;
  }

  /** Sends the request that opens this cursor, and waits for its first packet. */
  void open(Request request) {
    conversation.addCursor(id, this);
    try {
      await(request);
    } catch (RuntimeException | Error e) {
      conversation.removeCursor(id);
      throw e;
    }
  }

  void accept(Received packet) {
    if (unread.size() >= window) {
      throw Protocol.violation("rows came without credit");
    }
    unread.add(packet);
  }

  @Override
  public @Nullable Batch next() {
    if (closed) {
      return null;
    }
    conversation.checkOpen();
    while (current == null || !current.attachment().hasMore()) {
      if (current != null) {
        lastRead = current.reply();
        conversation.reuse(current);
        current = null;
      }
      if (lastRead.hasError()) {
        throw Messages.decodeError(lastRead.getError());
      }
      if (lastRead.getEnd()) {
        return null;
      }
      current = nextPacket();
    }
    return BatchCodec.read(current.attachment(), Batch.MAX_ROWS);
  }

  private Received nextPacket() {
    if (unread.isEmpty()) {
      await(null);
    }
    Received packet = unread.remove();
    if (conversation.isStreaming(id)) {
      // The window opens as reading goes on, so that a reader who stops early wastes little.
      int growth = window < WINDOW ? 1 : 0;
      window += growth;
      conversation.send(Request.newBuilder()
          .setFetch(Fetch.newBuilder().setCursor(id).setCredit(1 + growth))
          .build());
    }
    return packet;
  }

  private void await(@Nullable Request opening) {
    Received refusal = null;
    boolean cancelled;
    conversation.startAwaiting(id);
    try {
      if (opening != null) {
        conversation.send(opening);
      }
      while (unread.isEmpty() && refusal == null) {
        refusal = conversation.receive(false);
      }
    } finally {
      cancelled = conversation.stopAwaiting();
    }
    if (refusal != null) {
      throw opening != null && refusal.reply().hasError()
          ? Messages.decodeError(refusal.reply().getError())
          : conversation.lost(Protocol.violation("a reply came that nothing asked for"), false);
    }
    if (cancelled) {
      close();
      throw SqlError.CANCELLED.with("The statement was cancelled.");
    }
  }

  @Override
  public void close() {
    if (!closed && conversation.isStreaming(id) && conversation.isOpen()) {
      closeOnServer();
    }
    closed = true;
    current = null;
    unread.clear();
  }

  private void closeOnServer() {
    Alarm alarm = new Alarm(PATIENCE, () -> conversation.interrupt(id));
    try {
      conversation.call(Request.newBuilder().setCloseCursor(id).build());
    } catch (BennuException ignored) {
      // Only the end of the connection fails this call, and that closes the cursor too.
    } finally {
      alarm.stop();
      conversation.removeCursor(id);
    }
  }
}
