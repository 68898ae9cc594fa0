package io.bennu.avatica.http;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.impl.io.SocketHolder;

/**
 * Reads only as much as it has been allowed. The library limits each line of a head or a trailer,
 * and their number, which together come to megabytes.
 */
final class MeteredConnection extends DefaultBHttpServerConnection {
  private static final Http1Config CONFIG =
      Http1Config.custom().setMaxLineLength(64 << 10).setMaxHeaderCount(100).build();

  private long allowance;

  MeteredConnection() {
    super("http", CONFIG);
  }

  /** From now on. The read that uses them up may take more. */
  void allow(int bytes) {
    allowance = bytes;
  }

  @Override
  public void bind(Socket socket) throws IOException {
    bind(new SocketHolder(socket) {
      @Override
      protected InputStream getInputStream(Socket bound) throws IOException {
        return new Metered(bound.getInputStream());
      }
    });
  }

  private final class Metered extends FilterInputStream {
    Metered(InputStream source) {
      super(source);
    }

    /** The library reads in no other way. */
    @Override
    public int read(byte[] into, int from, int length) throws IOException {
      if (allowance <= 0) {
        throw new MessageConstraintException("The request's headers are too long");
      }
      int count = in.read(into, from, length);
      allowance -= count;
      return count;
    }
  }
}
