package io.bennu.avatica;

import io.bennu.api.Database;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.BatchCodec;
import io.bennu.avatica.thin.Reply;
import java.util.concurrent.ConcurrentHashMap;

/** The server's end of a thin socket, on the caller's thread. It lies here to reach that class. */
public final class SocketlessThin implements AutoCloseable {
  private final ThinEndpoint endpoint;

  public SocketlessThin(Database database) {
    endpoint = new ThinEndpoint(database, new ConcurrentHashMap<>());
  }

  public Reply answer(byte[] body) {
    ByteWriter out = endpoint.answer(() -> body, "127.0.0.1");
    ByteReader in = new ByteReader(out.array(), 0, out.size());
    while (in.getBoolean()) {
      var unused = BatchCodec.read(in, Integer.MAX_VALUE);
    }
    return Reply.CODEC.read(in);
  }

  /** Any thread. It stops a running call. */
  @Override
  public void close() {
    endpoint.close();
  }
}
