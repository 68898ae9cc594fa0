package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Store;
import io.bennu.api.access.Login;
import io.bennu.api.access.Password;
import io.bennu.api.access.Privilege;
import io.bennu.api.admin.AccountRequest;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.key.Key;
import io.bennu.engine.disk.EntryKind;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class MakersGrantsTest {
  @Test
  void aTableStoresItsOwnGrantsAndNoneOfThoseBefore() {
    try (Engine engine = Engine.inMemory();
        Store owner = engine.connect(Login.owner(""))) {
      owner.administer(new AccountRequest.CreateUser("A", false, new Password("secret"), true, ""));
      owner.administer(
          new AccountRequest.CreateUser("U", false, new Password("secret"), false, ""));
      owner.administer(new AccountRequest.SetPrivileges(
          true, List.of(Privilege.CREATE), List.of(AccountRequest.Named.schema("")), List.of("U")));
      try (Store maker = engine.connect(new Login("U", "secret", "", ""))) {
        Set<Integer> storedBytes = new HashSet<>();
        for (int i = 0; i < 40; i++) {
          Set<Key> before = accountValues(engine);
          Fixtures.createSimple(maker, new TableName("", "T" + i), TableOptions.DEFAULT);
          storedBytes.add(accountValues(engine).stream()
              .filter(value -> !before.contains(value))
              .mapToInt(value -> value.bytes().length)
              .sum());
        }
        assertThat(storedBytes).hasSize(1).doesNotContain(0);
      }

      owner.administer(new AccountRequest.DropPrincipal("U", true, false));
      assertThat(engine.parts().entries().snapshot(Set.of(EntryKind.HOLDING))).isEmpty();
    }
  }

  private static Set<Key> accountValues(Engine engine) {
    return engine
        .parts()
        .entries()
        .snapshot(Set.of(EntryKind.PRINCIPAL, EntryKind.HOLDING))
        .values()
        .stream()
        .map(Key::wrap)
        .collect(Collectors.toSet());
  }
}
