package io.bennu.jdbc.session;

import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.CopyRequest;
import io.bennu.api.type.DataType;
import io.bennu.parser.Isolation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a connection's JDBC objects run on: a {@link Session}, or the thin driver's link to one in a
 * server. Calls take turns on its lock; {@link #close} and {@link #cancelWork} do not wait for it.
 */
public interface Backend extends AutoCloseable {
  default Interrupter newInterrupter() {
    return new Interrupter(this);
  }

  /** An empty batch of parameters, with room for some rows. Close it. */
  Parameters newBatch(int width, int capacity);

  /** As {@link io.bennu.jdbc.ColumnBatches#stream}. */
  default Optional<BlindStream> stream(Compiled command) {
    return Optional.empty();
  }

  /** As {@link io.bennu.jdbc.DraftStatement#executeAsDraft}. */
  default boolean beginDraft(Compiled createTable) {
    return false;
  }

  /** Does nothing unless {@link #beginDraft} has made a table. */
  default void endDraft(Compiled createTable, boolean keep) {}

  /** Stops the call that is running, if any, without waiting for it. */
  void cancelWork();

  /** Whether CANCEL QUERY has named the statement of the call that is running. */
  default boolean isQueryCancelled() {
    return false;
  }

  /** With {@code keys}, a write also gives those columns of its rows, as generated keys. */
  Compiled prepare(String sql, @Nullable GeneratedKeys keys);

  /** The command, or its variant for values that need {@link ParameterCasts}. */
  Compiled fitted(Compiled command, Parameters rows);

  /** The columns that the command would return now, if it returns rows. */
  Optional<ResultShape> describe(Compiled command);

  /** The types that the command's parameters would have now. */
  default List<DataType> describeParameters(Compiled command) {
    describe(command);
    return command.parameterTypes();
  }

  /** Runs a command that {@link Compiled#returnsRows} and is not a write. */
  Rows query(Compiled command, Parameters bound, Interrupter interrupter);

  /**
   * Runs any other command once for each row of parameters, and fills in the update counts.
   *
   * @return the rows of a write's RETURNING or generated keys, if it has any
   */
  @Nullable
  Rows update(Compiled command, Parameters bound, long[] counts, Interrupter interrupter);

  /**
   * Runs the statements in order. The writes between two statements of other kinds take effect
   * together.
   *
   * @param done told the update counts of each part of the batch that has taken effect
   */
  void updateAll(List<String> batch, LongConsumer done, Interrupter interrupter);

  /** Ends the transaction, whether or not the commit succeeds. */
  void commit();

  void rollback();

  /** Returns its number. SQL can refer to it by its name, if it has one. */
  long setSavepoint(@Nullable String name);

  void rollbackTo(long savepoint);

  void releaseSavepoint(long savepoint);

  /** Whether there may be a transaction, a named cursor or a sequence's current value. */
  boolean hasLeftovers();

  /** Rolls back, closes the named cursors and forgets the sequences' current values. */
  void dropLeftovers();

  boolean autoCommit();

  /** Turning it on commits the open transaction. */
  void setAutoCommit(boolean on);

  Isolation isolation();

  void setIsolation(Isolation isolation);

  boolean readOnly();

  void setReadOnly(boolean on);

  /** Empty for none. */
  String defaultSchema();

  void setDefaultSchema(String schema);

  /** The type that this text spells. */
  DataType type(String spelling);

  /** The name that SYSTEM.SESSIONS shows, or empty. */
  void setApplication(String name);

  void ping(Duration timeout);

  CellCalls cells();

  /** Takes a step of a copy between databases. */
  AdminReply copy(CopyRequest step);

  boolean isClosed();

  /** Stops running work and drops uncommitted writes. */
  @Override
  void close();
}
