package io.bennu.cluster.base;

import org.jspecify.annotations.Nullable;

/** A region cannot serve a request now. Its server has the sender try again. */
public final class RegionGone extends RuntimeException {
  private static final long serialVersionUID = 1;

  public RegionGone(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
