package io.bennu.api.admin;

import io.bennu.api.catalog.ObjectVersion;
import java.util.List;

/** What a driver and the guard of its session tell each other. Only one with a user may. */
public sealed interface SightRequest extends AdminRequest {
  /** Answered by {@link SightReply.Grants}. */
  record OfGrants() implements SightRequest {}

  /** Answered by {@link SightReply.Tables}. */
  record OfTables(List<Long> tableIds) implements SightRequest {}

  /**
   * Says how the session reads the time, for the SQL that the store runs on its behalf. Until then
   * that is in the store's own zone.
   */
  record SetClock(String zone, boolean phoenixMode) implements SightRequest {}

  /**
   * Asks whether these grants showed the table in any way otherwise than it is. Answered by
   * {@link SightReply.Tables}, with yes if the grants are no longer today's.
   */
  record OfShown(ObjectVersion grants, long tableId) implements SightRequest {}

  /**
   * Comes before a transaction that has written these tables reads a view whose query the store
   * runs. Refused if the view reads one of them, as it would miss those writes.
   */
  record BeforeView(long viewId, List<Long> writtenTableIds) implements SightRequest {}
}
