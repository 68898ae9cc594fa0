package io.bennu.rpc;

import io.bennu.rpc.wire.Preamble;
import io.bennu.rpc.wire.Protocol;
import java.util.concurrent.TimeUnit;

/**
 * The server's end of one of the {@link CarriedSessions}. Bytes are named by their positions in the
 * two streams, so a call that is repeated, or comes late, changes nothing. Any thread may use it.
 */
public final class Mailbox {
  /** The most bytes that one call may bring. */
  public static final int MAX_DELIVERY = 128 << 10;

  private static final int TASK_BYTES = 128;

  private static final int MAX_BEFORE_LOGIN =
      Preamble.bytes().length + Integer.BYTES + Protocol.MAX_GREETING;

  /**
   * What there is for the client.
   *
   * @param taken how many of its bytes the server has, from the first. It must bring the rest again
   * @param last whether the connection ends after these bytes
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Mail(long taken, byte[] bytes, boolean last) {}

  private final CarriedChannel channel;
  private final Connection connection;
  private final Outgoing outgoing;
  private long taken;

  /** The weight of the deliveries that the connection has yet to deal with. */
  private int unread;

  Mailbox(CarriedChannel channel, Connection connection, Outgoing outgoing) {
    this.channel = channel;
    this.connection = connection;
    this.outgoing = outgoing;
  }

  /**
   * Hands bytes over, and returns those that follow what the client has received.
   *
   * @param sent the position of the first of them
   * @param waitNanos how long to wait for an answer. A call that brings bytes does not wait beyond
   *     their being dealt with, as not every request has a reply
   */
  public Mail exchange(long sent, byte[] bytes, long received, long waitNanos) {
    long end = System.nanoTime() + waitNanos;
    synchronized (outgoing) {
      if (sent < 0 || sent > taken || bytes.length > MAX_DELIVERY) {
        throw Protocol.violation("bytes came out of their order, or too many at once");
      }
      if (outgoing.forget(received)) {
        channel.resume();
      }
      while (true) {
        if (sent == taken && bytes.length > 0 && unread < 2 * MAX_DELIVERY) {
          deliver(bytes);
        }
        boolean dealtWith = bytes.length > 0 && sent < taken && unread == 0;
        if (dealtWith || outgoing.hasNews() || !await(end - System.nanoTime())) {
          return new Mail(taken, outgoing.after(received), outgoing.hasEnded());
        }
      }
    }
  }

  private void deliver(byte[] bytes) {
    if (taken + bytes.length > MAX_BEFORE_LOGIN && !connection.hasSession()) {
      close();
      return;
    }
    taken += bytes.length;
    int weight = bytes.length + TASK_BYTES;
    unread += weight;
    channel.receive(bytes, () -> {
      synchronized (outgoing) {
        unread -= weight;
        outgoing.notifyAll();
      }
    });
  }

  private boolean await(long nanos) {
    try {
      TimeUnit.NANOSECONDS.timedWait(outgoing, nanos);
      return nanos > 0;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Whether the server has closed the connection. Its last bytes can still be fetched. */
  public boolean hasEnded() {
    return outgoing.hasEnded();
  }

  /** Ends the connection as a client's hanging up does, without waiting. */
  public void close() {
    outgoing.end();
    connection.abort();
    channel.hangUp();
  }
}
