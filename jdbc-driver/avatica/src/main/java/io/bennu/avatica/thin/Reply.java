package io.bennu.avatica.thin;

import io.bennu.api.admin.AdminReply;
import io.bennu.api.catalog.TableName;
import io.bennu.api.cell.Mutated;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.RecordCodec;
import io.bennu.api.type.DataType;
import io.bennu.parser.Isolation;
import io.bennu.planner.ResultColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The end of the body of a response to a {@link Call}. Before it come the batches of rows, each
 * after a true byte, and then a false byte.
 *
 * @param state null if the socket has no session
 * @param failure if there is an answer too, that tells what was done before the failure
 */
public record Reply(
    @Nullable State state,
    @Nullable Answer answer,
    @Nullable Failure failure) {
  public static final RecordCodec<Reply> CODEC = RecordCodec.of(Reply.class);

  /** The session's settings, which SQL can change too. */
  public record State(
      boolean autoCommit,
      Isolation isolation,
      boolean readOnly,
      String schema,
      boolean leftovers) {}

  public record Failure(SqlError error, String message) {
    BennuException toException() {
      return error.with(message);
    }
  }

  /** What a call gives. */
  public sealed interface Answer {}

  public record Value(@Nullable Object value) implements Answer {}

  public record Type(DataType type) implements Answer {}

  public record Copied(AdminReply reply) implements Answer {}

  public record Name(TableName table) implements Answer {}

  public record Outcome(Mutated mutated) implements Answer {}

  public record Description(List<DataType> parameterTypes, boolean returnsRows, boolean isWrite)
      implements Answer {}

  /**
   * Update counts, rows, or both.
   *
   * @param shape names the columns within the session; 0 if there are no rows to read
   * @param columns null if the caller knows them
   * @param cursor what to fetch the rest of the rows from; 0 if there are no more
   */
  public record Result(
      List<Long> counts, long shape, @Nullable List<ResultColumn> columns, long cursor)
      implements Answer {}
}
