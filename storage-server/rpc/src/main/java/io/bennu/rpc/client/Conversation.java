package io.bennu.rpc.client;

import io.bennu.api.access.Login;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.rpc.client.Link.Received;
import io.bennu.rpc.proto.SessionProto.Cancel;
import io.bennu.rpc.proto.SessionProto.Hello;
import io.bennu.rpc.proto.SessionProto.Reply;
import io.bennu.rpc.proto.SessionProto.Request;
import io.bennu.rpc.proto.SessionProto.Welcome;
import io.bennu.rpc.wire.Messages;
import io.bennu.rpc.wire.Protocol;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A session's requests and replies. Rows that the server streams ahead arrive between the replies,
 * and go to their cursors. Once the connection has ended, every call fails in the same way.
 */
final class Conversation {
  private static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(5);

  private final String address;
  private final Link link;
  private final Welcome welcome;
  private final RemoteActivity activity = new RemoteActivity(this::send);
  private final Map<Long, RemoteCursor> streaming = new HashMap<>();
  private final AtomicReference<@Nullable BennuException> ending = new AtomicReference<>();

  /** The cursor whose rows a call is waiting for, or 0. A cancel takes it away. */
  private final AtomicLong awaited = new AtomicLong();

  Conversation(String address, Carrier carrier, Login login, Duration timeout) {
    this.address = address;
    link = new Link(carrier);
    Reply reply = link.greet(
        address,
        Hello.newBuilder()
            .setTenant(login.tenant())
            .setUser(login.user())
            .setPassword(login.password())
            .build(),
        timeout);
    if (!reply.hasWelcome()) {
      link.close();
      BennuException refusal = Messages.decodeError(reply.getError());
      throw refusal.error() == SqlError.LOGIN_FAILED
          ? refusal
          : SqlError.CANNOT_CONNECT.with(
              "Cannot connect to " + address + ". " + refusal.getMessage());
    }
    welcome = reply.getWelcome();
  }

  String viewpoint() {
    return welcome.getViewpoint();
  }

  RemoteActivity activity() {
    return activity;
  }

  String databaseId() {
    return welcome.getDatabaseId();
  }

  /** Starts a request, and returns where its attachment goes. */
  ByteWriter start(int expectedBytes) {
    checkOpen();
    return link.start(expectedBytes);
  }

  /** Sends a request that has no attachment. */
  void send(Request request) {
    start(0);
    finish(request);
  }

  /** Sends the request that was started. */
  void finish(Request request) {
    link.finish(activity.label(request));
    try {
      link.send();
    } catch (IOException | RuntimeException | Error e) {
      throw lost(e, request.hasCommit() || request.hasChange());
    }
  }

  /** Sends a request and waits for its reply. */
  Received call(Request request) {
    send(request);
    return reply(false);
  }

  /** Waits for the reply to the request that was sent, and throws it if it is an error. */
  Received reply(boolean toCommit) {
    Received received = receive(toCommit);
    while (received == null) {
      received = receive(toCommit);
    }
    if (received.reply().hasError()) {
      throw Messages.decodeError(received.reply().getError());
    }
    return received;
  }

  /** Reads one packet. Returns null if it was a cursor's. */
  @Nullable
  Received receive(boolean committing) {
    Received received;
    try {
      received = link.receive();
      if (received.reply().getCursor() != 0) {
        deliver(received);
        return null;
      }
    } catch (IOException | RuntimeException | Error e) {
      throw lost(e, committing);
    }
    if (received.reply().getGoodbye()) {
      throw end(SqlError.CONNECTION_LOST.with("The server at %s ended the connection. %s"
          .formatted(address, received.reply().getError().getMessage())));
    }
    return received;
  }

  private void deliver(Received received) {
    long id = received.reply().getCursor();
    RemoteCursor cursor = received.reply().getEnd() ? streaming.remove(id) : streaming.get(id);
    if (cursor == null) {
      throw Protocol.violation("rows came for a cursor that is not open");
    }
    cursor.accept(received);
  }

  /** Call it once, when no batch of the packet is valid any more. */
  void reuse(Received packet) {
    link.reuse(packet);
  }

  void addCursor(long id, RemoteCursor cursor) {
    Protocol.checkRoomForCursor(streaming.size());
    streaming.put(id, cursor);
  }

  void removeCursor(long id) {
    streaming.remove(id);
  }

  boolean isStreaming(long id) {
    return streaming.containsKey(id);
  }

  /** From now until {@link #stopAwaiting}, {@link #cancel} is aimed at this cursor. */
  void startAwaiting(long cursor) {
    awaited.set(cursor);
  }

  /** Returns whether the wait was cancelled. If so the call must fail, even if its rows came. */
  boolean stopAwaiting() {
    return awaited.getAndSet(0) == 0;
  }

  void cancel() {
    long cursor = awaited.getAndSet(0);
    if (cursor != 0) {
      interrupt(cursor);
    }
  }

  /**
   * Stops the server's work on a cursor. A busy server does not read this connection, so the word
   * goes over another. If that fails, ending this connection is the only way left to stop the work.
   */
  void interrupt(long cursor) {
    Hello hello = Hello.newBuilder()
        .setCancel(Cancel.newBuilder().setSecret(welcome.getSecret()).setCursor(cursor))
        .build();
    Link second = link.another();
    try {
      second.greet(address, hello, CANCEL_TIMEOUT);
      second.close();
    } catch (BennuException e) {
      abandon("it could not be reached to cancel a statement");
    }
  }

  /** Ends the connection because the server is not doing its part. Any thread may call it. */
  void abandon(String reason) {
    var unused = end(lostBecause(reason, null));
  }

  private BennuException lostBecause(String reason, @Nullable Throwable cause) {
    String message = "Lost the connection to %s (%s). Connect again.".formatted(address, reason);
    return cause == null
        ? SqlError.CONNECTION_LOST.with(message)
        : SqlError.CONNECTION_LOST.with(message, cause);
  }

  /** Any failure in the middle of a packet leaves the stream unusable. */
  BennuException lost(Throwable cause, boolean committing) {
    BennuException failure = end(lostBecause(Link.describe(cause), cause));
    if (!committing) {
      return failure;
    }
    return SqlError.COMMIT_OUTCOME_UNKNOWN.with(
        ("The connection to %s ended before a commit was answered, so either all of the commit or"
                + " none of it took effect. Connect again and read the rows to find out which.")
            .formatted(address),
        failure);
  }

  /** Ends the connection, and returns the first reason that it was given for that. */
  private BennuException end(BennuException reason) {
    BennuException earlier = ending.compareAndExchange(null, reason);
    link.close();
    return earlier == null ? reason : earlier;
  }

  boolean isOpen() {
    return ending.get() == null;
  }

  void checkOpen() {
    BennuException reason = ending.get();
    if (reason != null) {
      throw reason.error().with(reason.getMessage(), reason);
    }
  }

  void close() {
    var unused =
        end(SqlError.CONNECTION_CLOSED.with("The connection to " + address + " is closed."));
  }
}
