package io.bennu.engine;

import io.bennu.api.access.AccountDesk;
import io.bennu.api.access.AccountEdit;
import io.bennu.api.admin.AccountRequest;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.ddl.CatalogState;
import io.bennu.engine.catalog.Catalog;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Keeps users, roles and grants in an engine's catalog. */
final class AccountKeeper implements AccountDesk.Keeper {
  private final Engine engine;

  AccountKeeper(Engine engine) {
    this.engine = engine;
  }

  AdminReply answer(AccountRequest request, Session session) {
    return new AccountDesk(this, engine.doorkeeper(), session.caller()).answer(request);
  }

  @Override
  public <T> T read(Function<CatalogState, T> reader) {
    Catalog catalog = engine.parts().catalog();
    return catalog.reading(() -> reader.apply(catalog));
  }

  @Override
  public void change(BiFunction<CatalogState, Long, AccountEdit> rule) {
    engine.definer().changeAccounts(rule);
  }
}
