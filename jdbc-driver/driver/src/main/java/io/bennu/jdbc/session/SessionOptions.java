package io.bennu.jdbc.session;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import java.time.Instant;
import java.util.TimeZone;

/**
 * What is fixed when a session starts.
 *
 * @param before the CurrentSCN, or {@link ReadView#UNBOUNDED}
 * @param tenant empty for none
 */
public record SessionOptions(long before, boolean phoenixMode, String tenant) {
  boolean hasScn() {
    return before != ReadView.UNBOUNDED;
  }

  long writeTimestamp() {
    return hasScn() ? before : Commit.CLOCK;
  }

  /** The time of day as a zoneless value. */
  Instant now() {
    long millis = System.currentTimeMillis();
    return Instant.ofEpochMilli(
        phoenixMode ? millis : millis + TimeZone.getDefault().getOffset(millis));
  }
}
