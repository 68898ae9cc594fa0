package io.bennu.api.access;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One principal's grants. Immutable, and a change costs the same however many there are. */
final class HeldGrants {
  static final HeldGrants NONE = new HeldGrants(new IdMap<>(), 0);

  /**
   * The numbers hold a bit for each privilege.
   *
   * @param byName for families, or for schemas
   */
  record Held(Holding holding, int whole, Map<String, Integer> byName) {
    private static Held of(Holding holding) {
      int whole = 0;
      Map<String, Integer> byName = new HashMap<>();
      for (Grant grant : holding.grants()) {
        switch (grant.on().kind()) {
          case SCHEMA, FAMILY ->
            byName.merge(grant.on().name(), bit(grant.privilege()), (a, b) -> a | b);
          case TABLE, VIEW, SEQUENCE -> whole |= bit(grant.privilege());
        }
      }
      return new Held(holding, whole, Map.copyOf(byName));
    }
  }

  private final IdMap<Held> byId;
  private final int hash;

  private HeldGrants(IdMap<Held> byId, int hash) {
    this.byId = byId;
    this.hash = hash;
  }

  @SuppressWarnings("EnumOrdinal") // The bits are never stored.
  static int bit(Privilege privilege) {
    return 1 << privilege.ordinal();
  }

  HeldGrants with(Holding holding) {
    return new HeldGrants(
        byId.with(holding.id(), holding.grants().isEmpty() ? null : Held.of(holding)),
        hash - hashOf(on(holding.id())) + hashOf(holding.grants()));
  }

  /** Sums of plain hash codes would often be equal. */
  private static int hashOf(List<Grant> grants) {
    return grants.stream()
        .mapToInt(grant -> new SplittableRandom(grant.hashCode()).nextInt())
        .sum();
  }

  /** The same for equal grants in one process, and almost surely not for others. */
  int hash() {
    return hash;
  }

  @Nullable
  Held get(long id) {
    return byId.get(id);
  }

  List<Grant> on(long id) {
    Held held = byId.get(id);
    return held == null ? List.of() : held.holding.grants();
  }

  Stream<Held> all() {
    return byId.values();
  }
}
