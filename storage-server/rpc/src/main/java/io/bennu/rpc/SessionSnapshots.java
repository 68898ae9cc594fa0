package io.bennu.rpc;

import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.rpc.wire.Protocol;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A session's open snapshots, by the numbers that its client gave them. */
final class SessionSnapshots {
  private final Store store;
  private final Map<Long, Snapshot> snapshots = new HashMap<>();

  SessionSnapshots(Store store) {
    this.store = store;
  }

  /** Takes the snapshot if it is new: the request that named it first may have been refused. */
  @Nullable
  Snapshot get(long id) {
    if (id == 0) {
      return null;
    }
    return snapshots.computeIfAbsent(id, unknown -> {
      Protocol.checkRoomForSnapshot(snapshots.size());
      return Protocol.isSerializable(id) ? store.serializableSnapshot() : store.snapshot();
    });
  }

  void release(long id) {
    Snapshot snapshot = snapshots.remove(id);
    if (snapshot != null) {
      snapshot.close();
    }
  }
}
