package io.bennu.api.activity;

import org.jspecify.annotations.Nullable;

/** One run of a statement, from {@link Activity#begin}. A session works for one at a time. */
public interface Execution {
  Execution NONE = new Execution() {};

  /** It has more rows, and waits for its client to ask for them. */
  default void pause() {}

  /**
   * Work goes on. That may follow an {@link #end} until another statement begins, as a server
   * cannot tell which call is last.
   */
  default void resume() {}

  /** Safe to call twice. */
  default void end(@Nullable Throwable failure) {}
}
