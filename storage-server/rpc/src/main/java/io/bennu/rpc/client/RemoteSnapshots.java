package io.bennu.rpc.client;

import io.bennu.api.Snapshot;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.rpc.proto.SessionProto.Request;
import io.bennu.rpc.wire.Protocol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A session's snapshots, none of which costs a round trip. The client names one, the server takes
 * it just before the session's next read or change, and its release is not answered.
 */
final class RemoteSnapshots {
  private final Conversation conversation;
  private final Set<Named> open = new HashSet<>();
  private final List<Named> untaken = new ArrayList<>();
  private long made;

  /** The one that a commit does not release, or 0. */
  private long kept;

  RemoteSnapshots(Conversation conversation) {
    this.conversation = conversation;
  }

  Snapshot create(boolean serializable) {
    conversation.checkOpen();
    Protocol.checkRoomForSnapshot(open.size());
    Named snapshot = new Named(Protocol.snapshotNumber(++made, serializable));
    open.add(snapshot);
    untaken.add(snapshot);
    return snapshot;
  }

  /** A request that first takes the snapshots made since the last such request. */
  Request.Builder newRequest() {
    Request.Builder request = Request.newBuilder();
    for (int i = 0; i < untaken.size(); i++) {
      request.addTakeSnapshots(untaken.get(i).id);
    }
    untaken.clear();
    return request;
  }

  /** The snapshot's number, or 0 for none. */
  long id(@Nullable Snapshot snapshot) {
    if (snapshot == null) {
      return 0;
    }
    if (snapshot instanceof Named named && open.contains(named)) {
      return named.id;
    }
    throw SqlError.BAD_TRANSACTION_STATE.with("The snapshot is closed, or is another session's.");
  }

  long kept() {
    return kept;
  }

  /** Notes that a commit has named the snapshot. */
  void forget(@Nullable Snapshot snapshot) {
    if (snapshot instanceof Named named && named.id != kept) {
      open.remove(named);
    }
  }

  private final class Named implements Snapshot {
    private final long id;

    Named(long id) {
      this.id = id;
    }

    @Override
    public void keepPastCommit() {
      kept = id;
    }

    @Override
    public void close() {
      if (open.remove(this) && !untaken.remove(this)) {
        try {
          conversation.send(Request.newBuilder().setReleaseSnapshot(id).build());
        } catch (BennuException ignored) {
          // The connection has ended, and its snapshots with it.
        }
      }
    }
  }
}
