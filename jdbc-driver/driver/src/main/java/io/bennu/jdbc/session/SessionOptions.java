package io.bennu.jdbc.session;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.catalog.Column;
import io.bennu.api.type.TypeKind;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is fixed when a session starts.
 *
 * @param before the CurrentSCN, or {@link ReadView#UNBOUNDED}
 * @param tenant empty for none
 * @param insertIsUpsert whether each INSERT runs as an UPSERT
 * @param remoteZone if a server runs the session for a remote client, that client's time zone
 */
public record SessionOptions(
    long before,
    boolean phoenixMode,
    String tenant,
    boolean insertIsUpsert,
    @Nullable ZoneId remoteZone) {

  ZoneId zone() {
    return remoteZone != null ? remoteZone : ZoneId.systemDefault();
  }

  boolean hasScn() {
    return before != ReadView.UNBOUNDED;
  }

  long writeTimestamp() {
    return hasScn() ? before : Commit.CLOCK;
  }

  /** Whether a store can convert values for these columns. It knows no CurrentSCN or mode. */
  boolean storeCanConvert(List<Column> columns) {
    return !hasScn()
        && !(phoenixMode
            && columns.stream()
                .map(column -> column.type().category())
                .anyMatch(
                    kind -> kind == TypeKind.Category.TEXT || kind == TypeKind.Category.BINARY));
  }

  /** In epoch milliseconds, for a ROW_TIMESTAMP key that is left out. */
  long writeTime() {
    return hasScn() ? before : System.currentTimeMillis();
  }

  /** The time of day as a zoneless value. */
  Instant now() {
    Instant now = Instant.ofEpochMilli(System.currentTimeMillis());
    return phoenixMode ? now : now.plusSeconds(zone().getRules().getOffset(now).getTotalSeconds());
  }
}
