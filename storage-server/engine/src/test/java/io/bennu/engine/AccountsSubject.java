package io.bennu.engine;

import io.bennu.api.Store;
import io.bennu.api.access.Password;
import io.bennu.api.access.Privilege;
import io.bennu.api.access.Securable;
import io.bennu.api.admin.AccountReply;
import io.bennu.api.admin.AccountRequest;
import java.util.List;
import java.util.Random;

/** A user and a role that are made, granted things and dropped, in turn. */
final class AccountsSubject extends Subject<AccountsSubject.State> {
  static final int STATEMENTS = 6;

  /** How many there are of each. */
  record State(int principals, int memberships, int grants) {}

  private record Step(AccountRequest request, State after) {}

  private static final State NONE = new State(0, 0, 0);
  private static final List<Step> CYCLE = List.of(
      new Step(
          new AccountRequest.CreateUser("U", false, new Password("secret"), true, ""),
          new State(1, 0, 0)),
      new Step(new AccountRequest.CreateRole("R", false), new State(2, 0, 0)),
      new Step(
          new AccountRequest.SetPrivileges(
              true,
              List.of(Privilege.SELECT, Privilege.UPSERT),
              List.of(new AccountRequest.Named(Securable.Kind.TABLE, Fixtures.NAME, "")),
              List.of("R", "U")),
          new State(2, 0, 4)),
      new Step(new AccountRequest.SetRoles(true, List.of("R"), List.of("U")), new State(2, 1, 4)),
      new Step(new AccountRequest.DropPrincipal("R", false, false), new State(1, 0, 2)),
      new Step(
          new AccountRequest.SetPrivileges(
              false,
              null,
              List.of(new AccountRequest.Named(Securable.Kind.TABLE, Fixtures.NAME, "")),
              List.of("U")),
          new State(1, 0, 0)));

  AccountsSubject() {
    super(NONE);
  }

  /** The last user cannot be dropped, so later rounds start with the second statement. */
  @Override
  void change(Store store, Random random) {
    Step next = CYCLE.get(1 + CYCLE.stream().map(Step::after).toList().indexOf(state()));
    attempt(next.after, true, () -> store.administer(next.request));
  }

  @Override
  State read(Store store) {
    List<AccountReply.ListedPrincipal> principals =
        ((AccountReply.Principals) store.administer(new AccountRequest.ListPrincipals())).all();
    return new State(
        principals.size(),
        principals.stream().mapToInt(each -> each.roles().size()).sum(),
        ((AccountReply.Grants) store.administer(new AccountRequest.ListGrants("")))
            .all()
            .size());
  }
}
