package io.bennu.avatica.stock;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.Values;
import io.bennu.jdbc.ServedConnection;
import io.bennu.jdbc.session.Backend;
import io.bennu.jdbc.session.Compiled;
import io.bennu.jdbc.session.Interrupter;
import io.bennu.jdbc.session.Parameters;
import io.bennu.jdbc.session.ResultShape;
import io.bennu.jdbc.session.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.Service;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/** A statement that a client holds by its number: what it prepared, and its current result. */
final class StockStatement {
  private final StockConnection connection;
  private final Backend session;
  private @Nullable Compiled command;
  private String sql = "";
  private long maxRows;
  private @Nullable Frames frames;
  private @Nullable ResultShape shape;
  private Meta.@Nullable Signature signature;
  private long updateCount;
  private Interrupter interrupter;

  StockStatement(StockConnection connection) {
    this.connection = connection;
    this.session = connection.served.session();
    this.interrupter = session.newInterrupter();
  }

  /** Ends the previous execution. */
  private void begin() {
    closeResult();
    interrupter = connection.working(session.newInterrupter());
  }

  void prepare(String text, long mostRows) {
    closeResult();
    command = null;
    signature = null;
    command = session.prepare(text, null);
    sql = text;
    maxRows = mostRows;
  }

  private Compiled command() {
    if (command == null) {
      throw SqlError.BAD_CURSOR_STATE.with("The statement has not been prepared.");
    }
    return command;
  }

  Meta.Signature describe(Client client) {
    return signature(session.describe(command()).orElse(null), client);
  }

  private Meta.Signature signature(@Nullable ResultShape columns, Client client) {
    if (signature == null || columns != shape) {
      shape = columns;
      signature = Signatures.of(
          sql, columns, command == null ? List.of() : command.parameterTypes(), client);
    }
    return signature;
  }

  void execute(List<TypedValue> values, Client client) {
    begin();
    Parameters bound = bind(List.of(values));
    Compiled fitted = session.fitted(command(), bound);
    fitted.setMaxRows(Math.max(0, maxRows));
    long[] count = new long[1];
    Rows rows = fitted.returnsRows() && !fitted.isWrite()
        ? session.query(fitted, bound, interrupter)
        : session.update(fitted, bound, count, interrupter);
    if (fitted.isWrite()) {
      connection.wrote();
    }
    updateCount = count[0];
    if (rows != null) {
      show(rows, maxRows, client);
    }
  }

  long[] executeBatch(List<List<TypedValue>> rows) {
    begin();
    long[] counts = new long[rows.size()];
    if (!rows.isEmpty()) {
      Parameters bound = bind(rows);
      session.update(session.fitted(command(), bound), bound, counts, interrupter);
      connection.wrote();
    }
    return counts;
  }

  long[] executeAll(List<String> statements) {
    begin();
    LongStream.Builder counts = LongStream.builder();
    session.updateAll(
        statements,
        count -> {
          counts.add(count);
          connection.wrote();
        },
        interrupter);
    return counts.build().toArray();
  }

  /** The values have been made canonical by {@link BoundValues}. */
  private Parameters bind(List<List<TypedValue>> rows) {
    int width = command().parameterTypes().size();
    List<@Nullable Object> values = new ArrayList<>();
    for (List<TypedValue> row : rows) {
      if (row.size() != width || row.stream().anyMatch(Objects::isNull)) {
        throw SqlError.PARAMETER_NOT_SET.with(
            "The statement has %d parameters, and got values for %d."
                .formatted(width, row.stream().filter(Objects::nonNull).count()));
      }
      row.forEach(value -> values.add(
          connection.served.phoenixMode() && Values.isEmpty(value.value) ? null : value.value));
    }
    return ServedConnection.parameters(width, rows.size(), values);
  }

  /** Makes these rows the current result. */
  void show(Rows rows, long mostRows, Client client) {
    closeResult();
    frames = new Frames(rows, mostRows, client);
    signature(rows.shape(), client);
  }

  Service.ResultSetResponse result(
      Meta.StatementHandle handle,
      int frameRows,
      Client client,
      Service.RpcMetadataResponse server) {
    return new Service.ResultSetResponse(
        handle.connectionId,
        handle.id,
        true,
        frames == null ? null : signature,
        frames == null ? null : frames.at(0, frameRows, client.format()),
        frames == null ? updateCount : -1,
        server);
  }

  /** To say that results are missing would have the Java client run the query again, silently. */
  Meta.Frame fetch(long offset, int frameRows, Client client) {
    if (frames == null) {
      throw SqlError.BAD_CURSOR_STATE.with("The statement has no result to fetch from.");
    }
    connection.working(interrupter);
    return frames.at(offset, frameRows, client.format());
  }

  boolean hasUnreadRows() {
    return frames != null && frames.isOpen();
  }

  void closeResult() {
    if (frames != null) {
      frames.close();
      frames = null;
    }
  }
}
