package io.bennu.api.access;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.TableSchema;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What one user may do at one moment, with the grants of their roles and of PUBLIC. Immutable. An
 * admin may do everything.
 *
 * <p>A grant on a schema covers a table by the name in the given {@link TableSchema}, so give
 * today's, also for a read of the past.
 */
public final class Rights {
  /** Those of the database's owner, and of anyone while it has no users. */
  public static final Rights OWNER = new Rights("", true, CatalogObject.GLOBAL, List.of());

  private final String user;
  private final boolean admin;
  private final String tenant;

  /** These hold a bit for each privilege. */
  private final Map<String, Integer> bySchema = new HashMap<>();

  private final Map<Long, Integer> byId = new HashMap<>();
  private final Map<Long, Map<String, Integer>> byFamily = new HashMap<>();

  public Rights(String user, boolean admin, String tenant, Collection<Grant> grants) {
    this.user = user;
    this.admin = admin;
    this.tenant = tenant;
    for (Grant grant : grants) {
      Securable on = grant.on();
      switch (on.kind()) {
        case SCHEMA -> add(bySchema, on.name(), grant);
        case FAMILY ->
          add(byFamily.computeIfAbsent(on.id(), id -> new HashMap<>()), on.name(), grant);
        case TABLE, VIEW, SEQUENCE -> add(byId, on.id(), grant);
      }
    }
  }

  private static <K> void add(Map<K, Integer> held, K key, Grant grant) {
    held.put(key, held.getOrDefault(key, 0) | bit(grant.privilege()));
  }

  @SuppressWarnings("EnumOrdinal") // The bits are never stored.
  private static int bit(Privilege privilege) {
    return 1 << privilege.ordinal();
  }

  /** Empty for {@link #OWNER}. */
  public String user() {
    return user;
  }

  public boolean isAdmin() {
    return admin;
  }

  /** The only tenant that the user may be, or empty if they may choose. An admin has none. */
  public String tenant() {
    return tenant;
  }

  public boolean onSchema(Privilege privilege, String schema) {
    return admin || (bySchema.getOrDefault(schema, 0) & bit(privilege)) != 0;
  }

  /** On the whole table, by a grant on it or on its schema. */
  public boolean onTable(Privilege privilege, TableSchema table) {
    return admin || (held(table.originId(), table.name().schema()) & bit(privilege)) != 0;
  }

  /** By a grant on the family, its table or its schema. */
  public boolean onFamily(Privilege privilege, TableSchema table, String family) {
    return onTable(privilege, table)
        || (families(table).getOrDefault(family, 0) & bit(privilege)) != 0;
  }

  /** On the whole table, or on at least one family. */
  public boolean onSomeFamily(Privilege privilege, TableSchema table) {
    if (onTable(privilege, table)) {
      return true;
    }
    for (int held : families(table).values()) {
      if ((held & bit(privilege)) != 0) {
        return true;
      }
    }
    return false;
  }

  /** On a view or a sequence, by a grant on it or on its schema. */
  public boolean onObject(Privilege privilege, CatalogObject object) {
    return admin || (held(object.id(), object.name().schema()) & bit(privilege)) != 0;
  }

  /** Whether any privilege is held on the schema itself. */
  public boolean hasAnyOnSchema(String schema) {
    return admin || bySchema.containsKey(schema);
  }

  private int held(long id, String schema) {
    return byId.getOrDefault(id, 0) | bySchema.getOrDefault(schema, 0);
  }

  private Map<String, Integer> families(TableSchema table) {
    return byFamily.getOrDefault(table.originId(), Map.of());
  }
}
