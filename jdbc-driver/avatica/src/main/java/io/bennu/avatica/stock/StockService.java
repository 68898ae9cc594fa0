package io.bennu.avatica.stock;

import io.bennu.api.Database;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.jdbc.ServedConnection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.avatica.AvaticaSeverity;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.NoSuchConnectionException;
import org.apache.calcite.avatica.remote.JsonService;
import org.apache.calcite.avatica.remote.Service;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/** Answers Avatica's requests, in whichever format they came. Any thread may call it. */
public final class StockService implements AutoCloseable {
  private static final Service.Response COMMITTED = emptyResponse("commit");
  private static final Service.Response ROLLED_BACK = emptyResponse("rollback");

  private final StockConnections connections;
  private final Service.RpcMetadataResponse server;

  /** A connection that makes no request within the limit is closed. */
  public StockService(Database database, String address, Duration idleLimit) {
    connections = new StockConnections(database, idleLimit);
    server = new Service.RpcMetadataResponse(address);
  }

  /** Avatica has no public constructor for these. */
  private static Service.Response emptyResponse(String name) {
    return JsonService.MAPPER.convertValue(Map.of("response", name), Service.Response.class);
  }

  /**
   * Has the SQLState, and no stack trace. Its code is never the one for a missing connection, on
   * which the Java client may connect again and carry on without its uncommitted writes.
   */
  public Service.Response error(Throwable thrown) {
    BennuException failure = ServedConnection.failure(thrown);
    // Go drops a connection from its pool when it sees this class's name.
    List<String> exceptions = failure.error() == SqlError.CONNECTION_CLOSED
        ? List.of(NoSuchConnectionException.class.getName())
        : List.of();
    return new Service.ErrorResponse(
        exceptions,
        failure.getMessage(),
        0,
        failure.error().sqlState(),
        AvaticaSeverity.ERROR,
        server);
  }

  /** The target is the path and query that the request was posted to. */
  public Service.Response answer(Service.Request request, String target, Client client) {
    if (request instanceof Service.ExecuteRequest execute) {
      Meta.StatementHandle handle = execute.statementHandle;
      return connections.using(
          client,
          handle.connectionId,
          connection -> execute(
              connection.statement(handle.id),
              handle,
              execute.parameterValues,
              execute.maxRowCount,
              client));
    } else if (request instanceof Service.PrepareAndExecuteRequest run) {
      return connections.using(client, run.connectionId, connection -> {
        StockStatement statement = connection.statement(run.statementId);
        statement.prepare(required(run.sql, "sql"), run.maxRowCount);
        Meta.StatementHandle handle =
            new Meta.StatementHandle(run.connectionId, run.statementId, null);
        Service.Response response =
            execute(statement, handle, List.of(), run.maxRowsInFirstFrame, client);
        connection.settingsAreKnown();
        return response;
      });
    } else if (request instanceof Service.FetchRequest fetch) {
      return connections.using(
          client,
          fetch.connectionId,
          connection -> new Service.FetchResponse(
              connection
                  .statement(fetch.statementId)
                  .fetch(fetch.offset, fetch.fetchMaxRowCount, client),
              false,
              false,
              server));
    } else if (request instanceof Service.PrepareRequest prepare) {
      return connections.using(
          client, prepare.connectionId, connection -> prepare(connection, prepare, client));
    } else if (request instanceof Service.CreateStatementRequest create) {
      return connections.using(
          client,
          create.connectionId,
          connection -> new Service.CreateStatementResponse(
              create.connectionId, connection.add(new StockStatement(connection)).id, server));
    } else if (request instanceof Service.CloseStatementRequest close) {
      return connections.using(client, close.connectionId, connection -> {
        connection.close(close.statementId);
        return new Service.CloseStatementResponse(server);
      });
    } else if (request instanceof Service.ExecuteBatchRequest batch) {
      return batch(
          client,
          batch.connectionId,
          batch.statementId,
          connection ->
              connection.statement(batch.statementId).executeBatch(batch.parameterValues));
    } else if (request instanceof Service.PrepareAndExecuteBatchRequest batch) {
      return batch(
          client, batch.connectionId, batch.statementId, connection -> runAll(connection, batch));
    }
    return aboutConnection(UrlProperties.added(request, target), client);
  }

