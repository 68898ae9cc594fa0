package io.bennu.rpc;

import com.google.protobuf.ByteString;
import io.bennu.api.Store;
import io.bennu.api.access.Login;
import io.bennu.api.error.SqlError;
import io.bennu.rpc.proto.SessionProto.Cancel;
import io.bennu.rpc.wire.SocketSettings;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.channels.SocketChannel;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A server's connections and sessions, and the watchdog over them. Any thread may use it. */
final class Connections {
  private static final long WATCH_MILLIS = 20;
  private static final int SECRET_BYTES = 16;

  private static final ByteBufAllocator DIRECT = allocator(true);

  /** The JDK's ciphers work on arrays, and would copy any other buffer piece by piece. */
  private static final ByteBufAllocator FOR_TLS = allocator(false);

  private final Function<Login, Store> admitter;
  private final @Nullable SSLContext tls;
  private final ServerLimits limits;
  private final AtomicLong claimedBytes = new AtomicLong();
  private final SecureRandom random = new SecureRandom();
  private final EventLoops loops;
  private final Set<Connection> open = ConcurrentHashMap.newKeySet();
  private final Map<ByteString, Session> sessions = new ConcurrentHashMap<>();
  private final ScheduledExecutorService watchdog =
      Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("bennu-watchdog", true));

  Connections(
      Function<Login, Store> admitter,
      @Nullable SSLContext tls,
      EventLoops loops,
      ServerLimits limits) {
    this.tls = tls;
    this.admitter = admitter;
    this.loops = loops;
    this.limits = limits;
    var unused = watchdog.scheduleWithFixedDelay(
        this::inspectAll, WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Without caches per thread, which a thread per connection would multiply. */
  private static ByteBufAllocator allocator(boolean preferDirect) {
    return new PooledByteBufAllocator(
        preferDirect,
        PooledByteBufAllocator.defaultNumHeapArena(),
        PooledByteBufAllocator.defaultNumDirectArena(),
        PooledByteBufAllocator.defaultPageSize(),
        PooledByteBufAllocator.defaultMaxOrder(),
        0,
        0,
        false);
  }

  private void inspectAll() {
    for (Connection connection : open) {
      try {
        connection.inspect();
      } catch (RuntimeException | Error e) {
        // An exception that escaped would end the watch over every connection.
        StorageServer.LOG.log(Level.ERROR, "Cannot watch a session", e);
      }
    }
  }

  /** Takes the socket over, and closes it if it cannot be served. */
  void serve(SocketChannel socket) throws IOException {
    if (!makeRoom()) {
      socket.close();
      return;
    }
    try {
      SocketSettings.apply(socket.socket());
      register(socket);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      socket.close();
      throw e;
    }
  }

  /** Returns whether one more fits. Those who never say hello cannot take every connection. */
  boolean makeRoom() {
    if (open.size() < limits.connections()) {
      return true;
    }
    Optional<Connection> oldest =
        open.stream().filter(Connection::isSilent).max(Comparator.comparingLong(Connection::age));
    oldest.ifPresent(Connection::turnAway);
    return oldest.isPresent();
  }

  private void register(SocketChannel socket) {
    NioSocketChannel channel = new NioSocketChannel(socket);
    channel.config().setAllocator(tls == null ? DIRECT : FOR_TLS);
    serve(channel, socket, socket.socket().getInetAddress().getHostAddress());
  }

  /** The socket is the channel's, if it has one. */
  Connection serve(Channel channel, @Nullable SocketChannel socket, String client) {
    EventLoop loop = loops.take();
    BusyWatch watch = new BusyWatch(socket);
    MemoryClaim memory = new MemoryClaim(claimedBytes, limits.requestBytes());
    Connection connection = new Connection(this, channel, client, loop, watch, memory);
    channel.pipeline().addLast(watch);
    if (tls != null) {
      channel.pipeline().addLast(new TlsGate(tls, connection));
    }
    channel.pipeline().addLast(connection);
    open.add(connection);
    connection.start(limits.greeting());
    return connection;
  }

  /** The connection has freed all that it held. Its loop is given only if it can serve another. */
  void ended(Connection connection, @Nullable EventLoop loop) {
    if (loop != null) {
      loops.giveBack(loop);
    }
    open.remove(connection);
  }

  Session startSession(Login login, Outbox outbox, MemoryClaim memory) {
    Store store = admitter.apply(login);
    try {
      return add(store, outbox, memory);
    } catch (RuntimeException | Error e) {
      store.close();
      throw e;
    }
  }

  private synchronized Session add(Store store, Outbox outbox, MemoryClaim memory) {
    if (sessions.size() >= limits.sessions()) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The server has %d sessions, which is its limit. Close some, or use a smaller pool."
              .formatted(limits.sessions()));
    }
    byte[] secret = new byte[SECRET_BYTES];
    random.nextBytes(secret);
    Session session = new Session(store, ByteString.copyFrom(secret), outbox, memory);
    sessions.put(session.secret(), session);
    return session;
  }

  void endSession(Session session) {
    sessions.remove(session.secret());
    session.close();
  }

  void cancel(Cancel cancel) {
    Session session = sessions.get(cancel.getSecret());
    if (session != null) {
      session.canceller().cancel(cancel.getCursor());
    }
  }

  /** No connection may be added meanwhile. */
  void close() {
    loops.close();
    open.forEach(Connection::shutDown);
    awaitEnd();
    open.forEach(Connection::abort);
    awaitEnd();
    watchdog.shutdownNow();
  }

  private void awaitEnd() {
    long deadline = System.nanoTime() + limits.shutdown().toNanos();
    for (Connection connection : open) {
      connection.awaitEnd(deadline - System.nanoTime());
    }
  }
}
