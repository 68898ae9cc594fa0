package io.bennu.cluster.oracle;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import java.util.List;

/**
 * What a front asks of the oracle. Any request may come again, or late, and then does no harm.
 *
 * <pre>
 * request  ask (1), front (8), the transactions that it has abandoned, body
 * reply    {@link #DONE}, {@link Head}, body
 *          {@link #NO_LEASE}, {@link Head}, the number of the front's last write or -1 (8)
 *          {@link #AGAIN}, how many microseconds to pause first
 * </pre>
 */
enum Ask {
  JOIN,
  LEAVE,
  REPORT,
  CATCH_UP,
  CHANGES,
  SETTLE,
  COMMIT,
  BEGIN_DEFINITION,
  FINISH_DEFINITION,
  WRITE,
  RAISE,
  COUNT,
  SET_COUNT,
  LOCK,
  RELEASE,
  DECISIONS,
  MARKS,
  FIRST_TRANSACTION_AFTER,
  FORGET,
  IS_ALIVE,
  IS_LOCKED_SINCE,
  WRITTEN_AFTER;

  static final int DONE = 0;
  static final int NO_LEASE = 1;
  static final int AGAIN = 2;

  private static final List<Ask> ALL = List.of(values());

  void write(ByteWriter out) {
    out.putByte(ALL.indexOf(this));
  }

  static Ask read(ByteReader in) {
    int code = in.getByte();
    if (code >= ALL.size()) {
      throw SqlError.PROTOCOL_VIOLATION.with("The oracle has no request " + code + ".");
    }
    return ALL.get(code);
  }
}
