package io.bennu.rpc;

import io.bennu.api.error.SqlError;
import io.bennu.rpc.net.Endpoint;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/** Gives way to TLS if the client's first byte starts it. Any other client is only told why not. */
final class TlsGate extends ChannelInboundHandlerAdapter {
  private final SSLContext tls;
  private final Connection connection;

  TlsGate(SSLContext tls, Connection connection) {
    this.tls = tls;
    this.connection = connection;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    if (!bytes.isReadable()) {
      bytes.release();
      return;
    }
    try {
      if (bytes.getByte(bytes.readerIndex()) == Endpoint.TLS_HANDSHAKE) {
        SSLEngine engine = tls.createSSLEngine();
        engine.setUseClientMode(false);
        context.pipeline().addAfter(context.name(), null, new SslHandler(engine));
      } else {
        connection.refuseWith(SqlError.CANNOT_CONNECT.with("It speaks only TLS. Add"
            + " ;serverCertificate=FILE to the URL, with a copy of its tls/certificate.pem, or"
            + " ;tls=true if the JVM trusts its authority."));
      }
    } catch (RuntimeException | Error e) {
      bytes.release();
      throw e;
    }
    context.pipeline().remove(this);
    context.fireChannelRead(bytes);
  }
}
