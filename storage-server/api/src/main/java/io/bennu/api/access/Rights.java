package io.bennu.api.access;

import io.bennu.api.Lists;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.TableSchema;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * What one user may do at one moment, with the grants of their roles and of PUBLIC. Immutable. An
 * admin may do everything.
 *
 * <p>A grant on a schema covers a table by the name in the given {@link TableSchema}, so give
 * today's, also for a read of the past.
 */
public final class Rights {
  /** The {@link #stamp} of an admin, and of nobody else. */
  public static final int ADMIN_STAMP = 0;

  /** Those of the database's owner, and of anyone while it has no users. */
  public static final Rights OWNER = new Rights("", true, List.of());

  private final String user;
  private final boolean admin;
  private final int stamp;

  /** These hold a bit for each privilege. */
  private final Map<String, Integer> bySchema = new HashMap<>();

  private final Map<Long, Integer> byId = new HashMap<>();
  private final Map<Long, Map<String, Integer>> byFamily = new HashMap<>();

  public Rights(String user, boolean admin, Collection<Grant> grants) {
    this.user = user;
    this.admin = admin;
    this.stamp = admin
        ? ADMIN_STAMP
        : grants.stream().distinct().mapToInt(Rights::scattered).sum() | 1;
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

  /** Sums of plain hash codes would often be equal. */
  private static int scattered(Grant grant) {
    return new SplittableRandom(grant.hashCode()).nextInt();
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

  /** The same for equal rights in one process, and almost surely not for others. */
  public int stamp() {
    return stamp;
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

  /** By a grant on the view itself, which alone reaches the rows of the view's tables. */
  public boolean onView(Privilege privilege, CatalogObject view) {
    return admin || (byId.getOrDefault(view.id(), 0) & bit(privilege)) != 0;
  }

  /** Of the tables, views and sequences that have a grant of their own. */
  public Set<Long> grantedIds() {
    return Collections.unmodifiableSet(byId.keySet());
  }

  /** Whether the user may learn that the table exists. */
  public boolean knows(TableSchema table) {
    return onTable(Privilege.ALTER, table)
        || Lists.any(Privilege.ON_ROWS, privilege -> onSomeFamily(privilege, table));
  }

  /** Likewise for anything but an index. Everyone may call a function. */
  public boolean knows(CatalogObject object) {
    return switch (object.kind()) {
      case SCHEMA -> hasAnyOnSchema(object.name().name());
      case SEQUENCE -> onObject(Privilege.USAGE, object) || onObject(Privilege.ALTER, object);
      case VIEW ->
        onObject(Privilege.ALTER, object)
            || Lists.any(Privilege.ON_ROWS, privilege -> onObject(privilege, object));
      case FUNCTION -> true;
      case INDEX -> admin;
    };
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
