package io.bennu.api.access;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Lists;
import io.bennu.api.admin.AccountReply;
import io.bennu.api.admin.AccountReply.ListedGrant;
import io.bennu.api.admin.AccountReply.ListedPrincipal;
import io.bennu.api.admin.AccountRequest.Named;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.ddl.CatalogState;
import io.bennu.api.error.SqlError;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The users, roles and grants that one session may see. An admin without a tenant sees all. Anyone
 * else sees their own user, its roles and PUBLIC.
 */
final class AccountListing {
  private static final Comparator<ListedGrant> ORDER = Comparator.comparing(ListedGrant::grantee)
      .thenComparing(grant -> grant.on().name())
      .thenComparing(grant -> grant.on().family())
      .thenComparing(ListedGrant::tenant)
      .thenComparing(ListedGrant::privilege);

  private final CatalogState catalog;
  private final Accounts accounts;
  private final String tenant;
  private final boolean seesAll;
  private final Collection<Principal> visible;

  AccountListing(CatalogState catalog, Caller caller) {
    this.catalog = catalog;
    this.accounts = catalog.accounts();
    this.tenant = caller.tenant();
    this.seesAll = caller.rights().isAdmin() && tenant.isEmpty();
    Principal user = accounts.get(caller.userId());
    this.visible =
        seesAll ? accounts.all() : accounts.withRoles(user == null ? Principal.PUBLIC : user);
  }

  AccountReply.Principals principals() {
    return new AccountReply.Principals(visible.stream()
        .filter(principal ->
            principal.id() != Principal.PUBLIC.id() || !principal.roleIds().isEmpty())
        .map(this::listed)
        .sorted(Comparator.comparing(ListedPrincipal::name))
        .toList());
  }

  private ListedPrincipal listed(Principal principal) {
    Principal.Account account = principal.account();
    return new ListedPrincipal(
        principal.name(),
        principal.isUser(),
        principal.isAdmin(),
        account == null ? "" : account.tenant(),
        principal.roleIds().stream()
            .map(id -> requireNonNull(accounts.get(id)).name())
            .sorted()
            .toList());
  }

  AccountReply.Grants grants(String holder) {
    return new AccountReply.Grants((holder.isEmpty() ? visible : accounts.withRoles(find(holder)))
        .stream()
            .flatMap(each -> accounts
                .heldBy(each)
                .all()
                .flatMap(held -> held.holding().grants().stream())
                .flatMap(grant -> listed(each, grant).stream()))
            .sorted(ORDER)
            .toList());
  }

  /** Whoever may not see a name does not learn whether it exists. */
  private Principal find(String holder) {
    Principal found = accounts.find(holder);
    if (!seesAll
        && (found == null || !Lists.any(List.copyOf(visible), each -> each.id() == found.id()))) {
      throw SqlError.NOT_PERMITTED.with(
          "Only an admin without a tenant may see the grants of %s. SHOW GRANTS lists your own."
              .formatted(holder));
    }
    return accounts.require(List.of(holder)).get(0);
  }

  private Optional<ListedGrant> listed(Principal holder, Grant grant) {
    Securable on = grant.on();
    if (on.kind() == Securable.Kind.SCHEMA) {
      return Optional.of(
          new ListedGrant(holder.name(), grant.privilege(), Named.schema(on.name()), ""));
    }
    CatalogObject object = catalog.objects().get(on.id());
    String owner = object == null ? CatalogObject.GLOBAL : object.tenant();
    return Optional.ofNullable(object)
        .map(CatalogObject::name)
        .or(() -> catalog.table(on.id()).map(table -> table.name()))
        .filter(name -> tenant.isEmpty() || Tenants.sees(tenant, owner))
        .map(name -> new ListedGrant(
            holder.name(), grant.privilege(), new Named(on.kind(), name, on.name()), owner));
  }
}
