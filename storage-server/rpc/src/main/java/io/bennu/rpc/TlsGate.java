package io.bennu.rpc;

import io.bennu.api.error.SqlError;
import io.bennu.rpc.net.Endpoint;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import javax.net.ssl.SSLContext;

/**
 * Stands before a TLS port's connection until it has a session. It adds TLS if the client's first
 * byte starts that, and any other client is only told why it gets no further.
 */
final class TlsGate extends ChannelInboundHandlerAdapter {
  /** For a handshake and a greeting. TLS answers some records, and unread answers take memory. */
  private static final int MAX_BYTES = 16 << 10;

  private final SSLContext tls;
  private final Connection connection;
  private int received;

  TlsGate(SSLContext tls, Connection connection) {
    this.tls = tls;
    this.connection = connection;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    try {
      if (received == 0 && bytes.isReadable()) {
        choose(context, bytes.getByte(bytes.readerIndex()));
      }
      received += bytes.readableBytes();
      if (connection.hasSession()) {
        context.pipeline().remove(this);
        context.fireChannelRead(bytes.retain());
      } else if (received <= MAX_BYTES) {
        context.fireChannelRead(bytes.retain());
      } else {
        var unused = context.close();
      }
    } finally {
      bytes.release();
    }
  }

  private void choose(ChannelHandlerContext context, byte first) {
    if (first == Endpoint.TLS_HANDSHAKE) {
      context.pipeline().addAfter(context.name(), null, new TlsLayer(tls));
    } else {
      connection.refuseWith(SqlError.CANNOT_CONNECT.with("It speaks only TLS. Add"
          + " ;serverCertificate=FILE to the URL, with a copy of its tls/certificate.pem, or"
          + " ;tls=true if the JVM trusts its authority."));
    }
  }
}
