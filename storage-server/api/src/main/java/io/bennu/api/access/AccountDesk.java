package io.bennu.api.access;

import io.bennu.api.admin.AccountReply;
import io.bennu.api.admin.AccountRequest;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.ddl.CatalogState;
import io.bennu.api.error.SqlError;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers one session's {@link AccountRequest}s, and judges whether it may make them. */
public final class AccountDesk {
  /** What a store does for these rules. */
  public interface Keeper {
    /** Runs the reader while neither the catalog nor the accounts change. */
    <T> T read(Function<CatalogState, T> reader);

    /**
     * Runs the rule while nothing else changes the catalog or the accounts, and makes its edit
     * durable before anything does. The rule is given an id that was never used.
     */
    void change(BiFunction<CatalogState, Long, AccountEdit> rule);
  }

  private final Keeper keeper;
  private final Doorkeeper doorkeeper;
  private final Caller caller;

  public AccountDesk(Keeper keeper, Doorkeeper doorkeeper, Caller caller) {
    this.keeper = keeper;
    this.doorkeeper = doorkeeper;
    this.caller = caller;
  }

  public AdminReply answer(AccountRequest request) {
    if (request instanceof AccountRequest.WhoAmI) {
      Rights rights = caller.rights();
      return new AccountReply.Identity(rights.user(), caller.tenant(), rights.isAdmin());
    } else if (request instanceof AccountRequest.ListPrincipals) {
      return keeper.read(catalog -> new AccountListing(catalog, caller).principals());
    } else if (request instanceof AccountRequest.ListGrants list) {
      return keeper.read(catalog -> new AccountListing(catalog, caller).grants(list.holder()));
    }
    // Judged before the slow hash, and again when nothing can change.
    requirePermitted(request);
    Password password = newPassword(request);
    PasswordHash hash = password == null ? null : doorkeeper.hash(password, caller);
    boolean hadUsers = doorkeeper.accounts().hasUsers();
    keeper.change((catalog, newId) -> {
      requirePermitted(request);
      return request instanceof AccountRequest.SetPrivileges privileges
          ? new GrantRules(catalog, caller.tenant()).edit(privileges)
          : new PrincipalRules(catalog.accounts(), caller).edit(request, hash, newId);
    });
    if (password != null && request instanceof AccountRequest.AlterUser alter) {
      doorkeeper.passwordSet(alter.name(), password);
    } else if (!hadUsers && request instanceof AccountRequest.CreateUser first) {
      doorkeeper.passwordSet(first.name(), first.password());
    }
    return AdminReply.DONE;
  }

  private static @Nullable Password newPassword(AccountRequest request) {
    if (request instanceof AccountRequest.CreateUser create) {
      return create.password();
    }
    return request instanceof AccountRequest.AlterUser alter ? alter.password() : null;
  }

  private void requirePermitted(AccountRequest request) {
    Rights rights = caller.rights();
    if (request instanceof AccountRequest.AlterUser alter
        && alter.admin() == null
        && alter.tenant() == null
        && Accounts.folded(alter.name()).equals(Accounts.folded(rights.user()))) {
      return;
    }
    if (!rights.isAdmin()) {
      throw SqlError.NOT_PERMITTED.with(
          "User %s may change only their own password. Ask an admin to change users, roles or grants."
              .formatted(rights.user()));
    } else if (!caller.tenant().isEmpty() && !(request instanceof AccountRequest.SetPrivileges)) {
      throw SqlError.NOT_PERMITTED.with(
          "A tenant cannot change users or roles. Connect without a TenantId.");
    }
  }
}
