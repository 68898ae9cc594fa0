package io.bennu.api.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Flashback;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DdlRulesTest {
  @Test
  void everyStatementHasARuleOrWorksOnRows() {
    assertThat(statements(Ddl.class).filter(statement -> !DdlRules.edits(statement)))
        .containsExactlyInAnyOrder(
            Ddl.Compact.class,
            Ddl.EndDraft.class,
            Ddl.UpdateStatistics.class,
            Flashback.ToTime.class);
  }

  private static Stream<Class<?>> statements(Class<?> family) {
    return family.isSealed()
        ? Stream.of(family.getPermittedSubclasses()).flatMap(DdlRulesTest::statements)
        : Stream.of(family);
  }
}
