package io.bennu.rpc;

import io.bennu.api.Database;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.UnresolvedAddressException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Serves a database on a TCP port. Its accepting thread keeps the JVM alive until it is closed. */
public final class StorageServer implements AutoCloseable {
  static final System.Logger LOG = System.getLogger(StorageServer.class.getName());

  private static final int BACKLOG = 1_024;
  private static final long ACCEPT_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final ServerSocketChannel listener;
  private final int port;
  private final Connections connections;
  private final Thread acceptor = new Thread(this::acceptAll, "bennu-accept");

  private StorageServer(ServerSocketChannel listener, Connections connections) {
    this.listener = listener;
    this.connections = connections;
    port = listener.socket().getLocalPort();
  }

  /**
   * Starts listening. Port 0 picks a free port.
   *
   * @throws BennuException if the address is in use, or is not this machine's
   */
  public static StorageServer start(Database database, InetSocketAddress address) {
    return start(database, address, ServerLimits.standard());
  }

  static StorageServer start(Database database, InetSocketAddress address, ServerLimits limits) {
    StorageServer server = new StorageServer(listen(address), new Connections(database, limits));
    server.acceptor.setDaemon(false);
    server.acceptor.start();
    return server;
  }

  private static ServerSocketChannel listen(InetSocketAddress address) {
    try {
      ServerSocketChannel listener = ServerSocketChannel.open();
      try {
        return listener.bind(address, BACKLOG);
      } catch (IOException | RuntimeException e) {
        listener.close();
        throw e;
      }
    } catch (IOException | UnresolvedAddressException e) {
      throw SqlError.CANNOT_CONNECT.with(
          "Cannot listen on %s:%d (%s). Choose another port or address, or stop what is using it."
              .formatted(
                  address.getHostString(),
                  address.getPort(),
                  address.isUnresolved() ? "unknown host" : e.getMessage()),
          e);
    }
  }

  public int port() {
    return port;
  }

  private void acceptAll() {
    while (listener.isOpen()) {
      try {
        connections.serve(listener.accept());
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        if (listener.isOpen()) {
          // Most likely files or threads have run out, and will come back as clients leave.
          LOG.log(Level.WARNING, "Cannot accept a connection: " + e);
          LockSupport.parkNanos(ACCEPT_PAUSE_NANOS);
        }
      }
    }
  }

  /**
   * Stops accepting, cancels reads, lets commits in flight finish and answer, and ends every
   * session. It leaves the database open. Safe to call twice.
   */
  @Override
  public synchronized void close() {
    try {
      listener.close();
      acceptor.join();
    } catch (IOException e) {
      LOG.log(Level.WARNING, "Cannot close port " + port, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    connections.close();
  }
}
