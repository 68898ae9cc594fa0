package io.bennu.engine.backup;

/** Follows a backup or a restore. If it throws, the work stops and is undone. */
public interface Watcher {
  void progress(long doneBytes, long allBytes);
}
