package io.bennu.rpc;

import io.bennu.api.access.Login;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.rpc.proto.SessionProto.Hello;
import io.bennu.rpc.proto.SessionProto.Reply;
import io.bennu.rpc.wire.Packet;
import io.bennu.rpc.wire.PacketReader;
import io.bennu.rpc.wire.Preamble;
import io.bennu.rpc.wire.Protocol;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.DefaultChannelPromise;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.DecoderException;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.GlobalEventExecutor;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One client's socket, from its greeting to its end. It runs on its event loop unless it says so.
 */
@SuppressWarnings(
    "FutureReturnValueIgnored") // Closing cannot fail in a way that leaves work to do.
final class Connection extends ChannelInboundHandlerAdapter implements PacketReader.Gate {
  /** How long a client has to take its last packets before the socket closes anyway. */
  private static final Duration LINGER = Duration.ofSeconds(2);

  /** In one turn of the loop. */
  private static final int MAX_READS = 16;

  private final Connections connections;
  private final Channel channel;
  private final String client;
  private final EventLoop loop;
  private final BusyWatch watch;
  private final MemoryClaim memory;
  private final Outbox outbox;
  private final SpareBuffer readBuffer = new SpareBuffer();
  private final Promise<Boolean> released = GlobalEventExecutor.INSTANCE.newPromise();
  private final Preamble preamble = new Preamble();
  private final PacketReader reader = new PacketReader(this);
  private volatile @Nullable Session session;
  private final long opened = System.nanoTime();
  private volatile boolean silent = true;
  private volatile boolean shuttingDown;

  /** Closes the channel if its greeting, or later its last packets, take too long. */
  private @Nullable Future<?> deadline;

  private @Nullable BennuException refusal;
  private boolean ending;
  private boolean streamScheduled;

  Connection(
      Connections connections,
      Channel channel,
      String client,
      EventLoop loop,
      BusyWatch watch,
      MemoryClaim memory) {
    this.connections = connections;
    this.channel = channel;
    this.client = client;
    this.loop = loop;
    this.watch = watch;
    this.memory = memory;
    outbox = new Outbox(channel);
    channel.config().setRecvByteBufAllocator(readBuffer.forReads().maxMessagesPerRead(MAX_READS));
  }

  /** For the accepting thread. */
  void start(Duration greetingTime) {
    loop.register(new DefaultChannelPromise(channel, loop).addListener(registered -> {
      if (registered.isSuccess()) {
        closeAfter(greetingTime);
      } else {
        EventLoops.stop(loop);
        release(null);
      }
    }));
  }

  private void closeAfter(Duration time) {
    dropDeadline();
    if (channel.isOpen()) {
      deadline = loop.schedule(() -> channel.close(), time.toNanos(), TimeUnit.NANOSECONDS);
    }
  }

