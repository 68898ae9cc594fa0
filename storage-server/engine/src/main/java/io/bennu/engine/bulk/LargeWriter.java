package io.bennu.engine.bulk;

import io.bennu.engine.block.Stamp;
import io.bennu.engine.commit.Completion;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.constraint.EntryWrites;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a commit's pieces, which show all at once or never. It is the only writer of its tables
 * until it is closed, so each piece is judged against them as they were at its start. All writes to
 * one row must be in one piece. One thread.
 */
public interface LargeWriter extends AutoCloseable {
  /**
   * Returns the stamp that the pieces are worked out for.
   *
   * @param readMillis the time of its latest snapshot, or {@link TableWrite#BLIND} if any write is
   * @param reads a serializable snapshot, under which nothing that was read may have changed
   */
  Stamp start(long chosenTimestamp, long readMillis, Readers.@Nullable Pin reads);

  /** Refuses a piece as a small commit would be, and returns all that it writes but its indexes. */
  List<TableWrite> judge(List<TableWrite> piece, Completion completion);

  /** Runs one piece's reads of the tables and their indexes. Only it may call {@link #judge}. */
  void reading(Runnable work);

  /** The rows must stay as they are, as this may return first. */
  void write(List<TableWrite> piece);

  void write(EntryWrites piece);

  /** Returns the timestamp of the new versions. */
  long commit();

  @Override
  void close();
}