  private Service.Response execute(
      StockStatement statement,
      Meta.StatementHandle handle,
      List<TypedValue> values,
      int frameRows,
      Client client) {
    statement.execute(values, client);
    return new Service.ExecuteResponse(
        List.of(statement.result(handle, frameRows, client, server)), false, server);
  }

  private Service.Response prepare(
      StockConnection connection, Service.PrepareRequest request, Client client) {
    StockStatement statement = new StockStatement(connection);
    statement.prepare(required(request.sql, "sql"), request.maxRowCount);
    Meta.Signature signature = statement.describe(client);
    connection.settingsAreKnown();
    return new Service.PrepareResponse(
        new Meta.StatementHandle(request.connectionId, connection.add(statement).id, signature),
        server);
  }

  private Service.Response batch(
      Client client, String id, int statement, Function<StockConnection, long[]> work) {
    return new Service.ExecuteBatchResponse(
        id, statement, connections.using(client, id, work), false, server);
  }

  private static long[] runAll(
      StockConnection connection, Service.PrepareAndExecuteBatchRequest batch) {
    required(batch.sqlCommands, "sqlCommands").forEach(sql -> required(sql, "text in sqlCommands"));
    return connection.statement(batch.statementId).executeAll(batch.sqlCommands);
  }

  private Service.Response aboutConnection(Service.Request request, Client client) {
    if (request instanceof Service.OpenConnectionRequest open) {
      connections.open(client, required(open.connectionId, "connectionId"), open.info);
      return new Service.OpenConnectionResponse(server);
    } else if (request instanceof Service.CloseConnectionRequest close) {
      connections.close(client, required(close.connectionId, "connectionId"));
      return new Service.CloseConnectionResponse(server);
    } else if (request instanceof Service.ConnectionSyncRequest sync) {
      return new Service.ConnectionSyncResponse(
          connections.using(
              client,
              sync.connectionId,
              connection -> connection.sync(sync.connProps, client.kind())),
          server);
    } else if (request instanceof Service.CommitRequest commit) {
      return connections.using(client, commit.connectionId, connection -> {
        connection.commit();
        return COMMITTED;
      });
    } else if (request instanceof Service.RollbackRequest rollback) {
      return connections.using(client, rollback.connectionId, connection -> {
        connection.rollback(client.kind());
        return ROLLED_BACK;
      });
    } else if (request instanceof Service.DatabasePropertyRequest properties) {
      return new Service.DatabasePropertyResponse(
          connections.using(client, properties.connectionId, StockConnection::databaseProperties),
          server);
    } else if (request instanceof Service.SyncResultsRequest sync) {
      Listing listing = Listing.of(sync);
      return connections.using(client, sync.connectionId, connection -> {
        connection.statement(sync.statementId).show(listing.rows(connection), 0, client);
        return new Service.SyncResultsResponse(true, false, server);
      });
    }
    Listing listing = Listing.of(request);
    return connections.using(
        client, listing.connectionId(), connection -> list(connection, listing, client));
  }

  private Service.Response list(StockConnection connection, Listing listing, Client client) {
    StockStatement statement = new StockStatement(connection);
    statement.show(listing.rows(connection), 0, client);
    Meta.StatementHandle handle = connection.add(statement);
    Service.ResultSetResponse response = statement.result(handle, 0, client, server);
    if (response.firstFrame.done) {
      // The Java client never closes it.
      connection.close(handle.id);
    }
    return response;
  }

  /** Stops the request that the thread is answering, if any. */
  public void cancel(Thread thread) {
    connections.cancel(thread);
  }

  static <T> T required(@Nullable T value, String field) {
    if (value == null) {
      throw SqlError.PROTOCOL_VIOLATION.with("The request has no " + field + ".");
    }
    return value;
  }

  @Override
  public void close() {
    connections.close();
  }
}