  private void dropDeadline() {
    if (deadline != null) {
      deadline.cancel(false);
      deadline = null;
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    try {
      consume(bytes.nioBuffer());
    } finally {
      bytes.release();
    }
    scheduleStream();
  }

  private boolean isServing() {
    return !ending && !shuttingDown && channel.isOpen();
  }

  private void consume(ByteBuffer in) {
    if (!preamble.isComplete() && isServing()) {
      readPreamble(in);
    }
    while (in.hasRemaining() && isServing()) {
      Packet packet = reader.read(in);
      if (packet != null) {
        Session current = session;
        if (current == null) {
          greet(packet.message(Hello.parser()));
        } else {
          current.handle(packet);
        }
        memory.release();
      }
    }
  }

  private void readPreamble(ByteBuffer in) {
    preamble.read(in);
    if (preamble.isComplete()) {
      byte[] own = Preamble.bytes();
      outbox.write(own, 0, own.length);
      if (preamble.version() != Protocol.VERSION) {
        end();
      }
    }
  }

  boolean hasSession() {
    return session != null;
  }

  /** The greeting, whatever it says, is to be answered with this. */
  void refuseWith(BennuException reason) {
    refusal = reason;
  }

  private void greet(Hello hello) {
    silent = false;
    if (refusal != null) {
      throw refusal;
    }
    if (hello.hasCancel()) {
      connections.cancel(hello.getCancel());
      outbox.send(Reply.getDefaultInstance());
      end();
      return;
    }
    // It may take seconds, which holds up nobody else, as the loop is this connection's own.
    Session started = connections.startSession(
        new Login(hello.getUser(), hello.getPassword(), hello.getTenant(), client), outbox, memory);
    session = started;
    dropDeadline();
    started.welcome(() -> endSoon("The session was cancelled."));
  }

  @Override
  public boolean admit(long bytes) {
    return memory.tryAdd(bytes);
  }

  @Override
  public void skipped() {
    outbox.sendError(memory.refusal());
  }

  /**
   * Streams one packet in a later turn of the loop, so that requests are read in between, and only
   * after the socket has taken the packet before it.
   */
  private void scheduleStream() {
    Session current = session;
    if (streamScheduled || current == null || !current.hasRowsToStream() || !isServing()) {
      return;
    }
    streamScheduled = true;
    Runnable stream = () -> watch.run(channel.pipeline().context(watch), () -> stream(current));
    ChannelFuture unfinished = outbox.unfinishedWrite();
    if (unfinished == null) {
      loop.schedule(stream, 0, TimeUnit.NANOSECONDS);
    } else {
      unfinished.addListener(sent -> loop.schedule(stream, 0, TimeUnit.NANOSECONDS));
    }
  }

  private void stream(Session current) {
    streamScheduled = false;
    try {
      if (isServing() && outbox.unfinishedWrite() == null) {
        current.stream();
      }
      scheduleStream();
    } catch (RuntimeException | Error e) {
      sayGoodbye(e);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    // The only decoder is that of TLS.
    if (cause instanceof IOException || cause instanceof DecoderException) {
      channel.close();
    } else {
      sayGoodbye(cause);
    }
  }

  private void sayGoodbye(Throwable reason) {
    if (!ending && preamble.isComplete()) {
      outbox.send(Outbox.withError(Reply.newBuilder().setGoodbye(true), reason).build());
    }
    end();
  }

  private void end() {
    ending = true;
    endSession();
    closeAfter(LINGER);
    outbox.closeWhenSent();
  }

  @Override
  public void channelUnregistered(ChannelHandlerContext context) {
    release(loop);
  }

  private void release(@Nullable EventLoop reusable) {
    ending = true;
    try {
      dropDeadline();
      readBuffer.close();
      outbox.close();
      endSession();
    } finally {
      connections.ended(this, reusable);
      released.trySuccess(true);
    }
  }

  private void endSession() {
    Session current = session;
    session = null;
    memory.release();
    if (current != null) {
      connections.endSession(current);
    }
  }

  /** Whether it has yet to say hello, and has not been turned away. Any thread. */
  boolean isSilent() {
    return silent;
  }

  /** In nanoseconds. Any thread. */
  long age() {
    return System.nanoTime() - opened;
  }

  /** For the accepting thread. */
  void turnAway() {
    silent = false;
    channel.close();
  }

  /** For the watchdog. */
  void inspect() {
    Session current = session;
    if (current != null) {
      current.canceller().repeat();
      if (watch.clientIsGone()) {
        current.abort();
      }
    }
  }

  /** Cancels reads, and ends the connection once the running request is answered. Any thread. */
  void shutDown() {
    shuttingDown = true;
    Session current = session;
    if (current != null) {
      current.canceller().cancelAll();
    }
    endSoon("It is shutting down.");
  }

  /** Once the running request is answered. Any thread. */
  private void endSoon(String reason) {
    try {
      loop.execute(() -> sayGoodbye(SqlError.CONNECTION_LOST.with(reason)));
    } catch (RejectedExecutionException ignored) {
      // The connection has just ended by itself.
    }
  }

  /** Stops whatever is running. Any thread. */
  void abort() {
    Session current = session;
    if (current != null) {
      current.abort();
    }
  }

  /** Any other thread. */
  void awaitEnd(long nanos) {
    released.awaitUninterruptibly(nanos, TimeUnit.NANOSECONDS);
  }
}
