package io.bennu.engine.bulk;

import io.bennu.api.error.SqlError;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.Workspace;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;

/** What one large piece of work has to work with, and how it learns that it is to stop. */
public record Scratch(
    MemoryBudget budget, Path folder, BulkSizes sizes, BooleanSupplier cancelled) {
  public void requireGoingOn() {
    if (cancelled.getAsBoolean()) {
      throw SqlError.CANCELLED.with("The statement was cancelled. Nothing was changed.");
    }
  }

  public MemoryAccount newAccount() {
    return new MemoryAccount(
        new Workspace(budget, MemoryBudget.Use.COMMITS, folder, sizes.sortBytes()),
        this::requireGoingOn);
  }
}
