package io.bennu.api.admin;

import io.bennu.api.access.Privilege;
import java.util.List;

/** The answer to a question among the {@link AccountRequest}s. None holds a password's hash. */
public sealed interface AccountReply extends AdminReply {
  /** Who the session is. The user is empty if none logged in, and the tenant if it has none. */
  record Identity(String user, String tenant, boolean admin) implements AccountReply {}

  /** Ordered by name. PUBLIC is among them only if it has roles. */
  record Principals(List<ListedPrincipal> all) implements AccountReply {}

  /** A user, or else a role, and the roles that were granted to it. */
  record ListedPrincipal(
      String name, boolean user, boolean admin, String tenant, List<String> roles) {}

  /** Ordered by grantee and then by object. */
  record Grants(List<ListedGrant> all) implements AccountReply {}

  /** The tenant is the one whose own object it is on, or empty. */
  record ListedGrant(String grantee, Privilege privilege, AccountRequest.Named on, String tenant) {}
}
