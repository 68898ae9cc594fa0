package io.bennu.planner.describe;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.CatalogObject.Kind;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.schema.ForwardingContext;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Lets a session without a tenant describe one tenant's objects. It lists only those. */
final class TenantContext extends ForwardingContext {
  private final Map<Kind, Map<TableName, CatalogObject>> own = new EnumMap<>(Kind.class);

  private TenantContext(PlanningContext global) {
    super(global);
  }

  /** One for each tenant that has objects, in order; none if the session has a tenant itself. */
  static List<TenantContext> ofEachTenant(PlanningContext session) {
    Map<String, TenantContext> tenants = new TreeMap<>();
    for (Kind kind : Kind.values()) {
      for (CatalogObject object : session.tenantObjects(kind)) {
        tenants
            .computeIfAbsent(object.tenant(), tenant -> new TenantContext(session))
            .own
            .computeIfAbsent(kind, unused -> new TreeMap<>())
            .put(object.name(), object);
      }
    }
    return List.copyOf(tenants.values());
  }

  @Override
  public Optional<CatalogObject> object(Kind kind, TableName name) {
    return Optional.ofNullable(own.getOrDefault(kind, Map.of()).get(name))
        .or(() -> super.object(kind, name));
  }

  @Override
  public List<CatalogObject> objects(Kind kind, NameSearch search) {
    Predicate<TableName> wanted = search.matcher();
    return own.getOrDefault(kind, Map.of()).values().stream()
        .filter(object -> kind == Kind.INDEX || wanted.test(object.name()))
        .toList();
  }

  @Override
  public List<TableSchema> tables(NameSearch search) {
    return List.of();
  }
}
