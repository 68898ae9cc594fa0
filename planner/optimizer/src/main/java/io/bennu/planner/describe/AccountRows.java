package io.bennu.planner.describe;

import io.bennu.api.admin.AccountReply;
import io.bennu.api.admin.AccountReply.ListedGrant;
import io.bennu.api.admin.AccountRequest;
import io.bennu.planner.PlanningContext;
import java.util.List;
import java.util.stream.Stream;

/** The rows of SHOW USERS, SHOW ROLES and SHOW GRANTS. A plan that will not run gets none. */
final class AccountRows {
  static final Shape USERS = Shape.of("USER_NAME IS_ADMIN:boolean TENANT_ID ROLES");
  static final Shape ROLES = Shape.of("ROLE_NAME ROLES");
  static final Shape GRANTS =
      Shape.of("GRANTEE PRIVILEGE OBJECT_TYPE TABLE_SCHEM OBJECT_NAME COLUMN_FAMILY TENANT_ID");

  private AccountRows() {}

  /** The users, or else the roles. */
  static Stream<Row> principals(PlanningContext context, boolean users) {
    return principals(context).stream()
        .filter(principal -> principal.user() == users)
        .map(principal -> new Row()
            .set(users ? "USER_NAME" : "ROLE_NAME", principal.name())
            .set("IS_ADMIN", principal.admin())
            .setText("TENANT_ID", principal.tenant())
            .setText("ROLES", String.join(", ", principal.roles())));
  }

  static List<AccountReply.ListedPrincipal> principals(PlanningContext context) {
    return context.willRun()
        ? ((AccountReply.Principals) context.administer(new AccountRequest.ListPrincipals())).all()
        : List.of();
  }

  static Stream<Row> grants(PlanningContext context, String holder) {
    return listed(context, holder).stream()
        .map(grant -> Row.of(grant.on().name())
            .set("GRANTEE", grant.grantee())
            .set("PRIVILEGE", grant.privilege().name())
            .set("OBJECT_TYPE", grant.on().kind().name())
            .setText("OBJECT_NAME", grant.on().name().name())
            .setText("COLUMN_FAMILY", grant.on().family())
            .setText("TENANT_ID", grant.tenant()));
  }

  /** As {@link AccountRequest.ListGrants}. */
  static List<ListedGrant> listed(PlanningContext context, String holder) {
    return context.willRun()
        ? ((AccountReply.Grants) context.administer(new AccountRequest.ListGrants(holder))).all()
        : List.of();
  }
}
