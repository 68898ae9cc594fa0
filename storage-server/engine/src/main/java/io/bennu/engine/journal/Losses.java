package io.bennu.engine.journal;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/**
 * What a journal has given up. A reader who has seen the last change that was lost misses nothing,
 * however long ago that was.
 *
 * @param cut the last entry that was given up, whether or not it showed as a change
 * @param last the last change that was lost
 * @param byTenant the same for each of the tenants that lost one most recently, by the first part
 *     of their keys
 * @param ofOthers no other tenant has lost a later one
 */
public record Losses(Mark cut, Mark last, Map<Key, Mark> byTenant, Mark ofOthers) {
  /** Stands for all rows in the place of a tenant. */
  public static final Key EVERYONE = Key.MIN;

  static final Losses NONE = new Losses(Mark.NONE, Mark.NONE, Map.of(), Mark.NONE);

  private static final int MAX_TENANTS = 10_000;

  static Losses read(ByteReader in) {
    Mark cut = Mark.read(in);
    Mark last = Mark.read(in);
    Map<Key, Mark> byTenant = new HashMap<>();
    for (int left = in.getCount(); left > 0; left--) {
      byTenant.put(Key.wrap(in.getBytes()), Mark.read(in));
    }
    return new Losses(cut, last, byTenant, Mark.read(in));
  }

  void write(ByteWriter out) {
    cut.write(out);
    last.write(out);
    out.putCount(byTenant.size());
    byTenant.forEach((tenant, mark) -> {
      out.putBytes(tenant.bytes());
      mark.write(out);
    });
    ofOthers.write(out);
  }

  /** The last change that a tenant, or {@link #EVERYONE}, may have lost. */
  public Mark of(Key tenant) {
    return tenant.equals(EVERYONE)
        ? last
        : byTenant.getOrDefault(tenant, Mark.NONE).max(ofOthers);
  }

  /** With the entries up to a later cut, among which these are the tenants' last changes. */
  public Losses then(Mark nextCut, Map<Key, Mark> lost) {
    Map<Key, Mark> tenants = new HashMap<>(byTenant);
    tenants.putAll(lost);
    Mark others = ofOthers.max(tenants.getOrDefault(EVERYONE, Mark.NONE));
    if (tenants.size() > MAX_TENANTS) {
      others = others.max(tenants.values().stream()
          .sorted(Comparator.comparingLong(Mark::position))
          .toList()
          .get(tenants.size() - MAX_TENANTS - 1));
    }
    long covered = others.position();
    tenants.values().removeIf(mark -> mark.position() <= covered);
    return new Losses(nextCut, lost.values().stream().reduce(last, Mark::max), tenants, others);
  }
}
