package io.bennu.engine.feed;

import io.bennu.api.key.Key;
import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a statement has got to in the rows that have many versions, so that its next batch or page
 * need not gather those again. It keeps nothing once the reader has caught up, or if memory is
 * short. Any thread may use it.
 */
public final class BusyRows {
  /** A row with more versions than this is worth keeping. */
  private static final int MANY_VERSIONS = 32;

  private static final int MAX_ROWS = 16_384;

  private volatile SoftReference<Map<Key, RowReplay>> kept = new SoftReference<>(null);

  private volatile SoftReference<Backlog> backlog = new SoftReference<>(null);

  /** In a cluster, the changes that it found last. */
  @Nullable
  Backlog backlog() {
    return backlog.get();
  }

  void keep(Backlog found) {
    backlog = new SoftReference<>(found);
  }

  /** Nobody else has the replay until it is offered again. */
  @Nullable
  RowReplay take(Key key) {
    Map<Key, RowReplay> rows = kept.get();
    return rows == null ? null : rows.remove(key);
  }

  void offer(Key key, RowReplay replay) {
    if (replay.versionsRead() <= MANY_VERSIONS || replay.isDone()) {
      return;
    }
    Map<Key, RowReplay> rows = kept.get();
    if (rows == null) {
      rows = new ConcurrentHashMap<>();
      kept = new SoftReference<>(rows);
    }
    if (rows.size() < MAX_ROWS) {
      rows.put(key, replay);
    }
  }
}
