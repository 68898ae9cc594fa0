package io.bennu.api.admin;

import java.util.List;

/** What a driver asks about the catalog that its session is shown. Only one with a user may. */
public sealed interface SightRequest extends AdminRequest {
  /** Answered by {@link SightReply.Grants}. */
  record OfGrants() implements SightRequest {}

  /** Answered by {@link SightReply.Tables}. */
  record OfTables(List<Long> tableIds) implements SightRequest {}
}
