package io.bennu.rpc;

import io.netty.channel.DefaultEventLoop;
import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.nio.channels.spi.SelectorProvider;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Lends each connection an event loop of its own. A few wait for the next connections, since a
 * thread and a selector cost more to make than the rest of a session. Any thread may use it.
 */
final class EventLoops {
  static final int MAX_IDLE = 8;

  /** Address space only, until a deeply nested plan needs it. */
  private static final long STACK_BYTES = 8 << 20;

  private static final long STOP_SECONDS = 2;

  private final Deque<EventLoop> idle = new ArrayDeque<>();
  private final Supplier<EventLoop> maker;
  private boolean closed;

  private EventLoops(Supplier<EventLoop> maker) {
    this.maker = maker;
  }

  static EventLoops forSockets() {
    return new EventLoops(() -> new SingleThreadIoEventLoop(
        null,
        EventLoops::sessionThread,
        NioIoHandler.newFactory(SelectorProvider.provider(), SpinningSelect::new)));
  }

  static EventLoops withoutSockets() {
    return new EventLoops(() -> new DefaultEventLoop(EventLoops::sessionThread));
  }

  synchronized EventLoop take() {
    return idle.isEmpty() ? maker.get() : idle.pop();
  }

  private static Thread sessionThread(Runnable loop) {
    Thread thread = new FastThreadLocalThread(null, loop, "bennu-session", STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }

  /** Call it on the loop, once nothing that may block is left for it to do. */
  synchronized void giveBack(EventLoop loop) {
    if (closed || idle.size() >= MAX_IDLE) {
      stop(loop);
    } else {
      idle.push(loop);
    }
  }

  synchronized void close() {
    closed = true;
    idle.forEach(EventLoops::stop);
    idle.clear();
  }

  static void stop(EventLoop loop) {
    var unused = loop.shutdownGracefully(0, STOP_SECONDS, TimeUnit.SECONDS);
  }
}
