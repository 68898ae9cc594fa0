package io.bennu.api.access;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bennu.api.Lists;
import io.bennu.api.error.SqlError;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A database's users, roles and grants at one moment. Immutable: an edit gives new ones. */
public final class Accounts {
  private final Map<Long, Principal> byId = new HashMap<>();
  private final Map<String, Principal> byName = new TreeMap<>();
  private final Map<Long, Rights> rightsByUser = new ConcurrentHashMap<>();
  private final IdMap<HeldGrants> grantsByHolder;
  private final boolean hasUsers;

  public Accounts(Collection<Principal> stored, List<Holding> holdings) {
    this(stored, withAll(new IdMap<>(), holdings));
  }

  private Accounts(Collection<Principal> stored, IdMap<HeldGrants> grantsByHolder) {
    this.grantsByHolder = grantsByHolder;
    byId.put(Principal.PUBLIC.id(), Principal.PUBLIC);
    boolean anyUser = false;
    for (Principal principal : stored) {
      byId.put(principal.id(), principal);
      anyUser |= principal.isUser();
    }
    for (Principal principal : byId.values()) {
      byName.put(folded(principal.name()), principal);
    }
    this.hasUsers = anyUser;
  }

  public Accounts after(AccountEdit edit) {
    Map<Long, Principal> next = new HashMap<>(byId);
    edit.stored().forEach(principal -> next.put(principal.id(), principal));
    edit.removedIds().forEach(next::remove);
    IdMap<HeldGrants> grants = withAll(grantsByHolder, edit.holdings());
    for (long id : edit.removedIds()) {
      grants = grants.with(id, null);
    }
    return new Accounts(next.values(), grants);
  }

  private static IdMap<HeldGrants> withAll(IdMap<HeldGrants> before, List<Holding> holdings) {
    IdMap<HeldGrants> after = before;
    for (Holding holding : holdings) {
      HeldGrants held = requireNonNullElse(after.get(holding.holderId()), HeldGrants.NONE);
      after = after.with(holding.holderId(), held.with(holding));
    }
    return after;
  }

  HeldGrants heldBy(Principal holder) {
    return requireNonNullElse(grantsByHolder.get(holder.id()), HeldGrants.NONE);
  }

  /** With what its holder has on the same thing already. */
  public Holding joined(Holding more) {
    HeldGrants held = requireNonNullElse(grantsByHolder.get(more.holderId()), HeldGrants.NONE);
    return new Holding(
        more.holderId(),
        more.id(),
        Stream.concat(held.on(more.id()).stream(), more.grants().stream())
            .distinct()
            .toList());
  }

  /** Everyone's grants on the thing with this {@link Securable#id}. */
  public Stream<Grant> grantsOn(long id) {
    return grantsByHolder.values().flatMap(held -> held.on(id).stream());
  }

  /** The same for all spellings of a name. */
  static String folded(String name) {
    return name.toUpperCase(Locale.ROOT);
  }

  public boolean hasUsers() {
    return hasUsers;
  }

  /** Ordered by name, with PUBLIC. */
  public Collection<Principal> all() {
    return byName.values();
  }

  @Nullable
  Principal get(long id) {
    return byId.get(id);
  }

  public @Nullable Principal find(String name) {
    return byName.get(folded(name));
  }

  /** Null unless the id is an admin's. */
  public @Nullable PasswordHash passwordOfAdmin(long id) {
    Principal user = byId.get(id);
    return user != null && user.isAdmin() ? requireNonNull(user.account()).password() : null;
  }

  /** Each once. */
  List<Principal> require(List<String> names) {
    Map<Long, Principal> found = new LinkedHashMap<>();
    for (String name : names) {
      Principal principal = find(name);
      if (principal == null) {
        throw SqlError.UNKNOWN_USER.with(
            "There is no user or role " + name + ". Check its name, or create it first.");
      }
      found.put(principal.id(), principal);
    }
    return List.copyOf(found.values());
  }

  /** The principal, the roles that it has directly or through others, and PUBLIC. */
  List<Principal> withRoles(Principal first) {
    return reachedFrom(List.of(first.id(), Principal.PUBLIC.id()));
  }

  /** These principals, and the roles that they have directly or through others. */
  List<Principal> reachedFrom(List<Long> ids) {
    Map<Long, Principal> found = new LinkedHashMap<>();
    Deque<Long> next = new ArrayDeque<>(ids);
    while (!next.isEmpty()) {
      Principal principal = requireNonNull(byId.get(next.poll()));
      if (found.putIfAbsent(principal.id(), principal) == null) {
        next.addAll(principal.roleIds());
      }
    }
    return List.copyOf(found.values());
  }

  /** The same object for all of a user's sessions. */
  Rights rightsOf(Principal user) {
    return rightsByUser.computeIfAbsent(user.id(), id -> {
      Principal.Account account = requireNonNull(user.account());

      return new Rights(user.name(), account.admin(), Lists.map(withRoles(user), this::heldBy));
    });
  }
}
