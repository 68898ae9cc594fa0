package io.bennu.rpc;

import io.bennu.api.Database;
import io.bennu.api.error.BennuException;
import io.bennu.rpc.net.Endpoint;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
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

  /** Listens on a loopback address, without TLS. */
  public static StorageServer start(Database database, InetSocketAddress address) {
    return start(database, new Endpoint(address, null));
  }

  /**
   * Starts listening.
   *
   * @throws BennuException if the address is in use or is not this machine's, or if it is not
   *     loopback and the database has no users
   */
  public static StorageServer start(Database database, Endpoint endpoint) {
    return start(database, endpoint, ServerLimits.standard());
  }

  static StorageServer start(Database database, InetSocketAddress address, ServerLimits limits) {
    return start(database, new Endpoint(address, null), limits);
  }

  private static StorageServer start(Database database, Endpoint endpoint, ServerLimits limits) {
    endpoint.checkGuarded(database.hasUsers());
    StorageServer server = new StorageServer(
        listen(endpoint),
        new Connections(database::connect, endpoint.tls(), EventLoops.forSockets(), limits));
    server.acceptor.setDaemon(false);
    server.acceptor.start();
    return server;
  }

  private static ServerSocketChannel listen(Endpoint endpoint) {
    try {
      ServerSocketChannel listener = ServerSocketChannel.open();
      try {
        return listener.bind(endpoint.address(), BACKLOG);
      } catch (IOException | RuntimeException e) {
        listener.close();
        throw e;
      }
    } catch (IOException e) {
      throw endpoint.cannotBind(e, "port");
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
