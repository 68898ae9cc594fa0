package io.bennu.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One commit of any size, handed to the store a piece at a time. Nothing shows, and no lock is
 * held, before {@link #commit}. A session has one at a time, and any failure ends it.
 */
public interface Staging extends AutoCloseable {
  /** A good size for the values of one call to {@link #add}, by {@link Batch#byteSize}. */
  int PIECE_BYTES = 2 << 20;

  /** A system property for tests: a new session keeps writes above this many bytes on disk. */
  String ABOVE = "bennu.stageAbove";

  /** Takes writes that follow the earlier ones. Their snapshots must stay open until the end. */
  void add(List<Write> writes);

  /**
   * As {@link Store#commit}, for all that was added. Other writers of its tables wait for it, and
   * {@link Store#cancel} stops it at any point before it shows.
   */
  long commit(long timestamp, @Nullable Snapshot reads);

  /** As {@link Store#check}, for all that was added. It ends the staging too. */
  void check();

  /** Drops whatever was not committed. Safe to call twice. */
  @Override
  void close();
}
