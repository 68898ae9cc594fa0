package io.bennu.cluster.wire;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.cluster.base.Regions;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Sends requests to regions, and throws the errors that they answer with. Any thread may call it.
 * Once its holder has lost the right to tickets, it throws {@link SqlError#LOGIN_FAILED}, even for
 * a request that has run.
 *
 * <pre>
 * request  {@link #VERSION} (1), {@link Service} (1), {@link Ticket} (24), body
 * reply    0, body; or 1, the name of a {@link SqlError}, a message; or 2 for a bad ticket
 * </pre>
 */
public final class Calls {
  public static final int VERSION = 1;
  public static final int ANSWERED = 0;
  public static final int FAILED = 1;
  public static final int BAD_TICKET = 2;

  /** A new ticket too can run out, while its request waits for a region. */
  private static final int MAX_REPLACEMENTS = 2;

  private final Regions regions;
  private final Tickets tickets;

  public Calls(Regions regions, Tickets tickets) {
    this.regions = regions;
    this.tickets = tickets;
  }

  public Regions regions() {
    return regions;
  }

  /** As {@link Regions#call}. Returns the reply's body. */
  public ByteReader call(String table, byte[] row, Service service, Consumer<ByteWriter> body) {
    return send(service, body, request -> regions.call(table, row, request));
  }

  /** As {@link Regions#callBelow}. */
  public ByteReader callBelow(String table, Key bound, Service service, Consumer<ByteWriter> body) {
    return send(service, body, request -> regions.callBelow(table, bound, request));
  }

  private ByteReader send(Service service, Consumer<ByteWriter> body, UnaryOperator<byte[]> way) {
    Ticket ticket = tickets.current();
    ByteWriter out = head(service, ticket);
    int bodyStart = out.size();
    body.accept(out);
    byte[] request = out.toArray();
    for (int replaced = 0; ; replaced++) {
      ByteReader reply = new ByteReader(way.apply(request));
      int outcome = reply.getByte();
      if (outcome == ANSWERED) {
        return reply;
      } else if (outcome == FAILED) {
        throw SqlError.valueOf(reply.getString()).with(reply.getString());
      } else if (replaced == MAX_REPLACEMENTS) {
        throw SqlError.LOGIN_FAILED.with(
            "A region server of %s refuses new tickets. Check that all have the same secret, and clocks within %d seconds of each other."
                .formatted(regions.address(), Ticket.LIFE_SECONDS));
      }
      ticket = tickets.replace(ticket);
      ByteWriter again = head(service, ticket);
      again.put(request, bodyStart, request.length);
      request = again.toArray();
    }
  }

  private static ByteWriter head(Service service, Ticket ticket) {
    ByteWriter out = new ByteWriter(256);
    out.putByte(VERSION);
    out.putByte(service.letter());
    ticket.write(out);
    return out;
  }
}
