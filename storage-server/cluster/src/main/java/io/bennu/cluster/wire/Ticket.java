package io.bennu.cluster.wire;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;

/**
 * Lets whoever shows it read and write every row, for {@link #LIFE_SECONDS}.
 *
 * @param second when it was made, by a region server's clock. With the rest, its signature
 */
public record Ticket(long second, long high, long low) {
  /** As far as HBase lets its servers' clocks differ. */
  public static final int LIFE_SECONDS = 30;

  /** It is enough for {@link Service#DOOR} alone. */
  public static final Ticket NONE = new Ticket(0, 0, 0);

  public static Ticket read(ByteReader in) {
    return new Ticket(in.getLong(), in.getLong(), in.getLong());
  }

  public void write(ByteWriter out) {
    out.putLong(second);
    out.putLong(high);
    out.putLong(low);
  }

  @Override
  public String toString() {
    return "Ticket[second=" + second + "]";
  }
}
