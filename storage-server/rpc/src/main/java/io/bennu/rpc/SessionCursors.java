package io.bennu.rpc;

import io.bennu.api.Cursor;
import io.bennu.api.io.ByteWriter;
import io.bennu.rpc.proto.SessionProto.Fetch;
import io.bennu.rpc.proto.SessionProto.Reply;
import io.bennu.rpc.wire.Protocol;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.Supplier;

/** A session's unfinished cursors. A cursor is closed as soon as its last rows are sent. */
final class SessionCursors {
  private final Canceller canceller;
  private final Outbox outbox;

  private final Map<Long, RowStream> streams = new HashMap<>();

  /** The streams that have credit, which take turns. */
  private final Queue<RowStream> ready = new ArrayDeque<>();

  SessionCursors(Canceller canceller, Outbox outbox) {
    this.canceller = canceller;
    this.outbox = outbox;
  }

  /** Answers with the first rows, or throws if the cursor cannot start. */
  void open(long id, Supplier<Cursor> start) {
    if (id == 0 || (!streams.isEmpty() && streams.containsKey(id))) {
      throw Protocol.violation("a cursor's number is 0 or in use");
    }
    Protocol.checkRoomForCursor(streams.size());
    RowStream stream;
    try {
      canceller.enter(id);
      stream = new RowStream(id, start.get());
    } finally {
      canceller.leave();
    }
    if (!sendPacket(stream, 0)) {
      streams.put(id, stream);
    }
  }

  /** Credit may cross a cursor's last packet on the way, so an unknown cursor is no fault. */
  void fetch(Fetch request) {
    RowStream stream = streams.get(request.getCursor());
    if (stream != null && request.getCredit() > 0) {
      if (!stream.hasCredit()) {
        ready.add(stream);
      }
      stream.addCredit(request.getCredit());
    }
  }

  void close(long id) {
    RowStream stream = streams.remove(id);
    if (stream != null) {
      ready.remove(stream);
      stream.close();
    }
  }

  void closeAll() {
    streams.values().forEach(RowStream::close);
    streams.clear();
    ready.clear();
  }

  boolean hasRowsToStream() {
    return !ready.isEmpty();
  }

  /** Sends one packet of a cursor that has credit, if there is one. */
  void stream() {
    RowStream stream = ready.poll();
    if (stream == null) {
      return;
    }
    stream.addCredit(-1);
    if (sendPacket(stream, RowStream.PACKET_BYTES * 2)) {
      streams.remove(stream.id());
    } else if (stream.hasCredit()) {
      ready.add(stream);
    }
  }

  /** Returns whether that was the stream's last packet. */
  private boolean sendPacket(RowStream stream, int expectedBytes) {
    Reply.Builder reply = Reply.newBuilder().setCursor(stream.id());
    try {
      ByteWriter out = outbox.start(expectedBytes);
      try {
        canceller.enter(stream.id());
        reply.setEnd(stream.fill(out, canceller));
      } catch (RuntimeException | Error e) {
        Outbox.withError(reply.setEnd(true), e);
      } finally {
        canceller.leave();
      }
      outbox.finish(reply.build());
    } catch (RuntimeException | Error e) {
      // The rows themselves are too large to send.
      outbox.send(Outbox.withError(reply.setEnd(true), e).build());
    }
    if (reply.getEnd()) {
      stream.close();
    }
    return reply.getEnd();
  }
}
