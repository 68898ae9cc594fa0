package io.bennu.engine.heat;

import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.cell.KeyPrefixes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeyText;
import io.bennu.api.tenant.TenantView;
import io.bennu.engine.tablet.RowKeys;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One table's traffic, laid over the rows that one session sees. The only keys that it shows are
 * those of such rows, never one that somebody merely looked for or tried to write.
 */
final class TableHeat {
  private final LiveKeys keys;
  private final RowKeys rowKeys;
  private final TableSchema shown;
  private final KeyRange ownRows;
  private final Traffic traffic;
  private final long present;
  private final Bands bands;

  /** {@code present} is the start of the current period. */
  TableHeat(LiveKeys keys, String tenant, Traffic traffic, long present) {
    TableSchema schema = keys.table().definition().current();
    boolean shared = !tenant.isEmpty() && schema.options().multiTenant();
    this.keys = keys;
    this.rowKeys = keys.table().rowKeys();
    this.shown = shared ? new TenantView(tenant).show(schema) : schema;
    this.ownRows = shared ? Tenants.keysOf(schema, tenant) : KeyRange.ALL;
    this.traffic = traffic;
    this.present = present;
    this.bands = new Bands(rowKeys, keys.spreadOver(ownRows));
  }

  /** Those with any traffic, and all of the current period's, so that every range is listed. */
  List<List<@Nullable Object>> cells() {
    List<@Nullable String> starts = IntStream.range(0, bands.count())
        .<@Nullable String>mapToObj(band -> text(bands.start(band)))
        .toList();
    SortedSet<Long> periods = traffic.periods();
    periods.add(present);
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (long period : periods) {
      long[] reads = counts(period, false);
      long[] writes = counts(period, true);
      for (int band = 0; band < bands.count(); band++) {
        if (period == present || reads[band] + writes[band] > 0) {
          rows.add(row(
              Instant.ofEpochMilli(period),
              period,
              Period.MILLIS / 1000,
              band + 1L,
              starts.get(band),
              reads[band],
              writes[band]));
        }
      }
    }
    return rows;
  }

  private long[] counts(long period, boolean writes) {
    long[] counts = new long[bands.count()];
    Arrays.stream(Operation.values())
        .filter(operation -> operation.writes() == writes)
        .flatMap(operation -> traffic.byPeriod(operation).getOrDefault(period, List.of()).stream())
        .forEach(each ->
            bands.touchedBy(each.touch()).stream().forEach(band -> counts[band] += each.weight()));
    return counts;
  }

  List<List<@Nullable Object>> spots() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    boolean salted = rowKeys.saltBytes() > 0;
    boolean raw = shown.options().raw();
    for (Operation operation : Operation.values()) {
      boolean writes = operation.writes();
      for (HotSpot spot : HotSpots.find(traffic.recent(operation), bands, writes)) {
        Key key = spot.key();
        rows.add(row(
            writes ? "WRITE" : "READ",
            operation == Operation.BATCHED_WRITE,
            spot.kind().name(),
            spot.share(),
            spot.firstBand() + 1L,
            spot.lastBand() + 1L,
            text(key == null ? bands.start(spot.firstBand()) : ifLive(key)),
            key == null ? text(bands.start(spot.lastBand() + 1)) : null,
            Instant.ofEpochMilli(traffic.byPeriod(operation).lastKey()),
            spot.yieldsToSalt() && !salted && !raw,
            spot.advice(writes, salted, raw)));
      }
    }
    return rows;
  }

  /** Its stored form, or {@link Key#MAX} if the session sees no such row. */
  private Key ifLive(Key key) {
    Key stored = rowKeys.stored(key);
    return KeyPrefixes.between(List.of(ownRows), key, key.afterPrefix()).stream()
            .anyMatch(only -> keys.spreadOver(only).contains(stored))
        ? stored
        : Key.MAX;
  }

  private @Nullable String text(Key stored) {
    if (stored.isMax()) {
      return null;
    }
    byte[] key = stored.bytes();
    int hidden = rowKeys.saltBytes() + ownRows.start().bytes().length;
    return rowKeys.bucketText(stored)
        + KeyText.of(shown, Arrays.copyOfRange(key, hidden, key.length));
  }

  private List<@Nullable Object> row(@Nullable Object... figures) {
    List<@Nullable Object> row = new ArrayList<>();
    row.add(shown.name().schema().isEmpty() ? null : shown.name().schema());
    row.add(shown.name().name());
    row.addAll(Arrays.asList(figures));
    return row;
  }
}
