package io.bennu.engine.disk;

import io.bennu.api.activity.Stopwatch;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import java.util.List;
import java.util.function.Consumer;

/** Holds each commit until every tablet that it changed has been written out. Thread-safe. */
public interface Log extends AutoCloseable {
  /** The bytes that a record must leave free at its start. Its commit number follows them. */
  int HEADER_BYTES = 16;

  /** About how much of the log a replay holds in memory at once. */
  int REPLAY_BYTES = 16 << 20;

  /** The log of a database that has no files. */
  Log NONE = new Log() {
    @Override
    public boolean keepsRecords() {
      return false;
    }

    @Override
    public void replay(Consumer<ByteReader> visitor) {}

    @Override
    public void append(List<ByteWriter> records, boolean force) {}

    @Override
    public void trim(long firstNeededCommit) {}

    @Override
    public long byteSize() {
      return 0;
    }

    @Override
    public void close() {}
  };

  boolean keepsRecords();

  /** Visits each whole record from its commit number on. Call it once, before anything else. */
  void replay(Consumer<ByteReader> visitor);

  /**
   * Refuses if an append of so many bytes would probably fail, or would take the room that
   * compaction needs. It does not wait for an append that is under way, unless the disk is full.
   */
  default void requireRoom(long bytes) {}

  /**
   * With {@code force}, returns once these records and all before them are on the disk. If it
   * fails, the next opening may find the first few of them, and the next records must start with
   * them all.
   */
  void append(List<ByteWriter> records, boolean force);

  /** Notes how much has been forced, so that after a crash damage there is not taken for a tear. */
  default void noteForced() {}

  /** Times each force that {@link #append} makes. */
  default Stopwatch forces() {
    return new Stopwatch();
  }

  /** Allows records with a smaller commit number to be deleted. */
  void trim(long firstNeededCommit);

  long byteSize();

  /** The files that hold what was appended so far, if it has any. Close the result. */
  default LogImage image() {
    return new LogImage(() -> {});
  }

  @Override
  void close();
}
