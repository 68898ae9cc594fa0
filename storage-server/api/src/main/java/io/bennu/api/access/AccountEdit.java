package io.bennu.api.access;

import java.util.List;

/** What one statement changes in the {@link Accounts}. A store writes all of it or none. */
public record AccountEdit(List<Principal> stored, List<Long> removedIds, List<Holding> holdings) {
  static final AccountEdit NONE = granting(List.of());

  static AccountEdit storing(List<Principal> stored) {
    return new AccountEdit(stored, List.of(), List.of());
  }

  static AccountEdit granting(List<Holding> holdings) {
    return new AccountEdit(List.of(), List.of(), holdings);
  }

  public boolean isEmpty() {
    return stored.isEmpty() && removedIds.isEmpty() && holdings.isEmpty();
  }
}
