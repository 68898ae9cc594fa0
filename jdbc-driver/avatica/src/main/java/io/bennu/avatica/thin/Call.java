package io.bennu.avatica.thin;

import io.bennu.api.admin.CopyRequest;
import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.io.RecordCodec;
import io.bennu.jdbc.session.GeneratedKeys;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The body of one of the thin driver's requests. A session lasts as long as the socket on which it
 * was opened, and every call but {@link Stop} belongs to the session of its socket.
 */
public sealed interface Call {
  /** Its last part is the version of these records and of {@link Reply}. */
  String CONTENT_TYPE = "application/vnd.bennu.thin.1";

  RecordCodec<Call> CODEC = RecordCodec.foreign(Call.class);

  /**
   * All that it takes to prepare a statement, so a server may forget any that it has prepared.
   *
   * @param schema the default schema when the application prepared it
   */
  record Text(String sql, String schema, @Nullable GeneratedKeys keys) {}

  /** The key is a secret that names the session in a {@link Stop}. */
  record Open(String key, Map<String, String> properties, String zone) implements Call {
    /** Leaves out the key and the password. */
    @Override
    public String toString() {
      return "Open";
    }
  }

  /**
   * Comes on a socket of its own, and cancels a call or ends the session.
   *
   * @param call the call's number, counting the session's calls from 1
   */
  record Stop(String key, long call, boolean close) implements Call {}

  record Prepare(Text text) implements Call {}

  record Describe(Text text) implements Call {}

  /**
   * Runs a statement, once for each row of values.
   *
   * @param values canonical values, row after row. They end before the first that is not set, which
   *     only EXPLAIN allows.
   * @param knownShape the {@link Reply.Result#shape} whose columns need not be sent, or 0
   * @param maxRows how many rows will be read, or 0 for all
   */
  record Run(
      Text text,
      boolean query,
      int rows,
      List<@Nullable Object> values,
      long knownShape,
      long maxRows)
      implements Call {}

  /** Adds rows of values to a batch that the server keeps under a number. None drops it. */
  record Park(long batch, int width, List<@Nullable Object> values) implements Call {}

  /** Runs a statement for the parked rows and then for its own. */
  record RunParked(long batch, Run run) implements Call {}

  record RunAll(List<String> statements) implements Call {}

  record Fetch(long cursor) implements Call {}

  record CloseCursor(long cursor) implements Call {}

  record Metadata(String method, List<@Nullable Object> arguments) implements Call {}

  record ParseType(String spelling) implements Call {}

  record ResolveTable(String name) implements Call {}

  record DefineRaw(RawDdl ddl) implements Call {}

  record ReadCells(CellScan scan, long before) implements Call {}

  record Mutate(TableName table, List<RowMutation> rows) implements Call {}

  record Copy(CopyRequest step) implements Call {}

  /** A call of the session's method of this name, whose answer is one value or none. */
  record Control(Action action, @Nullable Object argument) implements Call {}

  /** What a {@link Control} does. */
  enum Action {
    COMMIT,
    ROLLBACK,
    SET_AUTO_COMMIT,
    SET_ISOLATION,
    SET_READ_ONLY,
    SET_SCHEMA,
    SET_APPLICATION,
    SET_SAVEPOINT,
    ROLLBACK_TO,
    RELEASE_SAVEPOINT,
    DROP_LEFTOVERS,
    PING,
    CLOSE
  }
}
