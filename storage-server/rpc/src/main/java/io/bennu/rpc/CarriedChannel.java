package io.bennu.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.AbstractChannel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelMetadata;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelConfig;
import io.netty.channel.EventLoop;
import io.netty.channel.local.LocalAddress;
import java.net.SocketAddress;
import java.util.concurrent.RejectedExecutionException;

/** Stands in a socket's place for a {@link Connection} whose client has a {@link Mailbox}. */
final class CarriedChannel extends AbstractChannel {
  private static final ChannelMetadata METADATA = new ChannelMetadata(false);

  /** The direct memory of the process that it runs in is not its to take. */
  private static final ByteBufAllocator ON_THE_HEAP = new UnpooledByteBufAllocator(false);

  private final ChannelConfig config = new DefaultChannelConfig(this).setAllocator(ON_THE_HEAP);
  private final Outgoing outgoing;
  private volatile boolean open = true;

  CarriedChannel(Outgoing outgoing) {
    super(null);
    this.outgoing = outgoing;
  }

  /** The action runs once the connection has dealt with the bytes. Any thread. */
  void receive(byte[] bytes, Runnable done) {
    soon(() -> {
      try {
        if (open) {
          pipeline().fireChannelRead(Unpooled.wrappedBuffer(bytes));
        }
      } finally {
        done.run();
      }
    });
  }

  /** There is room for more of what was written. Any thread. */
  void resume() {
    soon(this::flush);
  }

  /** Any thread. */
  @SuppressWarnings("FutureReturnValueIgnored") // Closing it cannot fail.
  void hangUp() {
    soon(this::close);
  }

  private void soon(Runnable work) {
    try {
      if (open) {
        eventLoop().execute(work);
      }
    } catch (RejectedExecutionException ignored) {
      // The connection has just ended by itself.
    }
  }

  @Override
  protected void doWrite(ChannelOutboundBuffer written) {
    while (written.current() instanceof ByteBuf bytes && outgoing.add(bytes)) {
      written.remove();
    }
  }

  @Override
  protected void doClose() {
    open = false;
    outgoing.end();
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public boolean isActive() {
    return open;
  }

  @Override
  public ChannelConfig config() {
    return config;
  }

  @Override
  public ChannelMetadata metadata() {
    return METADATA;
  }

  @Override
  protected boolean isCompatible(EventLoop loop) {
    return true;
  }

  @Override
  protected void doBeginRead() {}

  @Override
  protected void doDisconnect() {
    doClose();
  }

  @Override
  protected SocketAddress localAddress0() {
    return LocalAddress.ANY;
  }

  @Override
  protected SocketAddress remoteAddress0() {
    return LocalAddress.ANY;
  }

  @Override
  protected void doBind(SocketAddress address) {
    throw new UnsupportedOperationException("It has no address");
  }

  @Override
  protected AbstractUnsafe newUnsafe() {
    return new AbstractUnsafe() {
      @Override
      public void connect(SocketAddress remote, SocketAddress local, ChannelPromise promise) {
        promise.setFailure(new UnsupportedOperationException("It is connected"));
      }
    };
  }
}
