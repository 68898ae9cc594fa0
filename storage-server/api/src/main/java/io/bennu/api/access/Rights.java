package io.bennu.api.access;

import static io.bennu.api.access.HeldGrants.bit;

import io.bennu.api.Lists;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.TableSchema;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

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

  /** Of the user, their roles and PUBLIC. */
  private final HeldGrants[] holders;

  Rights(String user, boolean admin, List<HeldGrants> holders) {
    this.user = user;
    this.admin = admin;
    this.holders = holders.toArray(new HeldGrants[0]);
    this.stamp =
        admin ? ADMIN_STAMP : holders.stream().mapToInt(HeldGrants::hash).sum() | 1;
  }

  /** Empty for {@link #OWNER}. */
  public String user() {
    return user;
  }

  public boolean isAdmin() {
    return admin;
  }

  /** The same for equal grants in one process, and almost surely not for others. */
  public int stamp() {
    return stamp;
  }

  public boolean onSchema(Privilege privilege, String schema) {
    return admin || (named(Securable.SCHEMAS, schema) & bit(privilege)) != 0;
  }

  /** On the whole table, by a grant on it or on its schema. */
  public boolean onTable(Privilege privilege, TableSchema table) {
    return admin || (held(table.originId(), table.name().schema()) & bit(privilege)) != 0;
  }

  /** By a grant on the family, its table or its schema. */
  public boolean onFamily(Privilege privilege, TableSchema table, String family) {
    return onTable(privilege, table) || (named(table.originId(), family) & bit(privilege)) != 0;
  }

  /** On the whole table, or on at least one family. */
  public boolean onSomeFamily(Privilege privilege, TableSchema table) {
    if (onTable(privilege, table)) {
      return true;
    }
    for (HeldGrants holder : holders) {
      HeldGrants.Held held = holder.get(table.originId());
      if (held != null
          && held.byName().values().stream().anyMatch(bits -> (bits & bit(privilege)) != 0)) {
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
    return admin || (whole(view.id()) & bit(privilege)) != 0;
  }

  /** Of the tables, views and sequences that have a grant of their own. */
  public Stream<Long> grantedIds() {
    return Arrays.stream(holders)
        .flatMap(HeldGrants::all)
        .filter(held -> held.whole() != 0)
        .map(held -> held.holding().id())
        .distinct();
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
    return admin || named(Securable.SCHEMAS, schema) != 0;
  }

  private int held(long id, String schema) {
    return whole(id) | named(Securable.SCHEMAS, schema);
  }

  private int whole(long id) {
    int bits = 0;
    for (HeldGrants holder : holders) {
      HeldGrants.Held held = holder.get(id);
      bits |= held == null ? 0 : held.whole();
    }
    return bits;
  }

  private int named(long id, String name) {
    int bits = 0;
    for (HeldGrants holder : holders) {
      HeldGrants.Held held = holder.get(id);
      bits |= held == null ? 0 : held.byName().getOrDefault(name, 0);
    }
    return bits;
  }
}
