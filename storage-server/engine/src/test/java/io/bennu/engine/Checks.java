package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.admin.CheckReport;
import io.bennu.engine.check.Checker;

/** What {@code bennu check} does, for tests. */
public final class Checks {
  private Checks() {}

  public static CheckReport run(Engine engine) {
    return Checker.run(engine.parts(), null, () -> false);
  }

  public static CheckReport requireClean(Engine engine) {
    CheckReport report = run(engine);
    assertThat(report.problems()).as("what the check found").isEmpty();
    return report;
  }
}
