package io.bennu.api.access;

import io.bennu.api.admin.AccountRequest;
import io.bennu.api.admin.AccountRequest.Named;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.ddl.CatalogState;
import io.bennu.api.error.SqlError;
import io.bennu.api.mapping.MappedTables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** GRANT and REVOKE of privileges, for a session of one tenant or of none. */
final class GrantRules {
  /** What a statement names, found. */
  private record Target(Named named, Securable securable, Set<Privilege> privileges) {}

  private final CatalogState catalog;
  private final String tenant;

  GrantRules(CatalogState catalog, String tenant) {
    this.catalog = catalog;
    this.tenant = tenant;
  }

  AccountEdit edit(AccountRequest.SetPrivileges request) {
    List<Target> targets = new ArrayList<>();
    for (Named named : request.on()) {
      Securable securable = find(named);
      targets.add(new Target(named, securable, privileges(request.privileges(), securable, named)));
    }
    List<Holding> changed = new ArrayList<>();
    for (Principal grantee : catalog.accounts().require(request.grantees())) {
      HeldGrants before = catalog.accounts().heldBy(grantee);
      Map<Long, Set<Grant>> byId = new LinkedHashMap<>();
      LongFunction<Set<Grant>> held =
          id -> byId.computeIfAbsent(id, same -> new LinkedHashSet<>(before.on(id)));
      for (Target target : targets) {
        Set<Grant> own = held.apply(target.securable.id());
        if (request.grant()) {
          target.privileges.forEach(privilege -> own.add(new Grant(privilege, target.securable)));
        } else {
          revoke(target, own, held.apply(Securable.SCHEMAS), grantee);
        }
      }
      byId.forEach((id, grants) -> {
        if (grants.size() != before.on(id).size()) {
          changed.add(new Holding(grantee.id(), id, List.copyOf(grants)));
        }
      });
    }
    return AccountEdit.granting(changed);
  }

  private static Set<Privilege> privileges(
      @Nullable List<Privilege> asked, Securable securable, Named named) {
    Set<Privilege> possible = securable.kind().privileges();
    if (asked == null) {
      return possible;
    }
    for (Privilege privilege : asked) {
      if (!possible.contains(privilege)) {
        throw SqlError.INVALID_SQL.with("%s is not a privilege on %s. Its privileges are %s."
            .formatted(privilege, named, possible));
      }
    }
    return new LinkedHashSet<>(asked);
  }

  /**
   * Revoking on a table takes its families' grants too. Revoking part of a wider grant would do
   * nothing, and leave its author believing otherwise, so that is refused.
   */
  private static void revoke(
      Target target, Set<Grant> held, Set<Grant> onSchemas, Principal grantee) {
    Securable on = target.securable;
    boolean removed = held.removeIf(grant -> target.privileges.contains(grant.privilege())
        && (grant.on().equals(on)
            || (on.kind() == Securable.Kind.TABLE && grant.on().id() == on.id())));
    if (removed) {
      return;
    }
    Named schema = Named.schema(target.named.name().schema());
    for (Privilege privilege : target.privileges) {
      boolean bySchema =
          onSchemas.contains(new Grant(privilege, Securable.schema(schema.name().schema())));
      if (bySchema
          || held.contains(new Grant(privilege, Securable.of(Securable.Kind.TABLE, on.id())))) {
        throw SqlError.INVALID_SQL.with(
            "%s has %s on %s by a grant on %s, from which nothing can be left out. Revoke that grant, and grant the parts that are to stay."
                .formatted(
                    grantee.name(),
                    privilege,
                    target.named,
                    bySchema ? schema : "TABLE " + target.named.name()));
      }
    }
  }

  private Securable find(Named named) {
    return switch (named.kind()) {
      case SCHEMA -> schema(named);
      case FAMILY -> family(named);
      case SEQUENCE ->
        object(named, CatalogObject.Kind.SEQUENCE, Securable.Kind.SEQUENCE)
            .orElseThrow(() -> SqlError.UNKNOWN_SEQUENCE.with(
                "Sequence " + named.name() + " does not exist. Check its name."));
      case TABLE, VIEW ->
        object(named, CatalogObject.Kind.VIEW, Securable.Kind.VIEW)
            .orElseGet(() -> Securable.of(Securable.Kind.TABLE, table(named).originId()));
    };
  }

  private Optional<Securable> object(Named named, CatalogObject.Kind kind, Securable.Kind as) {
    return catalog.objects().find(tenant, kind, named.name()).map(object -> {
      requireOwn(object.tenant(), named);
      return Securable.of(as, object.id());
    });
  }

  private TableSchema table(Named named) {
    if (catalog.objects().find(tenant, CatalogObject.Kind.INDEX, named.name()).isPresent()) {
      throw SqlError.INVALID_SQL.with(
          named.name() + " is an index, which follows the grants of its table. Name that.");
    }
    TableSchema table =
        catalog.table(named.name()).orElseThrow(() -> SchemaRules.unknownTable(named.name()));
    if (named.kind() == Securable.Kind.VIEW && !MappedTables.isView(table)) {
      throw SqlError.INVALID_SQL.with(named.name() + " is a table. Write ON TABLE.");
    }
    requireOwn(CatalogObject.GLOBAL, named);
    return table;
  }

  private Securable family(Named named) {
    if (catalog.objects().find(tenant, CatalogObject.Kind.VIEW, named.name()).isPresent()) {
      throw SqlError.INVALID_SQL.with(
          named.name() + " is a view. Name the whole view, or the family of its table.");
    }
    TableSchema table = table(named);
    if (!table.families().contains(named.family())) {
      throw SqlError.UNKNOWN_FAMILY.with("Table %s has no family %s. Its families are %s."
          .formatted(table.name(), named.family(), String.join(", ", table.families())));
    }
    return Securable.family(table.originId(), named.family());
  }

  /** A schema exists if it was created, holds something, or was granted while it did. */
  private Securable schema(Named named) {
    requireOwn(CatalogObject.GLOBAL, named);
    String name = named.name().schema();
    Securable schema = Securable.schema(name);
    boolean exists = name.isEmpty()
        || holds(CatalogObject.Kind.SCHEMA, NameSearch.exactly("", name))
        || !catalog.tablesIn(name).isEmpty()
        || Stream.of(CatalogObject.Kind.values())
            .anyMatch(kind -> holds(kind, NameSearch.exactly(name, null)))
        || catalog
            .accounts()
            .grantsOn(Securable.SCHEMAS)
            .anyMatch(grant -> grant.on().equals(schema));
    if (!exists) {
      throw SqlError.UNKNOWN_SCHEMA.with(
          "Schema " + name + " does not exist. Check its name, or run CREATE SCHEMA first.");
    }
    return schema;
  }

  private boolean holds(CatalogObject.Kind kind, NameSearch search) {
    return !catalog.objects().list(tenant, kind, search).isEmpty();
  }

  private void requireOwn(String owner, Named named) {
    if (!owner.equals(tenant)) {
      throw SqlError.NOT_PERMITTED.with(
          "A tenant cannot change the grants on %s, which is global. Connect without a TenantId."
              .formatted(named));
    }
  }
}
