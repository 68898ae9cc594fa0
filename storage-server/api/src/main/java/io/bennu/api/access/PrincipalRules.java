package io.bennu.api.access;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bennu.api.Lists;
import io.bennu.api.admin.AccountRequest;
import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Creates, changes and drops users and roles, and gives roles out. */
final class PrincipalRules {
  private final Accounts accounts;
  private final Caller caller;

  PrincipalRules(Accounts accounts, Caller caller) {
    this.accounts = accounts;
    this.caller = caller;
  }

  /** The hash is that of the request's password, if it has one. */
  AccountEdit edit(AccountRequest request, @Nullable PasswordHash hash, long newId) {
    if (request instanceof AccountRequest.CreateUser create) {
      return createUser(create, requireNonNull(hash), newId);
    } else if (request instanceof AccountRequest.AlterUser alter) {
      return alterUser(alter, hash);
    } else if (request instanceof AccountRequest.CreateRole create) {
      return claim(create.name(), false, create.ifNotExists())
          ? added(newId, create.name(), null)
          : AccountEdit.NONE;
    } else if (request instanceof AccountRequest.DropPrincipal drop) {
      return drop(drop);
    }
    return setRoles((AccountRequest.SetRoles) request);
  }

  private AccountEdit createUser(AccountRequest.CreateUser create, PasswordHash hash, long id) {
    if (!claim(create.name(), true, create.ifNotExists())) {
      return AccountEdit.NONE;
    }
    Principal.Account account = account(create.name(), hash, create.admin(), create.tenant());
    if (!accounts.hasUsers()) {
      if (!create.admin()) {
        throw SqlError.INVALID_SQL.with(
            "%s would be the first user, who must be an admin. Add ADMIN, or create an admin first."
                .formatted(create.name()));
      }
      caller.makesFirstUser(id);
    }
    return added(id, create.name(), account);
  }

  private static AccountEdit added(long id, String name, Principal.@Nullable Account account) {
    return AccountEdit.storing(List.of(new Principal(id, name, account, List.of())));
  }

  /** False if the name is taken, and the statement is to do nothing. */
  private boolean claim(String name, boolean user, boolean ifNotExists) {
    // HTTP Basic ends a name at a colon, a URL at a semicolon, and the driver strips blanks.
    if (name.isEmpty()
        || name.length() > Principal.MAX_NAME_LENGTH
        || !name.equals(name.strip())
        || name.chars().anyMatch(c -> c == ':' || c == ';' || Character.isISOControl(c))) {
      throw SqlError.BAD_ARGUMENT.with(
          "The name of a user or role must have 1 to %d characters, with no colon, semicolon or control character, and no blank at either end."
              .formatted(Principal.MAX_NAME_LENGTH));
    }
    Principal holder = accounts.find(name);
    if (holder != null && !(ifNotExists && holder.isUser() == user)) {
      throw SqlError.USER_EXISTS.with("There is a %s %s already. Choose another name."
          .formatted(word(holder.isUser()), holder.name()));
    }
    return holder == null;
  }

  private static Principal.Account account(
      String name, PasswordHash hash, boolean admin, String tenant) {
    if (admin && !tenant.isEmpty()) {
      throw SqlError.INVALID_SQL.with(
          "User %s cannot be both an admin and bound to a tenant, since an admin could undo the binding. Choose one."
              .formatted(name));
    }
    return new Principal.Account(hash, admin, tenant);
  }

  private AccountEdit alterUser(AccountRequest.AlterUser alter, @Nullable PasswordHash hash) {
    Principal user = require(alter.name(), true);
    Principal.Account old = requireNonNull(user.account());
    Principal.Account next = account(
        user.name(),
        requireNonNullElse(hash, old.password()),
        requireNonNullElse(alter.admin(), old.admin()),
        requireNonNullElse(alter.tenant(), old.tenant()));
    if (!next.admin()) {
      requireAnotherAdmin(user);
    }
    return AccountEdit.storing(List.of(user.withAccount(next)));
  }

  private AccountEdit drop(AccountRequest.DropPrincipal drop) {
    if (drop.ifExists() && accounts.find(drop.name()) == null) {
      return AccountEdit.NONE;
    }
    Principal gone = require(drop.name(), drop.user());
    boolean reopens = caller.client().isEmpty()
        && accounts.all().stream().filter(Principal::isUser).count() == 1;
    if (!reopens) {
      requireAnotherAdmin(gone);
    }
    List<Principal> members = new ArrayList<>();
    for (Principal member : accounts.all()) {
      if (member.roleIds().contains(gone.id())) {
        members.add(member.withRoles(Lists.filter(member.roleIds(), id -> id != gone.id())));
      }
    }
    return new AccountEdit(
        members,
        List.of(gone.id()),
        accounts
            .heldBy(gone)
            .all()
            .map(held -> new Holding(gone.id(), held.holding().id(), List.of()))
            .toList());
  }

  private void requireAnotherAdmin(Principal user) {
    if (user.isAdmin() && accounts.all().stream().filter(Principal::isAdmin).count() == 1) {
      throw SqlError.DEPENDENT_OBJECTS.with(
          "User %s is the last admin. Make another user an admin first.".formatted(user.name()));
    }
  }

  private AccountEdit setRoles(AccountRequest.SetRoles request) {
    List<Principal> roles = Lists.map(request.roles(), name -> require(name, false));
    List<Long> ids = Lists.map(roles, Principal::id);
    List<Principal> changed = new ArrayList<>();
    for (Principal grantee : accounts.require(request.grantees())) {
      Set<Long> held = new LinkedHashSet<>(grantee.roleIds());
      if (request.grant()) {
        roles.forEach(role -> requireNoCycle(role, grantee));
      }
      if (request.grant() ? held.addAll(ids) : held.removeAll(ids)) {
        changed.add(grantee.withRoles(List.copyOf(held)));
      }
    }
    return AccountEdit.storing(changed);
  }

  /** Every role goes to every grantee, so a cycle of several new edges has one of a single edge. */
  private void requireNoCycle(Principal role, Principal grantee) {
    if (Lists.any(accounts.reachedFrom(List.of(role.id())), each -> each.id() == grantee.id())) {
      throw SqlError.INVALID_SQL.with(
          "Granting %s to %s would make a role its own member. Revoke the other way first."
              .formatted(role.name(), grantee.name()));
    }
  }

  private Principal require(String name, boolean user) {
    Principal found = accounts.find(name);
    if (found == null) {
      throw SqlError.UNKNOWN_USER.with("There is no %s %s. SHOW %s lists them."
          .formatted(word(user), name, user ? "USERS" : "ROLES"));
    } else if (found.id() == Principal.PUBLIC.id()) {
      throw SqlError.INVALID_SQL.with(
          "PUBLIC stands for every user. Name it only after TO or FROM.");
    } else if (found.isUser() != user) {
      throw SqlError.UNKNOWN_USER.with(
          "%s is a %s. Name a %s here.".formatted(found.name(), word(!user), word(user)));
    }
    return found;
  }

  private static String word(boolean user) {
    return user ? "user" : "role";
  }
}
