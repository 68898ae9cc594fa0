package io.bennu.rpc;

import io.bennu.api.Store;
import io.bennu.api.access.Login;
import io.bennu.api.error.SqlError;
import java.util.function.Function;

/**
 * Serves sessions as a {@link StorageServer} does, to clients whose bytes come by some other way
 * than a port. Any thread may use it.
 */
public final class CarriedSessions implements AutoCloseable {
  private final Connections connections;

  /** @param admitter as {@link io.bennu.api.Database#connect(Login)} */
  public CarriedSessions(Function<Login, Store> admitter) {
    connections =
        new Connections(admitter, null, EventLoops.withoutSockets(), ServerLimits.carried());
  }

  /** Starts a connection for the client at this address. */
  public Mailbox open(String client) {
    if (!connections.makeRoom()) {
      throw SqlError.CANNOT_CONNECT.with("The server has too many connections. Try again later.");
    }
    Outgoing outgoing = new Outgoing();
    CarriedChannel channel = new CarriedChannel(outgoing);
    return new Mailbox(channel, connections.serve(channel, null, client), outgoing);
  }

  /** Waits for the sessions to end, as {@link StorageServer#close} does. */
  @Override
  public void close() {
    connections.close();
  }
}
