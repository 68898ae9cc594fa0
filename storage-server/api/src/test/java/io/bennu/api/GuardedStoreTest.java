package io.bennu.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.guard.GuardedStore;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class GuardedStoreTest {
  /** A new default method would otherwise answer for the store, and never reach it. */
  @Test
  void itInheritsOnlyCallsThatAreMadeOfItsOthers() {
    List<String> inherited = Arrays.stream(GuardedStore.class.getMethods())
        .filter(Method::isDefault)
        .map(Method::getName)
        .toList();
    assertThat(inherited).containsExactlyInAnyOrder("tables", "objects", "prepare");
  }
}
