package io.bennu.engine.block;

import io.bennu.api.ReadView;

/**
 * The versions that a read sees: those committed by {@code commit} and dated below {@code before}.
 */
public record Visibility(long commit, long before) {
  /** Everything, published or not. */
  public static final Visibility ALL = new Visibility(Long.MAX_VALUE, ReadView.UNBOUNDED);

  public boolean sees(long timestamp, long versionCommit) {
    return versionCommit <= commit && timestamp < before;
  }
}
