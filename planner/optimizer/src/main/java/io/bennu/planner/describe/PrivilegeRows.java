package io.bennu.planner.describe;

import io.bennu.api.access.Privilege;
import io.bennu.api.access.Securable.Kind;
import io.bennu.api.admin.AccountReply.ListedGrant;
import io.bennu.api.admin.AccountReply.ListedPrincipal;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.describe.Listing.Entry;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Who holds what on each table, view and column, in JDBC's words and order. Grants on schemas and
 * families are spelled out, and an admin holds everything.
 */
public final class PrivilegeRows {
  private static final Set<Privilege> OF_COLUMNS = Set.of(Privilege.SELECT, Privilege.UPSERT);

  private record Held(String privilege, String grantee, boolean grantable) {}

  private final Listing listing;
  private final List<String> admins;

  /** A schema's are under a name that has only that part. */
  private final Map<TableName, List<ListedGrant>> grants;

  public PrivilegeRows(PlanningContext context, NameSearch search) {
    this.listing = new Listing(context, search);
    this.admins = AccountRows.principals(context).stream()
        .filter(ListedPrincipal::admin)
        .map(ListedPrincipal::name)
        .toList();
    this.grants = AccountRows.listed(context, "").stream()
        .filter(grant -> grant.on().kind() != Kind.SEQUENCE)
        .collect(Collectors.groupingBy(grant -> grant.on().name()));
  }

  public Stream<Row> ofTables() {
    return listing
        .tablesAndViews()
        .flatMap(entry ->
            rows(entry, Kind.TABLE.privileges(), grant -> grant.on().kind() != Kind.FAMILY));
  }

  public Stream<Row> ofColumns(Predicate<String> wanted) {
    return listing
        .tablesAndViews()
        .flatMap(entry -> entry.relation().columns().stream()
            .filter(column -> wanted.test(column.name()))
            .sorted(Comparator.comparing(Column::name))
            .flatMap(column -> rows(entry, OF_COLUMNS, grant -> covers(grant, column, entry))
                .map(row -> row.set("COLUMN_NAME", column.name()))));
  }

  /** A grant on any family covers the key. */
  private static boolean covers(ListedGrant grant, Column column, Entry entry) {
    return grant.on().kind() != Kind.FAMILY
        || grant.on().family().equals(column.family())
        || entry.relation().key().stream().anyMatch(part -> part.column().id() == column.id());
  }

  private Stream<Row> rows(Entry entry, Set<Privilege> privileges, Predicate<ListedGrant> covers) {
    CatalogObject object = entry.object();
    String tenant = object == null ? CatalogObject.GLOBAL : object.tenant();
    Stream<Held> granted = Stream.of(entry.name(), new TableName(entry.name().schema(), ""))
        .flatMap(name -> grants.getOrDefault(name, List.of()).stream())
        .filter(grant -> grant.on().kind() == Kind.SCHEMA || grant.tenant().equals(tenant))
        .filter(grant -> privileges.contains(grant.privilege()) && covers.test(grant))
        .flatMap(grant -> held(grant.privilege(), grant.grantee()));
    Stream<Held> ofAdmins = admins.stream()
        .flatMap(admin -> privileges.stream().flatMap(privilege -> held(privilege, admin)));
    return Stream.concat(granted, ofAdmins)
        .distinct()
        .sorted(Comparator.comparing(Held::privilege).thenComparing(Held::grantee))
        .map(held -> Row.of(entry.name())
            .set("GRANTEE", held.grantee)
            .set("PRIVILEGE", held.privilege)
            .setYesOrNo("IS_GRANTABLE", held.grantable));
  }

  private Stream<Held> held(Privilege privilege, String grantee) {
    return (privilege == Privilege.UPSERT
            ? Stream.of("INSERT", "UPDATE")
            : Stream.of(privilege.name()))
        .map(word -> new Held(word, grantee, admins.contains(grantee)));
  }
}
