package io.bennu.rpc.client;

import io.bennu.api.Commit;
import io.bennu.api.Snapshot;
import io.bennu.api.Staging;
import io.bennu.api.Write;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.rpc.proto.SessionProto;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Sends a staged commit in requests of bounded size. Each is answered before the next is sent. */
final class RemoteStaging implements Staging {
  /** Sends the request that was started, and returns the number in its reply. */
  interface Sender {
    long send(SessionProto.Stage.Builder step, boolean commits);
  }

  /** A request takes no more writes once it has this many bytes. */
  static final int REQUEST_BYTES = 2 * PIECE_BYTES;

  /** What describing a write takes on the server, whatever its rows. */
  private static final int WRITE_BYTES = 256;

  private final WriteRequests requests;
  private final Sender sender;
  private final List<Write> unsent = new ArrayList<>();
  private long unsentBytes;
  private boolean begun;
  private boolean ended;
  private boolean held;

  RemoteStaging(WriteRequests requests, Sender sender) {
    this.requests = requests;
    this.sender = sender;
  }

  @Override
  public void add(List<Write> writes) {
    for (Write write : writes) {
      if (write.rows().byteSize() > REQUEST_BYTES) {
        write.forEachSlice(PIECE_BYTES / Long.BYTES, PIECE_BYTES, this::queue);
      } else {
        queue(write);
      }
    }
    sendQueued();
  }

  private void queue(Write write) {
    unsent.add(write);
    unsentBytes += WRITE_BYTES + write.rows().byteSize();
    if (unsentBytes >= REQUEST_BYTES) {
      sendQueued();
    }
  }

  private void sendQueued() {
    if (!unsent.isEmpty()) {
      send(List.copyOf(unsent), Commit.CLOCK, null, SessionProto.Stage.Builder::setAdd, false);
      ended = false;
      unsent.clear();
      unsentBytes = 0;
    }
  }

  @Override
  public long commit(long timestamp, @Nullable Snapshot reads) {
    long committed = send(List.of(), timestamp, reads, SessionProto.Stage.Builder::setCommit, true);
    held = false;
    return committed;
  }

  @Override
  public void check() {
    send(
        List.of(),
        Commit.CLOCK,
        null,
        (step, none) -> step.setCheck(SessionProto.Empty.getDefaultInstance()),
        false);
    held = false;
  }

  private long send(
      List<Write> writes,
      long timestamp,
      @Nullable Snapshot reads,
      BiConsumer<SessionProto.Stage.Builder, SessionProto.Commit.Builder> kind,
      boolean commits) {
    if (ended) {
      throw SqlError.BAD_TRANSACTION_STATE.with("The staged commit has ended.");
    }
    SessionProto.Stage.Builder step = SessionProto.Stage.newBuilder().setFirst(!begun);
    ended = true;
    kind.accept(step, requests.start(new Commit(writes, timestamp, reads)));
    begun = true;
    held = true;
    return sender.send(step, commits);
  }

  @Override
  public void close() {
    ended = true;
    if (held && requests.conversation().isOpen()) {
      held = false;
      requests.conversation().start(0);
      try {
        sender.send(
            SessionProto.Stage.newBuilder().setDrop(SessionProto.Empty.getDefaultInstance()),
            false);
      } catch (BennuException ignored) {
        // The server drops it with the connection, or when the next one starts.
      }
    }
  }
}
