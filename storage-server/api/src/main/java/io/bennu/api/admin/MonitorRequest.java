package io.bennu.api.admin;

import io.bennu.api.catalog.NameSearch;

/** A look at what the database is doing, or a request to stop some of it. */
public sealed interface MonitorRequest extends AdminRequest {
  /**
   * Answered by {@link MonitorReply.Rows}, with only what the session may see.
   *
   * @param tables rows about other tables may be left out
   */
  record Read(LiveView view, NameSearch tables) implements MonitorRequest {}

  /** Has a statement that the session may see fail. It is done without waiting for that. */
  record CancelQuery(long id) implements MonitorRequest {}

  /**
   * Has the session's next run of a plan measured.
   *
   * @param number counts a statement's runs. With 0, the figures of earlier ones are dropped.
   */
  record MeasureNext(int number) implements MonitorRequest {}

  /** Answered by {@link MonitorReply.Measured}. The store then forgets those runs. */
  record TakeMeasures() implements MonitorRequest {}

  /** Closes a session that this one may see. */
  record CancelSession(long id) implements MonitorRequest {}
}
