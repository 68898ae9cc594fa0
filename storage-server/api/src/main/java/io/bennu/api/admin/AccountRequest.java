package io.bennu.api.admin;

import io.bennu.api.access.Password;
import io.bennu.api.access.Privilege;
import io.bennu.api.access.Securable;
import io.bennu.api.catalog.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A question about users, roles and grants, or a change to them. A change is durable, takes effect
 * whole or not at all, and is answered by {@link AdminReply#DONE}.
 */
public sealed interface AccountRequest extends AdminRequest {
  /** Answered by {@link AccountReply.Identity}. */
  record WhoAmI() implements AccountRequest {}

  /** Answered by {@link AccountReply.Principals}. */
  record ListPrincipals() implements AccountRequest {}

  /**
   * Answered by {@link AccountReply.Grants}.
   *
   * @param holder the user or role whose grants, with those of its roles, are wanted; or empty for
   *     all that the session may see
   */
  record ListGrants(String holder) implements AccountRequest {}

  /** CREATE USER. The tenant is empty for none. */
  record CreateUser(
      String name, boolean ifNotExists, Password password, boolean admin, String tenant)
      implements AccountRequest {}

  /** ALTER USER. What is null stays as it is. */
  record AlterUser(
      String name,
      @Nullable Password password,
      @Nullable Boolean admin,
      @Nullable String tenant) implements AccountRequest {}

  /** CREATE ROLE. */
  record CreateRole(String name, boolean ifNotExists) implements AccountRequest {}

  /** DROP USER, or else DROP ROLE. */
  record DropPrincipal(String name, boolean user, boolean ifExists) implements AccountRequest {}

  /** GRANT, or else REVOKE, of roles. */
  record SetRoles(boolean grant, List<String> roles, List<String> grantees)
      implements AccountRequest {}

  /**
   * GRANT, or else REVOKE, of privileges.
   *
   * @param privileges null for ALL
   */
  record SetPrivileges(
      boolean grant, @Nullable List<Privilege> privileges, List<Named> on, List<String> grantees)
      implements AccountRequest {}

  /**
   * A {@link Securable} by name. TABLE may name a view too.
   *
   * @param name of a schema, has only that part; of a family, is its table's
   * @param family empty for any other kind
   */
  record Named(Securable.Kind kind, TableName name, String family) {
    public static Named schema(String name) {
      return new Named(Securable.Kind.SCHEMA, new TableName(name, ""), "");
    }

    /** As a statement would name it, but without quotes. */
    @Override
    public String toString() {
      if (kind == Securable.Kind.SCHEMA) {
        return name.schema().isEmpty() ? "DEFAULT SCHEMA" : "SCHEMA " + name.schema();
      }
      return kind + " " + name + (family.isEmpty() ? "" : "." + family);
    }
  }
}
