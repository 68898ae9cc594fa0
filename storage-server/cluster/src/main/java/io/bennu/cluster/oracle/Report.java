package io.bennu.cluster.oracle;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import java.util.List;

/**
 * All that a front still holds. It puts right whatever lost or late requests have left.
 *
 * @param number greater than the front's tickets and reports so far
 * @param nextTransaction it will start none with a smaller id
 * @param transactions those that are open
 * @param tickets of the locks and definitions that it has or waits for
 * @param idleTickets those of sessions that have done nothing for long
 */
record Report(
    long number,
    long oldestRead,
    long nextTransaction,
    List<Long> transactions,
    List<Long> tickets,
    List<Long> idleTickets) {
  void write(ByteWriter out) {
    out.putLong(number);
    out.putLong(oldestRead);
    out.putLong(nextTransaction);
    Messages.putLongs(out, transactions);
    Messages.putLongs(out, tickets);
    Messages.putLongs(out, idleTickets);
  }

  static Report read(ByteReader in) {
    return new Report(
        in.getLong(),
        in.getLong(),
        in.getLong(),
        Messages.getLongs(in),
        Messages.getLongs(in),
        Messages.getLongs(in));
  }
}
