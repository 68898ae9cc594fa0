package io.bennu.rpc;

import io.bennu.rpc.net.CipherWarmup;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.ssl.SslHandler;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/** The server's end of TLS, under which a connection closes just as it does without. */
@SuppressWarnings(
    "FutureReturnValueIgnored") // Closing cannot fail in a way that leaves work to do.
final class TlsLayer extends SslHandler {
  TlsLayer(SSLContext tls) {
    super(engine(tls));
    // The greeting's deadline covers the handshake.
    setHandshakeTimeoutMillis(0);
    CipherWarmup.start();
  }

  private static SSLEngine engine(SSLContext tls) {
    SSLEngine engine = tls.createSSLEngine();
    engine.setUseClientMode(false);
    return engine;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) throws Exception {
    super.handlerAdded(context);
    // Netty leaves the channel open when the client has ended TLS.
    sslCloseFuture().addListener(ended -> context.close());
  }

  /**
   * Netty would first send close_notify, and go on reading requests while a client does not take
   * that. Packets have lengths, so a client needs none to tell a whole one from a part.
   */
  @Override
  public void close(ChannelHandlerContext context, ChannelPromise promise) {
    context.close(promise);
  }
}
