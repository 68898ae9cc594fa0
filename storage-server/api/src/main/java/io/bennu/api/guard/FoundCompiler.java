package io.bennu.api.guard;

import io.bennu.api.error.SqlError;
import java.util.Optional;
import java.util.ServiceLoader;

/** Loads the planner at first use. */
final class FoundCompiler {
  private static final Optional<QueryCompiler> FOUND = ServiceLoader.load(
          QueryCompiler.class, QueryCompiler.class.getClassLoader())
      .findFirst();

  private FoundCompiler() {}

  static QueryCompiler require(String purpose) {
    return FOUND.orElseThrow(
        () -> SqlError.UNSUPPORTED.with("This store has no planner, which it needs to " + purpose
            + ". Ask for a grant on the whole table."));
  }
}
