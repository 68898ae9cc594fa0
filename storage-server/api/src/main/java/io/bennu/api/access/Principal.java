package io.bennu.api.access;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A user, a role or PUBLIC, as a store keeps it. They share one set of names, in which letter case
 * does not count.
 *
 * @param id never reused, so a user who is made again is another
 * @param account null unless it is a user
 * @param roleIds the roles that were granted to it
 */
public record Principal(long id, String name, @Nullable Account account, List<Long> roleIds) {
  public static final int MAX_NAME_LENGTH = 128;

  /** The role that every user has. */
  static final Principal PUBLIC = new Principal(0, "PUBLIC", null, List.of());

  /**
   * What a user has and a role has not.
   *
   * @param tenant the only one that the user may be, or empty
   */
  public record Account(PasswordHash password, boolean admin, String tenant) {}

  public Principal {
    roleIds = List.copyOf(roleIds);
  }

  public boolean isPublic() {
    return id == PUBLIC.id;
  }

  boolean isUser() {
    return account != null;
  }

  boolean isAdmin() {
    return account != null && account.admin;
  }

  Principal withAccount(Account other) {
    return new Principal(id, name, other, roleIds);
  }

  public Principal withRoles(List<Long> others) {
    return new Principal(id, name, account, others);
  }
}
