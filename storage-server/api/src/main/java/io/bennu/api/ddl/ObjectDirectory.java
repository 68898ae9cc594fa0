package io.bennu.api.ddl;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.NameIndex;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every {@link CatalogObject} and {@link ColumnClaim}, in memory. Any thread may call {@link #get}
 * at any time; the other reads must not overlap a change.
 */
public final class ObjectDirectory {
  /** One tenant's objects of one kind. */
  private record Shelf(String tenant, CatalogObject.Kind kind) {}

  private final Map<Long, CatalogObject> byId = new ConcurrentHashMap<>();
  private final Map<Shelf, NameIndex<CatalogObject>> byName = new HashMap<>();
  private final Map<Reference, Map<Long, CatalogObject>> byReference = new HashMap<>();
  private final Map<Long, Map<String, ColumnClaim>> claimsByTable = new HashMap<>();

  public @Nullable CatalogObject get(long id) {
    return byId.get(id);
  }

  /** The tenant's own, or else the global one. */
  public Optional<CatalogObject> find(String tenant, CatalogObject.Kind kind, TableName name) {
    return Optional.ofNullable(shelf(tenant, kind).get(name))
        .or(() -> Optional.ofNullable(shelf(CatalogObject.GLOBAL, kind).get(name)));
  }

  /** The global objects and the tenant's, ordered by name. One that is hidden comes first. */
  public List<CatalogObject> list(String tenant, CatalogObject.Kind kind, NameSearch search) {
    return Stream.of(CatalogObject.GLOBAL, tenant)
        .distinct()
        .flatMap(owner -> shelf(owner, kind).find(search).values().stream())
        .sorted(Comparator.comparing(CatalogObject::name))
        .toList();
  }

  /** The objects that are not global, ordered by tenant and name. */
  public List<CatalogObject> listOfTenants(CatalogObject.Kind kind) {
    return byId.values().stream()
        .filter(object -> object.kind() == kind && !object.tenant().isEmpty())
        .sorted(Comparator.comparing(CatalogObject::tenant).thenComparing(CatalogObject::name))
        .toList();
  }

  private NameIndex<CatalogObject> shelf(String tenant, CatalogObject.Kind kind) {
    return byName.getOrDefault(new Shelf(tenant, kind), new NameIndex<>());
  }

  /** Oldest first. */
  Collection<CatalogObject> follow(Reference reference) {
    return byReference.getOrDefault(reference, Map.of()).values();
  }

  /** Adds an object, or replaces the one with its id. */
  public void put(CatalogObject object) {
    CatalogObject old = byId.put(object.id(), object);
    if (old != null) {
      unlink(old);
    }
    byName
        .computeIfAbsent(new Shelf(object.tenant(), object.kind()), shelf -> new NameIndex<>())
        .put(object.name(), object);
    for (Reference reference : Reference.to(object)) {
      byReference.computeIfAbsent(reference, key -> new TreeMap<>()).put(object.id(), object);
    }
  }

  public void remove(long id) {
    unlink(requireNonNull(byId.remove(id)));
  }

  private void unlink(CatalogObject object) {
    byName.computeIfPresent(new Shelf(object.tenant(), object.kind()), (same, shelf) -> {
      // Where several statements arrive as one change, another may have its name already.
      CatalogObject holder = shelf.get(object.name());
      if (holder != null && holder.id() == object.id()) {
        shelf.remove(object.name());
      }
      return shelf.isEmpty() ? null : shelf;
    });
    for (Reference reference : Reference.to(object)) {
      byReference.computeIfPresent(reference, (same, referrers) -> {
        referrers.remove(object.id());
        return referrers.isEmpty() ? null : referrers;
      });
    }
  }

  /** A table's claims, by {@link ColumnClaim#rows}. */
  public Map<String, ColumnClaim> claims(long tableId) {
    return claimsByTable.getOrDefault(tableId, Map.of());
  }

  public void put(ColumnClaim claim) {
    claimsByTable.computeIfAbsent(claim.tableId(), id -> new HashMap<>()).put(claim.rows(), claim);
  }

  public void removeClaims(long tableId) {
    claimsByTable.remove(tableId);
  }

  public void removeClaim(long id) {
    claimsByTable.values().forEach(claims -> claims.values().removeIf(claim -> claim.id() == id));
    claimsByTable.values().removeIf(Map::isEmpty);
  }
}
