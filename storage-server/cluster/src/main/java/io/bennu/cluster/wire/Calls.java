package io.bennu.cluster.wire;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.cluster.base.Regions;
import java.util.function.Consumer;

/**
 * Sends requests to regions, and throws the errors that they answer with. Any thread may call it.
 *
 * <pre>
 * request  {@link #VERSION} (1), {@link Service} (1), body
 * reply    0, body; or 1, the name of a {@link SqlError}, a message
 * </pre>
 */
public final class Calls {
  public static final int VERSION = 1;
  public static final int ANSWERED = 0;
  public static final int FAILED = 1;

  private final Regions regions;

  public Calls(Regions regions) {
    this.regions = regions;
  }

  public Regions regions() {
    return regions;
  }

  /** As {@link Regions#call}. Returns the reply's body. */
  public ByteReader call(String table, byte[] row, Service service, Consumer<ByteWriter> body) {
    return open(regions.call(table, row, request(service, body)));
  }

  /** As {@link Regions#callBelow}. */
  public ByteReader callBelow(String table, Key bound, Service service, Consumer<ByteWriter> body) {
    return open(regions.callBelow(table, bound, request(service, body)));
  }

  private static byte[] request(Service service, Consumer<ByteWriter> body) {
    ByteWriter out = new ByteWriter(256);
    out.putByte(VERSION);
    out.putByte(service.letter());
    body.accept(out);
    return out.toArray();
  }

  private static ByteReader open(byte[] reply) {
    ByteReader in = new ByteReader(reply);
    if (in.getByte() == FAILED) {
      throw SqlError.valueOf(in.getString()).with(in.getString());
    }
    return in;
  }
}
