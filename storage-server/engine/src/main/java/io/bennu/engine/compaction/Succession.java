package io.bennu.engine.compaction;

import io.bennu.api.catalog.Retention;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Walks a row's versions from new to old, and tells which cells VERSIONS and KEEP_DELETED_CELLS do
 * not protect. Each version must be shown to it in turn: a delete once, an upsert cell by cell.
 */
final class Succession {
  /** The column id of the marker. */
  static final int MARKER = -1;

  /** What the walk has met of one cell. */
  private static final class Trail {
    int lastIndex = -1;
    int newerVersions;
  }

  private final List<Version> versions;
  private final Retention retention;
  private final Map<Integer, Trail> trails = new HashMap<>();
  private int lastDelete = -1;

  Succession(List<Version> newestFirst, Retention retention) {
    this.versions = newestFirst;
    this.retention = retention;
  }

  /** Passes a delete. Returns the next newer one if that makes it needless but for HISTORY. */
  @Nullable
  Version passDelete(int index) {
    boolean needless = lastDelete >= 0
        && (!retention.keepDeleted() || trail(MARKER).newerVersions >= retention.versions());
    Version newer = needless ? versions.get(lastDelete) : null;
    lastDelete = index;
    return newer;
  }

  /** Passes a cell of an upsert. Returns the version that replaced it, unless it is protected. */
  @Nullable
  Version passCell(int index, int columnId) {
    Trail trail = trail(columnId);
    int replacerIndex = Math.max(trail.lastIndex, lastDelete);
    trail.lastIndex = index;
    Version replacer = replacerIndex < 0 ? null : versions.get(replacerIndex);
    boolean everVisible =
        replacer == null || replacer.timestamp() > versions.get(index).timestamp();
    boolean isProtected = everVisible
        && trail.newerVersions++ < retention.versions()
        && (lastDelete < 0 || retention.keepDeleted());
    return isProtected ? null : replacer;
  }

  private Trail trail(int columnId) {
    return trails.computeIfAbsent(columnId, id -> new Trail());
  }
}
